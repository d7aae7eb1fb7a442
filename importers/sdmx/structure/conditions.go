package structure

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// The conditions on the parts of a constraint give a record the benefit of the doubt where a value is empty, or a
// period lies across a bound. One is generous, and true then, if being true counts towards passing.

const (
	today = "today()"
	or    = "\n          OR "
)

func literal(b bool) string { return strings.ToUpper(fmt.Sprint(b)) }

func allOf(tests ...string) string { return cmp.Or(strings.Join(tests, " AND "), "TRUE") }

func anyOf(separator string, tests ...string) string {
	return cmp.Or(strings.Join(tests, separator), "FALSE")
}

func (c *constraintChecks) inRegion(r Region) (string, error) {
	if !r.isKey && !r.valid.isEndless() {
		return "", errors.New("a cube region has dates of validity, which SDMX does not allow")
	}
	var tests []string
	for _, selection := range r.Selections {
		test, err := c.selects(selection, !r.Excluded)
		if err != nil {
			return "", err
		}
		tests = append(tests, test)
	}
	return c.during(r.valid, !r.Excluded, allOf(tests...))
}

// selects returns the condition that a selection takes in a record's value.
func (c *constraintChecks) selects(s Selection, generous bool) (string, error) {
	i := slices.IndexFunc(c.structure.Components, func(other Component) bool { return other.ID == s.Component })
	if i < 0 {
		return "", fmt.Errorf("%s is not in the structure", s.Component)
	}
	component, _ := c.resolve(c.structure.Components[i])
	name := edittext.Name(component.ID)
	switch {
	case s.Choices == nil && s.Excluded:
		return "isNull(" + name + ")", nil
	case s.Choices == nil:
		return fmt.Sprintf("(%s OR NOT isNull(%s))", literal(generous), name), nil
	case component.several:
		return "", fmt.Errorf("%s may have several values", component.ID)
	case s.removesPrefix:
		return "", fmt.Errorf("it removes a prefix from %s", component.ID)
	}
	var tests []string
	for _, choice := range s.Choices {
		test, err := c.chooses(component, choice, generous != s.Excluded)
		if err == nil {
			test, err = c.during(choice.valid, generous != s.Excluded, test)
		}
		if err != nil {
			return "", err
		}
		tests = append(tests, test)
	}
	test := anyOf(" OR ", tests...)
	if s.Excluded {
		test = "NOT (" + test + ")"
	}
	test = fmt.Sprintf("if(isNull(%s), %s, %s)", name, literal(generous), test)
	if !generous || s.valid.isEndless() {
		return c.during(s.valid, false, test)
	}
	// Outside its time, a selection narrows nothing.
	fails, err := c.during(s.valid, false, "NOT "+test)
	return "NOT (" + fails + ")", err
}

// chooses returns the condition that a component has one of the values of a choice.
func (c *constraintChecks) chooses(component Component, choice Choice, generous bool) (string, error) {
	if choice.timeRange != nil {
		return c.inSpan(component, *choice.timeRange, generous)
	}
	list, values := c.CodelistOf(component), slices.Clone(choice.Values)
	if choice.parents != nil && list == nil {
		return "", fmt.Errorf("it needs the code list %s", component.Codelist)
	}
	for _, parent := range choice.parents {
		values = append(values, list.descendants(parent)...)
	}
	name, kind := edittext.Name(component.ID), component.kind()
	var constants, tests []string
	for _, text := range values {
		switch value, err := constant(kind, text); {
		case err != nil:
			return "", fmt.Errorf("for %s, %w", component.ID, err)
		case strings.Contains(text, "%"):
			tests = append(tests, fmt.Sprintf("matches(%s, %s)", name, edittext.Quote(wildcards(text))))
		default:
			constants = append(constants, value)
		}
	}
	if constants != nil {
		tests = append(tests, fmt.Sprintf("in(%s, %s)", name, strings.Join(constants, ", ")))
	}
	return "(" + anyOf(" OR ", tests...) + ")", nil
}

// constant returns a value of a kind as the EDIT language writes it.
func constant(kind format.Kind, text string) (string, error) {
	value, err := format.Parse(kind, text)
	if kind.Numeric() || kind == format.Boolean {
		return strings.ToUpper(format.Text(value)), err
	}
	return edittext.Quote(text), err
}

func wildcards(value string) string { return strings.ReplaceAll(regexp.QuoteMeta(value), "%", ".*") }

// during narrows a condition to the observations of some time. Where they have none, it goes by the day of the run.
func (c *constraintChecks) during(valid span, generous bool, condition string) (test string, err error) {
	switch i := slices.IndexFunc(c.structure.Components, func(other Component) bool { return other.IsTime }); {
	case valid.isEndless():
		return condition, nil
	case i < 0:
		test, err = valid.takes(today, generous)
	default:
		time, _ := c.resolve(c.structure.Components[i])
		test, err = c.inSpan(time, valid, generous)
	}
	return allOf(condition, test), err
}

func (c *constraintChecks) inSpan(component Component, s span, generous bool) (string, error) {
	if kind := component.kind(); kind != format.Period && kind != format.Date {
		return "", fmt.Errorf("it depends on the time in %s, which is %s", component.ID, kind.Noun())
	}
	if slices.ContainsFunc(c.structure.Components, func(other Component) bool { return other.ID == "REPORTING_YEAR_START_DAY" }) {
		return "", fmt.Errorf("it depends on the time in %s, whose years may start on any day", component.ID)
	}
	return s.takes(edittext.Name(component.ID), generous)
}
