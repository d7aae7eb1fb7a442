package structure

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// constrain adds the rules of a constraint on a structure.
func (t *translator) constrain(checks *edittext.Checks, d *DataStructure, c *Constraint) {
	for _, like := range []Region{{}, {Excluded: true}, {isKey: true}, {isKey: true, Excluded: true}} {
		regions := slices.DeleteFunc(slices.Clone(c.Regions), func(r Region) bool { return r.isKey != like.isKey || r.Excluded != like.Excluded })
		switch {
		case len(regions) == 1 && !like.Excluded: // a rule for each component tells the user which one is wrong
			for _, selection := range regions[0].Selections {
				t.addRegions(checks, d, c, []Region{{Selections: []Selection{selection}}})
			}
		case len(regions) > 0:
			t.addRegions(checks, d, c, regions)
		}
	}
}

// addRegions adds the rule that a record is in one of some included regions, or in none of some excluded ones.
func (t *translator) addRegions(checks *edittext.Checks, d *DataStructure, c *Constraint, regions []Region) {
	rule, excluded := edittext.Rule{Name: c.ID}, regions[0].Excluded
	for _, r := range regions {
		for _, selection := range r.Selections {
			if !slices.Contains(rule.Shown, selection.Component) {
				rule.Shown = append(rule.Shown, selection.Component)
			}
		}
	}
	alternatives, regions := t.tabulate(checks, d, c, regions)
	for _, r := range regions {
		var tests []string
		for _, selection := range r.Selections {
			test, err := t.selects(d, selection, !excluded)
			if err != nil {
				checks.Add(edittext.Rule{Name: c.ID + "_unchecked", Message: fmt.Sprintf("a part of the constraint %s is not checked: %v", c.Reference, err)})
				return
			}
			tests = append(tests, test)
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(tests, " AND "), "TRUE"))
	}
	if rule.Condition = strings.Join(alternatives, "\n          OR "); excluded {
		rule.Condition = "NOT (" + rule.Condition + ")"
	}
	if rule.Message = fmt.Sprintf("the constraint %s does not allow these values together", c.Reference); len(rule.Shown) == 1 {
		rule.Name, rule.Message = c.ID+"_"+rule.Shown[0], fmt.Sprintf("the constraint %s does not allow this %s", c.Reference, rule.Shown[0])
	}
	checks.Add(rule)
}

// tabulate puts the regions that have one code for each of the same components
// in a lookup, since a constraint may list thousands. It returns the others.
func (t *translator) tabulate(checks *edittext.Checks, d *DataStructure, c *Constraint, regions []Region) (conditions []string, others []Region) {
	if len(regions) == 1 {
		return nil, regions
	}
	isText := map[string]bool{}
	for _, component := range d.Components {
		component, _ = t.resolve(component)
		isText[component.ID] = component.kind() == format.String && !component.several
	}
	var tables [][][]string
	for _, r := range regions {
		var header, row []string
		for _, s := range r.Selections {
			if isText[s.Component] && len(s.Values) == 1 && !s.Excluded && s.parents == nil && !strings.Contains(s.Values[0], "%") {
				header, row = append(header, s.Component), append(row, s.Values[0])
			}
		}
		switch i := slices.IndexFunc(tables, func(table [][]string) bool { return slices.Equal(table[0], header) }); {
		case header == nil || len(header) < len(r.Selections):
			others = append(others, r)
		case i < 0:
			tables = append(tables, [][]string{header, row})
		default:
			tables[i] = append(tables[i], row)
		}
	}
	for _, table := range tables {
		name, f := t.lookupNames.New(c.ID+"_keys"), textFormat(t.formatNames.New(c.ID+"_keys"), table[0])
		f.Layout.Separator = ','
		t.keyTables, checks.Lookups = append(t.keyTables, keyTable{name, f, table}), append(checks.Lookups, name)
		conditions = append(conditions, fmt.Sprintf("nvl(inLookup(%s, %s, %s), %s)",
			edittext.List(table[0], edittext.Name), edittext.Name(name), edittext.List(table[0], edittext.Quote), literal(!regions[0].Excluded)))
	}
	return conditions, others
}

// A keyTable is a lookup of the keys that a constraint lists.
type keyTable struct {
	name   string
	format *format.Format
	rows   [][]string
}

func literal(b bool) string { return strings.ToUpper(fmt.Sprint(b)) }

// selects returns the condition that a selection takes in a record's value, which for an empty one is ifEmpty.
func (s *Set) selects(d *DataStructure, selection Selection, ifEmpty bool) (string, error) {
	i := slices.IndexFunc(d.Components, func(c Component) bool { return c.ID == selection.Component })
	if i < 0 {
		return "", fmt.Errorf("%s is not in the structure", selection.Component)
	}
	c, _ := s.resolve(d.Components[i])
	list := s.CodelistOf(c)
	switch {
	case selection.isRange:
		return "", fmt.Errorf("it has a range of %s", c.ID)
	case c.several:
		return "", fmt.Errorf("%s may have several values", c.ID)
	case selection.parents != nil && list == nil:
		return "", fmt.Errorf("it needs the code list %s", c.Codelist)
	}
	values := slices.Clone(selection.Values)
	for _, parent := range selection.parents {
		values = append(values, list.descendants(parent)...)
	}
	name := edittext.Name(c.ID)
	var constants, tests []string
	for _, value := range values {
		switch number, err := decimal.NewFromString(value); {
		case c.kind().Numeric() && err == nil:
			constants = append(constants, number.String())
		case c.kind() == format.String && strings.Contains(value, "%"):
			tests = append(tests, fmt.Sprintf("matches(%s, %s)", name, edittext.Quote(wildcards(value))))
		default:
			constants = append(constants, edittext.Quote(value))
		}
	}
	if constants != nil {
		tests = append(tests, fmt.Sprintf("in(%s, %s)", name, strings.Join(constants, ", ")))
	}
	test := cmp.Or(strings.Join(tests, " OR "), "FALSE")
	if selection.Excluded {
		test = "NOT (" + test + ")"
	}
	return fmt.Sprintf("nvl(%s, %s)", test, literal(ifEmpty)), nil
}

func wildcards(value string) string { return strings.ReplaceAll(regexp.QuoteMeta(value), "%", ".*") }
