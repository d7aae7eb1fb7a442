package structure

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// textPatterns has what some types of text are made of.
var textPatterns = map[string]string{
	"Alpha": "[A-Za-z]+", "AlphaNumeric": "[A-Za-z0-9]+", "Numeric": "[0-9]+",
	"ReportingTrimester": `\d{4}-T[1-3](Z|[+-]\d\d:\d\d)?`,
	"DateTime":           `-?\d{4,}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?`,
}

// wholeRanges has the least and greatest of some types of whole number.
var wholeRanges = map[string][2]string{
	"Short": {"-32768", "32767"}, "Integer": {"-2147483648", "2147483647"}, "Long": {"-9223372036854775808", "9223372036854775807"},
}

// periodPatterns has how the periods of some types are written once they are read.
var periodPatterns = map[string]string{
	"GregorianYear": `\d{4}`, "ReportingYear": `\d{4}`, "ReportingSemester": `\d{4}-S\d`, "ReportingQuarter": `\d{4}-Q\d`,
	"GregorianYearMonth": `\d{4}-\d\d`, "ReportingMonth": `\d{4}-\d\d`, "ReportingWeek": `\d{4}-W\d\d`, "ReportingDay": `\d{4}-\d\d-\d\d`,
}

// componentChecks adds the rules for one component.
type componentChecks struct {
	*edittext.Checks
	*Component
}

// check adds a rule for the values that are given, and are no sentinels. The condition has a verb for the component's name.
func (c componentChecks) check(suffix, fault, condition string, args ...any) {
	name := edittext.Name(c.ID)
	condition = fmt.Sprintf(condition, append([]any{name}, args...)...)
	for _, sentinel := range c.facets.All("SentinelValue") {
		if value, err := constant(c.kind(), sentinel.Get("value")); err == nil {
			condition += " OR " + name + " = " + value
		}
	}
	c.Add(edittext.Rule{
		Name: c.ID + "_" + suffix, Message: c.ID + " " + fault, Shown: []string{c.ID},
		Condition: edittext.IfGiven(c.ID, condition),
	})
}

func (c componentChecks) unchecked(what, why string) {
	c.Add(edittext.Rule{Name: c.ID + "_unchecked", Message: fmt.Sprintf("%s is not checked against %s, %s", c.ID, what, why)})
}

// addFacets holds a component to its text format, in its field where that can say it.
func (c componentChecks) addFacets(field *format.Field) {
	count := func(facet string) int {
		n, _ := strconv.Atoi(c.facets.Get(facet)) // 0 is no limit
		return max(n, 0)
	}
	textType := c.facets.Get("textType")
	switch field.Kind {
	case format.String:
		if field.Length = count("maxLength"); count("minLength") > 1 {
			c.check("length", fmt.Sprintf("has fewer than %d characters", count("minLength")), "length(%s) >= %d", count("minLength"))
		}
		if pattern := textPatterns[textType]; pattern != "" {
			c.check("type", "is not of the type "+textType, "matches(%s, %s)", edittext.Quote(pattern))
		}
	case format.Integer:
		field.Length = min(count("maxLength"), format.MaxDigits)
		c.addRange(wholeRanges[textType], false)
	case format.Number:
		c.addRange([2]string{}, textType == "ExclusiveValueRange")
		if c.facets.Get("decimals") != "" {
			c.check("decimals", fmt.Sprintf("has more than %d decimals", count("decimals")), "round(%s, %d) = %[1]s", count("decimals"))
		}
	case format.Period:
		if pattern := periodPatterns[textType]; pattern != "" {
			c.check("type", "is not of the type "+textType, `matches(printf("%%s", %s), %s)`, edittext.Quote(pattern))
		}
	}
	if pattern := c.facets.Get("pattern"); pattern != "" {
		c.addPattern(pattern, field.Kind)
	}
}

func (c componentChecks) addRange(ofType [2]string, exclusive bool) {
	for i, end := range []struct{ facet, operator, fault string }{{"minValue", ">", "is below "}, {"maxValue", "<", "is above "}} {
		limit, err := decimal.NewFromString(cmp.Or(c.facets.Get(end.facet), ofType[i]))
		switch {
		case err != nil:
		case exclusive:
			c.check(end.facet, end.fault+"or at "+limit.String(), "%s %s %s", end.operator, limit)
		default:
			c.check(end.facet, end.fault+limit.String(), "%s %s= %s", end.operator, limit)
		}
	}
}

func (c componentChecks) addPattern(pattern string, kind format.Kind) {
	_, err := regexp.Compile(pattern)
	switch {
	case kind != format.String:
		c.unchecked("the pattern "+pattern, "since it is "+kind.Noun())
	case err != nil || subtracts(pattern):
		c.unchecked("the pattern "+pattern, "which needs more than RE2 has")
	default:
		c.check("pattern", "does not match "+pattern, "matches(%s, %s)", edittext.Quote(pattern))
	}
}

// subtracts reports whether a pattern has a class such as [a-z-[aeiou]], which means something else in RE2.
func subtracts(pattern string) bool { return regexp.MustCompile(`\[[^\]]*-\[`).MatchString(pattern) }
