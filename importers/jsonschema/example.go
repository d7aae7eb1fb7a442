package jsonschema

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// exampleOf returns a value that a property's keywords suggest or allow, or "" if any will do.
func exampleOf(kind format.Kind, keyword func(string) *node) string {
	for _, value := range slices.Concat(keyword("const").list(), keyword("examples").list(), keyword("enum").list(), keyword("default").list()) {
		if _, err := format.Parse(kind, value.text); err == nil && !value.is('n') && value.members == nil {
			return value.text
		}
	}
	if kind.Numeric() {
		return numberWithin(kind, keyword)
	}
	const longest = 1000
	text, least := "", 0
	if length := keyword("minLength"); length.is('0') {
		least, _ = strconv.Atoi(length.text)
	}
	pattern, err := syntax.Parse(cmp.Or(keyword("pattern").string(), "x*"), syntax.Perl)
	if err != nil || kind != format.String || keyword("pattern") == nil && least <= 1 {
		return ""
	}
	for repeats := 1; repeats == 1 || len(text) < least && repeats <= longest; repeats++ {
		text = matching(pattern, repeats)
	}
	return text
}

// numberWithin returns a round number within a property's bounds, or "" if 1 is one.
func numberWithin(kind format.Kind, keyword func(string) *node) string {
	number := func(names ...string) (decimal.Decimal, bool) {
		for _, name := range names {
			if value := keyword(name); value.is('0') {
				d, err := format.ParseNumber([]byte(value.text), '.')
				return d.Value(), err == nil
			}
		}
		return decimal.Decimal{}, false
	}
	one := decimal.NewFromInt(1)
	low, hasLow := number("exclusiveMinimum", "minimum")
	high, hasHigh := number("exclusiveMaximum", "maximum")
	step, hasStep := number("multipleOf")
	if !hasStep || !step.IsPositive() {
		step = one
	}
	above, below := low.Div(step).Ceil(), high.Div(step).Floor()
	for _, steps := range []decimal.Decimal{one.Div(step).Ceil(), above, above.Add(one), below, below.Sub(one)} {
		switch n := steps.Mul(step); {
		case hasLow && (n.LessThan(low) || n.Equal(low) && keyword("exclusiveMinimum") != nil):
		case hasHigh && (n.GreaterThan(high) || n.Equal(high) && keyword("exclusiveMaximum") != nil):
		case n.Equal(one):
			return ""
		case kind == format.Number || n.IsInteger():
			return n.String()
		}
	}
	if kind == format.Integer {
		return ""
	}
	return decimal.Avg(low, high).String()
}

// matching returns a text that a pattern matches, with so many turns of what may repeat.
func matching(pattern *syntax.Regexp, repeats int) string {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass:
		for _, r := range "Aa1_" {
			for bounds := range slices.Chunk(pattern.Rune, 2) {
				if bounds[0] <= r && r <= bounds[1] {
					return string(r)
				}
			}
		}
		return string(pattern.Rune[:min(len(pattern.Rune), 1)])
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpAlternate:
		return matching(pattern.Sub[0], repeats)
	case syntax.OpStar, syntax.OpPlus:
		return strings.Repeat(matching(pattern.Sub[0], 1), repeats)
	case syntax.OpRepeat:
		if pattern.Max >= 0 {
			repeats = min(repeats, pattern.Max)
		}
		return strings.Repeat(matching(pattern.Sub[0], 1), max(repeats, pattern.Min))
	}
	var text strings.Builder
	for _, part := range pattern.Sub {
		text.WriteString(matching(part, repeats))
	}
	return text.String()
}
