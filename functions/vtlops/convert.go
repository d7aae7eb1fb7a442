package vtlops

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops/mask"
)

// A conversion turns one text into another, or reports that it cannot.
type conversion func(text string) (string, bool)

// through returns the text that a conversion makes of x, or null. Its name tells it from all others.
func through(name string, convert conversion, x fn.Expr) fn.Expr {
	call := func(args []any) (any, error) {
		if text, ok := convert(args[0].(string)); ok {
			return text, nil
		}
		return nil, nil
	}
	if x = fn.Text(x); fn.IsNullLiteral(x) {
		return x
	}
	if text, ok := fn.ValueOf[string](x); ok {
		result, _ := call([]any{text})
		return fn.Constant(format.String, result)
	}
	op := strict(name, call)
	op.Stops = false
	return op.Of(fn.StringType, x)
}

var (
	opAs       = &fn.Op{SQL: "CAST({0} AS {type})"}
	opIfDigits = &fn.Op{Name: "if digits", SQL: `CASE WHEN regexp_full_match({0}, '[+-]?\d+') THEN {0} END`}
	allDigits  = regexp.MustCompile(`^[+-]?\d+$`)
	isoDate    = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)
)

// Read returns the value of a kind that the string s spells, by a mask if there is one, or null if it spells none.
func Read(s fn.Expr, kind format.Kind, m *mask.Mask, observe fn.Observer) fn.Expr {
	_, isConstant := s.(*fn.Literal)
	switch {
	case m != nil:
		s = through(fmt.Sprintf("cast to %s by %s", kind, m), m.Read, s)
	case !kind.Numeric() || isConstant:
		s = through("cast to "+kind.String(), func(text string) (string, bool) { return plain(kind, strings.TrimSpace(text)) }, s)
	case kind == format.Integer:
		s = opIfDigits.Of(fn.StringType, fn.Trim(s))
	}
	if constant, ok := s.(*fn.Literal); ok {
		value, _ := format.Parse(kind, format.Text(constant.Value)) // null stays null
		return fn.Constant(kind, value)
	}
	switch kind {
	case format.Integer:
		return fn.Whole(fn.NumberFromText(s, observe))
	case format.Number:
		return fn.NumberFromText(s, observe)
	}
	return opAs.Of(format.Type{Kind: kind}, s)
}

// plain reads text as cast does with no mask, and returns the proper spelling of its value.
func plain(kind format.Kind, text string) (string, bool) {
	switch {
	case kind == format.Integer && !allDigits.MatchString(text),
		kind == format.Number && strings.ContainsAny(text, " '"),
		kind == format.Date && !isoDate.MatchString(text):
		return "", false
	case kind == format.Period && strings.Contains(text, "/"):
		first, last, ok := format.ParseInterval(text)
		period, isPeriod := mask.PeriodOf(first, last)
		return period, ok && isPeriod
	}
	value, err := format.Parse(kind, text)
	return format.Text(value), err == nil
}

// Write returns x as a string, by a mask if there is one, or null if the mask cannot show it.
func Write(x fn.Expr, m *mask.Mask) fn.Expr {
	switch kind := x.Type().Kind; {
	case m != nil:
		return through(fmt.Sprintf("cast from %s by %s", kind, m), m.Write, x)
	case kind == format.Period:
		return fn.Text(AsInterval(x))
	case kind == format.Duration:
		return ISO(x)
	}
	return fn.Text(x)
}
