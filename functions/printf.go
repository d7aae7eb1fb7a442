package functions

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// directive matches a conversion of C's printf: its flags and width, its precision, and its letter.
var directive = regexp.MustCompile(`%([-+ #0]*\d{0,4})(\.\d{0,4})?[hlL]*(.?)`)

// SQL's printf refuses a decimal for %d and counts bytes, so this one is Go. It
// takes every value as text, which keeps all the digits of a number.
var opPrintf = (&GoFunc{Name: "printf", Call: func(args []any) (any, error) {
	values := make([]string, len(args))
	for i, arg := range args {
		if arg == nil {
			return nil, nil
		}
		values[i] = arg.(string)
	}
	return printf(values[0], values[1:])
}}).Op()

func buildPrintf(args []Expr) Expr {
	layout, constant := ValueOf[string](args[0])
	between := strings.Split(layout, "%s")
	if !constant || len(between) != len(args) || strings.Count(layout, "%") != len(args)-1 {
		return opPrintf.Of(StringType, each(args, Text)...)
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
	samples := make([]string, len(args)-1)
	for i, arg := range args[1:] {
		if kind := arg.Type().Kind; kind.Numeric() || kind == format.Null {
			samples[i] = "1"
		}
	}
	if _, err := printf(layout, samples); err != nil {
		return &ArgError{0, err.Error()}
	}
	return nil
}

func printf(layout string, values []string) (text string, err error) {
	text = directive.ReplaceAllStringFunc(layout, func(conversion string) string {
		if conversion == "%%" {
			return "%"
		}
		if len(values) == 0 {
			err = errors.New("the format has more conversions than there are values")
			return ""
		}
		parts := directive.FindStringSubmatch(conversion)
		converted, ok := convert("%"+parts[1], parts[2], parts[3], values[0])
		if !ok {
			err = fmt.Errorf("the conversion %s cannot show its value", conversion)
		}
		values = values[1:]
		return converted
	})
	return text, err
}

// convert lays out one value, mapping C's conversion to Go's where they differ.
func convert(flags, precision, letter, value string) (string, bool) {
	if letter == "s" {
		return fmt.Sprintf(flags+precision+"s", value), true
	}
	number, err := decimal.NewFromString(value)
	whole := func() *big.Int { return number.Round(0).BigInt() }
	switch {
	case letter == "c" && err != nil:
		return fmt.Sprintf(flags+".1s", value), true
	case letter == "" || err != nil:
		return "", false
	case letter == "c":
		return fmt.Sprintf(flags+"c", rune(whole().Int64())), true
	case strings.Contains("diu", letter):
		return fmt.Sprintf(flags+precision+"d", whole()), true
	case strings.Contains("xXo", letter):
		return fmt.Sprintf(flags+precision+letter, whole()), true
	case strings.Contains("fFeEgG", letter):
		if precision == "" {
			precision = ".6"
		}
		return fmt.Sprintf(flags+precision+letter, number.InexactFloat64()), true
	}
	return "", false
}
