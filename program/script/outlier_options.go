package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// option returns the value of an option, which must be a constant of a kind. It
// is nil if none is given, after a mistake, and for a parameter during analysis.
func (c *outlierCall) option(name string, kind format.Kind) format.Value {
	e := c.options[name]
	if e == nil {
		return nil
	}
	constants := c.constantScope()
	constants.dataset, constants.field = c.scope.dataset, func(field token, _ int) fn.Expr {
		c.Errorf(field.Span, "%s must be the same for all records, so it cannot use a field", name)
		return fn.Constant(kind, nil)
	}
	x := c.value(e, constants)
	if x == fn.Null && strings.EqualFold(e.span().Text(), "NULL") {
		c.Errorf(e.span(), "%s cannot be null", name)
	}
	if literal, ok := c.Evaluate(c.expect(e, x, kind, name)).(*fn.Literal); ok {
		return literal.Value
	}
	return nil
}

func (c *outlierCall) flag(name string, usual bool) bool {
	if value, ok := c.option(name, format.Boolean).(bool); ok {
		return value
	}
	return usual
}

// number returns an option that must be in a range, which within tests and words describes.
func (c *outlierCall) number(name string, usual float64, words string, within func(float64) bool) float64 {
	value, ok := c.option(name, format.Number).(decimal.Decimal)
	if ok && within(value.InexactFloat64()) {
		return value.InexactFloat64()
	} else if ok {
		c.Errorf(c.options[name].span(), "%s must be %s, not %s", name, words, value)
	}
	return usual
}

func (c *outlierCall) positive(name string, usual float64) float64 {
	return c.number(name, usual, "above 0", func(f float64) bool { return f > 0 })
}

func (c *outlierCall) count(name string, usual, least, most int) int {
	return int(c.number(name, float64(usual), fmt.Sprintf("a whole number from %d to %d", least, most), func(f float64) bool {
		return f >= float64(least) && f <= float64(most) && f == float64(int(f))
	}))
}

// choice returns an option that is one of some words, the first by default.
func (c *outlierCall) choice(name string, words ...string) string {
	value, ok := c.option(name, format.String).(string)
	if ok && slices.Contains(words, strings.ToUpper(value)) {
		return strings.ToUpper(value)
	} else if ok {
		c.Errorf(c.options[name].span(), "%s is '%s', not '%s'", name, strings.Join(words, "' or '"), value)
	}
	return words[0]
}
