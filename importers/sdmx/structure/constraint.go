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
	"github.com/editgo/edit-go/importers/sdmx"
)

// A Constraint narrows the data of structures or dataflows.
type Constraint struct {
	Artefact
	// Allowed is set if it says what is valid, and not merely what data there is.
	Allowed bool
	Regions []Region

	structures, dataflows []sdmx.Reference
}

// A Region is the observations that all its selections take in. A key is a region too.
type Region struct {
	Excluded   bool
	Selections []Selection
	isKey      bool
}

// A Selection is some values of one component, or all the others.
type Selection struct {
	Component string
	Excluded  bool
	Values    []string
	// parents stand for all the codes below them.
	parents []string
	isRange bool
}

func isExcluded(e *element) bool {
	return slices.Contains([]string{"false", "0"}, e.Get("include", "isIncluded"))
}

func readConstraint(e *element) *Constraint {
	role := e.Get("type", "role")
	c := &Constraint{Artefact: artefactOf(e), Allowed: role == "Allowed" || role == "" && e.Name == "DataConstraint"}
	attachment := e.First("ConstraintAttachment")
	for _, target := range attachment.All("DataStructure") {
		c.structures = append(c.structures, referenceIn(target).Reference)
	}
	for _, target := range attachment.All("Dataflow") {
		c.dataflows = append(c.dataflows, referenceIn(target).Reference)
	}
	for _, cube := range e.All("CubeRegion") {
		c.Regions = append(c.Regions, Region{isExcluded(cube), readSelections(cube.All("KeyValue", "Attribute", "Component", "Member")), false})
	}
	for _, set := range e.All("DataKeySet", "KeySet") {
		for _, key := range set.All("Key") {
			parts := key.All("KeyValue")
			for part := key; part.First("ComponentRef") != nil; part = part.First("Key") { // SDMX 2.0 nests them
				parts = append(parts, part)
			}
			c.Regions = append(c.Regions, Region{isExcluded(set), readSelections(parts), true})
		}
	}
	return c
}

func readSelections(elements []*element) (selections []Selection) {
	for _, e := range elements {
		s := Selection{Component: cmp.Or(e.Get("id"), e.First("ComponentRef").Text()), Excluded: isExcluded(e), isRange: e.First("TimeRange") != nil}
		for _, value := range e.All("Value", "MemberValue") {
			text, cascade := cmp.Or(value.First("Value"), value).Text(), value.Get("cascadeValues")
			if cascade != "excluderoot" {
				s.Values = append(s.Values, text)
			}
			if cascade == "true" || cascade == "1" || cascade == "excluderoot" {
				s.parents = append(s.parents, text)
			}
		}
		if s.Values != nil || s.parents != nil || s.isRange {
			selections = append(selections, s)
		}
	}
	return selections
}

// constrain adds the rules of a constraint on a structure.
func (s *Set) constrain(checks *edittext.Checks, d *DataStructure, c *Constraint) {
	for _, isKey := range []bool{false, true} {
		var included []Region
		for _, r := range c.Regions {
			if r.isKey == isKey && r.Excluded {
				s.addRegions(checks, d, c, []Region{r})
			} else if r.isKey == isKey {
				included = append(included, r)
			}
		}
		if len(included) > 1 {
			s.addRegions(checks, d, c, included)
			continue
		}
		// A rule for each component tells the user which one is wrong.
		for _, r := range included {
			for _, selection := range r.Selections {
				s.addRegions(checks, d, c, []Region{{Selections: []Selection{selection}}})
			}
		}
	}
}

// addRegions adds the rule that a record is in one of some included regions, or not in an excluded one.
func (s *Set) addRegions(checks *edittext.Checks, d *DataStructure, c *Constraint, regions []Region) {
	rule := edittext.Rule{Name: c.ID}
	var alternatives []string
	for _, r := range regions {
		tests := []string{}
		for _, selection := range r.Selections {
			test, err := s.selects(d, selection, !r.Excluded)
			if err != nil {
				checks.Add(edittext.Rule{Name: c.ID + "_unchecked", Message: fmt.Sprintf("a part of the constraint %s is not checked: %v", c.Reference, err)})
				return
			}
			if tests = append(tests, test); !slices.Contains(rule.Shown, selection.Component) {
				rule.Shown = append(rule.Shown, selection.Component)
			}
		}
		alternatives = append(alternatives, cmp.Or(strings.Join(tests, " AND "), "TRUE"))
	}
	if rule.Condition = strings.Join(alternatives, "\n          OR "); regions[0].Excluded {
		rule.Condition = "NOT (" + rule.Condition + ")"
	}
	if rule.Message = fmt.Sprintf("the constraint %s does not allow these values together", c.Reference); len(rule.Shown) == 1 {
		rule.Name, rule.Message = c.ID+"_"+rule.Shown[0], fmt.Sprintf("the constraint %s does not allow this %s", c.Reference, rule.Shown[0])
	}
	checks.Add(rule)
}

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
	return fmt.Sprintf("nvl(%s, %s)", test, strings.ToUpper(fmt.Sprint(ifEmpty))), nil
}

func wildcards(value string) string { return strings.ReplaceAll(regexp.QuoteMeta(value), "%", ".*") }
