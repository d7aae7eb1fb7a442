package functions

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// directive matches a conversion of C's printf: its flags and width, its precision, and its letter.
var directive = regexp.MustCompile(`%([-+ #0]*\d{0,4})(\.\d{0,4})?[hlL]*(.?)`)

// goPrintf returns a call of printf. SQL's refuses a decimal for %d and counts bytes, so
// this one is Go. It takes every value as text, which keeps all the digits of a number.
func goPrintf(args []Expr) Expr {
	name, split := "printf", func(args []any) ([]piece, []any) { return parseLayout(args[0].(string)), args[1:] }
	if layout, ok := ValueOf[string](args[0]); ok {
		pieces := parseLayout(layout)
		name, args = fmt.Sprintf("printf {%q}", layout), args[1:]
		split = func(values []any) ([]piece, []any) { return pieces, values }
	}
	return (&GoFunc{Name: name, Call: func(args []any) (any, error) {
		if slices.Contains(args, nil) {
			return nil, nil
		}
		return printf(split(args))
	}}).Op().Of(StringType, each(args, Text)...)
}

func buildPrintf(args []Expr) Expr {
	layout, constant := ValueOf[string](args[0])
	between := strings.Split(layout, "%s")
	if !constant || len(between) != len(args) || strings.Count(layout, "%") != len(args)-1 {
		return goPrintf(args)
	}
	// It only joins texts, which every engine can do.
	parts := []Expr{Str(between[0])}
	for i, arg := range args[1:] {
		parts = append(parts, arg, Str(between[i+1]))
	}
	return Strict(Concat(parts...), args...)
}

// checkPrintf tries a constant format on values of the arguments' kinds.
func checkPrintf(args []Expr) *ArgError {
	layout, ok := ValueOf[string](args[0])
	if !ok {
		return nil
	}
	samples := make([]any, len(args)-1)
	for i, arg := range args[1:] {
		samples[i] = ""
		if kind := arg.Type().Kind; kind.Numeric() || kind == format.Null {
			samples[i] = "1"
		}
	}
	if _, err := printf(parseLayout(layout), samples); err != nil {
		return &ArgError{0, err.Error()}
	}
	return nil
}

// A piece is some text of a format, and the conversion that follows it, if any.
type piece struct {
	text, conversion string
	// verb is Go's for the conversion, and flags and letter are parts of C's.
	verb, flags, letter string
}

// parseLayout cuts a format into pieces, mapping C's conversions to Go's where they differ.
func parseLayout(layout string) (pieces []piece) {
	at := 0
	for _, m := range directive.FindAllStringSubmatchIndex(layout, -1) {
		p := piece{text: layout[at:m[0]], conversion: layout[m[0]:m[1]], flags: "%" + layout[m[2]:m[3]], letter: layout[m[6]:m[7]]}
		precision, letter := layout[max(m[4], 0):max(m[5], 0)], p.letter
		switch letter {
		case "i", "u":
			letter = "d"
		case "c":
			precision = ""
		case "f", "F", "e", "E", "g", "G":
			precision = cmp.Or(precision, ".6")
		}
		if p.verb = p.flags + precision + letter; p.conversion == "%%" {
			p = piece{text: p.text + "%"}
		}
		pieces, at = append(pieces, p), m[1]
	}
	return append(pieces, piece{text: layout[at:]})
}

// printf lays out values, which are strings.
func printf(pieces []piece, values []any) (string, error) {
	text := make([]byte, 0, 64)
	for _, p := range pieces {
		if text = append(text, p.text...); p.conversion == "" {
			continue
		}
		if len(values) == 0 {
			return "", errors.New("the format has more conversions than there are values")
		}
		verb, operand := p.operand(values[0])
		if operand == nil {
			return "", fmt.Errorf("the conversion %s cannot show its value", p.conversion)
		}
		text, values = fmt.Appendf(text, verb, operand), values[1:]
	}
	return string(text), nil
}

// operand returns how Go is to print a value, and what it is given for it; nil if the conversion cannot show it.
func (p piece) operand(value any) (verb string, operand any) {
	if p.letter == "s" {
		return p.verb, value
	}
	number, err := decimal.NewFromString(value.(string))
	switch {
	case p.letter == "c" && err != nil:
		return p.flags + ".1s", value
	case p.letter == "" || err != nil:
		return "", nil
	case p.letter == "c":
		return p.verb, rune(number.Round(0).IntPart())
	case strings.Contains("diu", p.letter) && number.Exponent() == 0 && len(value.(string)) <= GoInteger.Precision():
		return p.verb, number.CoefficientInt64() // it prints several times faster than a big.Int
	case strings.Contains("diuxXo", p.letter):
		return p.verb, number.Round(0).BigInt()
	case strings.Contains("fFeEgG", p.letter):
		return p.verb, number.InexactFloat64()
	}
	return "", nil
}
