package structure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// constraintChecks adds the rules of one constraint on a structure.
type constraintChecks struct {
	*translator
	checks     *edittext.Checks
	structure  *DataStructure
	constraint *Constraint
	// inForce is the condition on the day of the run, or "".
	inForce string
}

// constrain adds the rules of the allowed constraints that are attached to a structure, or to one of its dataflows.
func (t *translator) constrain(checks *edittext.Checks, d *DataStructure, isAttached func(*Constraint) bool) {
	attached := slices.DeleteFunc(slices.Clone(t.Constraints), func(c *Constraint) bool { return !c.Allowed || !isAttached(c) })
	for _, c := range attached {
		later := slices.DeleteFunc(slices.Clone(attached), func(other *Constraint) bool { return !other.replaces(c) })
		if !slices.ContainsFunc(later, func(other *Constraint) bool { return other.inForce.isEndless() }) {
			(&constraintChecks{translator: t, checks: checks, structure: d, constraint: c}).addAll(later)
		}
	}
}

func (c *constraintChecks) addAll(laterVersions []*Constraint) {
	if err := c.addValidity(laterVersions); err != nil {
		c.unchecked(err)
		return
	}
	if c.constraint.hasReferencePeriod {
		c.unchecked(errors.New("it has a reference period"))
	}
	all := c.constraint.Regions
	c.allow(only(all, Region{}))
	c.forbid(only(all, Region{Excluded: true}), nil)
	c.allow(only(all, Region{isKey: true}))
	// Keys count in their order, so an included one is an exception to those excluded before it.
	for keys := slices.DeleteFunc(slices.Clone(all), func(r Region) bool { return !r.isKey }); len(keys) > 0; {
		run := 1
		for run < len(keys) && keys[run].Excluded == keys[0].Excluded {
			run++
		}
		if keys[0].Excluded {
			c.forbid(keys[:run], only(keys[run:], Region{isKey: true}))
		}
		keys = keys[run:]
	}
}

func only(regions []Region, like Region) []Region {
	return slices.DeleteFunc(slices.Clone(regions), func(r Region) bool { return r.isKey != like.isKey || r.Excluded != like.Excluded })
}

// addValidity works out when the constraint is in force. That is left to the run, which may be long after the translation.
func (c *constraintChecks) addValidity(laterVersions []*Constraint) error {
	if c.constraint.inForce.isEndless() && len(laterVersions) == 0 {
		return nil
	}
	var tests []string
	for _, version := range append(laterVersions, c.constraint) {
		test, err := version.inForce.takes(today, false)
		if err != nil {
			return err
		}
		if version != c.constraint {
			test = "NOT " + test
		}
		tests = append(tests, test)
	}
	c.inForce = allOf(tests...)
	c.checks.Add(edittext.Rule{
		Name: c.constraint.ID + "_in_force", Condition: c.inForce, OnDataset: true, Informs: true,
		Message: fmt.Sprintf("the constraint %s is not checked, since it is not in force today", c.constraint.Reference),
	})
	return nil
}

func (c *constraintChecks) unchecked(why error) {
	c.checks.Add(edittext.Rule{
		Name: c.constraint.ID + "_unchecked", Message: fmt.Sprintf("a part of the constraint %s is not checked: %v", c.constraint.Reference, why),
	})
}

// allow adds the rule that a record is in one of some regions.
func (c *constraintChecks) allow(regions []Region) {
	if len(regions) == 1 && len(regions[0].Selections) > 1 { // a rule for each component tells the user which one is wrong
		for _, selection := range regions[0].Selections {
			part := regions[0]
			part.Selections = []Selection{selection}
			c.allow([]Region{part})
		}
	} else if len(regions) > 0 {
		condition, err := c.inAny(regions)
		c.add(regions, condition, err)
	}
}

// forbid adds the rule that a record is in none of some regions, or else in one of their exceptions.
func (c *constraintChecks) forbid(regions, exceptions []Region) {
	if len(regions) == 0 {
		return
	}
	condition, err := c.inAny(regions)
	if condition = "NOT (" + condition + ")"; err == nil && len(exceptions) > 0 {
		var excepted string
		excepted, err = c.inAny(exceptions)
		condition += or + excepted
	}
	c.add(regions, condition, err)
}

// add adds the rule for some regions, or says why there is none.
func (c *constraintChecks) add(regions []Region, condition string, err error) {
	if err != nil {
		c.unchecked(err)
		return
	}
	if c.inForce != "" {
		condition = "NOT (" + c.inForce + ")" + or + condition
	}
	rule, what, when := edittext.Rule{Name: c.constraint.ID, Condition: condition}, "these values together", ""
	for _, r := range regions {
		for _, s := range r.Selections {
			if !slices.Contains(rule.Shown, s.Component) {
				rule.Shown = append(rule.Shown, s.Component)
			}
			if !r.valid.isEndless() || !s.valid.isEndless() || slices.ContainsFunc(s.Choices, func(c Choice) bool { return !c.valid.isEndless() }) {
				when = " at this time"
			}
		}
	}
	if len(rule.Shown) == 1 {
		rule.Name, what = rule.Name+"_"+rule.Shown[0], "this "+rule.Shown[0]
	}
	rule.Message = fmt.Sprintf("the constraint %s does not allow %s%s", c.constraint.Reference, what, when)
	c.checks.Add(rule)
}

// inAny returns the condition that a record is in one of some regions, which are all included or all excluded.
func (c *constraintChecks) inAny(regions []Region) (string, error) {
	tables, others := c.tabulate(regions)
	var alternatives []string
	for _, r := range others {
		test, err := c.inRegion(r)
		if err != nil {
			return "", err
		}
		alternatives = append(alternatives, test)
	}
	generous := !regions[0].Excluded
	for _, table := range tables {
		header, name := table.rows[0], c.lookupNames.New(c.constraint.ID+"_keys")
		lookUp := func(fields []string, ifEmpty string) string {
			return fmt.Sprintf("nvl(inLookup(%s, %s, %s), %s)", edittext.List(fields, edittext.Name), edittext.Name(name), edittext.List(fields, edittext.Quote), ifEmpty)
		}
		ifEmpty := literal(generous)
		if last := len(header) - 1; generous && last > 0 && !c.isDimension(header[last]) {
			ifEmpty = lookUp(header[:last], ifEmpty)
		}
		test, err := c.during(table.valid, generous, lookUp(header, ifEmpty))
		if err != nil {
			return "", err
		}
		table.name, table.format = name, textFormat(c.formatNames.New(c.constraint.ID+"_keys"), header)
		table.format.Layout.Separator = ','
		c.keyTables, c.checks.Lookups, alternatives = append(c.keyTables, table), append(c.checks.Lookups, name), append(alternatives, test)
	}
	return anyOf(or, alternatives...), nil
}

func (c *constraintChecks) isDimension(id string) bool {
	return slices.ContainsFunc(c.structure.Components, func(other Component) bool { return other.ID == id && other.Role == format.Identifier })
}

// A keyTable is a lookup of the keys that a constraint lists.
type keyTable struct {
	name   string
	format *format.Format
	rows   [][]string
	valid  span
}

// tabulate puts the regions that have one code for each of the same components
// in tables, since a constraint may list thousands. It also returns the others.
func (c *constraintChecks) tabulate(regions []Region) (tables []keyTable, others []Region) {
	if len(regions) == 1 {
		return nil, regions
	}
	isText := map[string]bool{}
	for _, component := range c.structure.Components {
		component, _ = c.resolve(component)
		isText[component.ID] = component.kind() == format.String && !component.several
	}
	for _, r := range regions {
		var header, row []string
		for i, s := range r.Selections {
			// Only the last may be one that records can leave empty.
			if code, ok := s.code(); ok && isText[s.Component] && (i == len(r.Selections)-1 || c.isDimension(s.Component)) {
				header, row = append(header, s.Component), append(row, code)
			}
		}
		switch i := slices.IndexFunc(tables, func(t keyTable) bool { return t.valid == r.valid && slices.Equal(t.rows[0], header) }); {
		case header == nil || len(header) < len(r.Selections) || !r.isKey && !r.valid.isEndless():
			others = append(others, r)
		case i < 0:
			tables = append(tables, keyTable{rows: [][]string{header, row}, valid: r.valid})
		default:
			tables[i].rows = append(tables[i].rows, row)
		}
	}
	return tables, others
}
