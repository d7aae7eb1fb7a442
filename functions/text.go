package functions

import (
	"slices"
	"unicode/utf8"

	"github.com/editgo/edit-go/format"
)

// PositionType is the type of a count of characters.
var PositionType = format.Digits(format.Integer, 9, 0)

var (
	opConcat      = &Op{SQL: "concat({0...})"}
	opLength      = &Op{SQL: "length({0})"}
	opDecimalText = &Op{SQL: "rtrim(rtrim(CAST({0} AS VARCHAR), '0'), '.')"}
	// Adding zero turns -0 into 0.
	opFloatText = &Op{SQL: `regexp_replace(CAST({0} + 0 AS VARCHAR), '\.0$', '')`}
)

// Length returns the characters of the string s.
func Length(s Expr) Expr {
	if text, ok := ValueOf[string](s); ok {
		return Int(utf8.RuneCountInString(text))
	}
	return opLength.Of(PositionType, Cast(s, StringType))
}

// Concat joins the Text of xs, skipping nulls.
func Concat(xs ...Expr) Expr {
	var parts []Expr
	for _, x := range slices.DeleteFunc(each(xs, joinable), IsNullLiteral) {
		if last := len(parts) - 1; last >= 0 {
			before, isBefore := ValueOf[string](parts[last])
			if text, ok := ValueOf[string](x); ok && isBefore {
				parts[last] = Str(before + text)
				continue
			}
		}
		parts = append(parts, x)
	}
	switch {
	case len(parts) == 0:
		return Str("")
	case len(parts) == 1 && isPresent(parts[0]):
		return parts[0]
	}
	return opConcat.raw(StringType, parts...)
}

// joinable is Text, less the cast that concat makes by itself.
func joinable(x Expr) Expr {
	text := Text(x)
	if call, ok := text.(*Call); ok && call.Op == opCast && call.Args[0] == x {
		return x
	}
	return text
}

// Text returns x as findings show it: numbers without trailing zeros, and
// approximate ones to SignificantDigits.
func Text(x Expr) Expr {
	if list, ok := x.(List); ok {
		return listText(list)
	}
	if x.Type().IsApproximate() {
		x = Significant(x)
	}
	return FullText(x)
}

// FullText is Text with every digit that x holds.
func FullText(x Expr) Expr {
	t := x.Type()
	if l, ok := x.(*Literal); ok && !t.IsApproximate() {
		if l.Value == nil {
			return NullOf(StringType)
		}
		return Str(format.Text(l.Value))
	}
	switch {
	case t.IsApproximate():
		return opFloatText.Of(StringType, x)
	case t.Scale() > 0:
		return opDecimalText.Of(StringType, x)
	}
	return Cast(x, StringType)
}

// A Labelled is a value with the name under which a finding shows it.
type Labelled struct {
	Label string
	Value Expr
}

// Listing returns values as one text: "A=1; B=", where B is null. With none, it is null.
func Listing(values ...Labelled) Expr {
	if len(values) == 0 {
		return NullOf(StringType)
	}
	var parts []Expr
	for _, v := range values {
		parts = append(parts, Str("; "), Str(v.Label+"="), v.Value)
	}
	return Concat(parts[1:]...)
}
