package functions

import (
	"slices"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// PositionType is the type of a count of characters.
var PositionType = format.Digits(format.Integer, 9, 0)

var (
	opConcat = &Op{SQL: "concat({0...})"}
	opLength = &Op{SQL: "length({0})"}
	// Adding zero turns -0 into 0.
	opFloatText = &Op{Name: "float text", SQL: `regexp_replace(CAST({0} + 0 AS VARCHAR), '\.0$', '')`}
	opReread    = &Op{Name: "fourteen digits", SQL: "CAST(printf('%.13e', {0}) AS DOUBLE)"}
)

// Length returns the characters of the string s.
func Length(s Expr) Expr {
	if text, ok := ValueOf[string](s); ok {
		return Int(utf8.RuneCountInString(text))
	}
	return opLength.Of(PositionType, Cast(s, StringType))
}

// longestFolded keeps a constant that is joined to itself again and again from filling memory.
const longestFolded = 1 << 16

// Concat joins the Text of xs, skipping nulls.
func Concat(xs ...Expr) Expr {
	var parts []Expr
	for _, x := range slices.DeleteFunc(each(xs, joinable), IsNullLiteral) {
		if last := len(parts) - 1; last >= 0 {
			before, isBefore := ValueOf[string](parts[last])
			if text, ok := ValueOf[string](x); ok && isBefore && len(before)+len(text) <= longestFolded {
				parts[last] = Str(before + text)
				continue
			}
		}
		parts = append(parts, x)
	}
	const most = 100 // arguments, in PostgreSQL
	for len(parts) > most {
		parts = append([]Expr{opConcat.raw(StringType, parts[:most]...)}, parts[most:]...)
	}
	switch {
	case len(parts) == 0:
		return Str("")
	case len(parts) == 1 && isPresent(parts[0]):
		return parts[0]
	}
	return opConcat.raw(StringType, parts...)
}

// joinable is Text, less the cast that concat makes by itself. Not every engine's spells a boolean out.
func joinable(x Expr) Expr {
	text := Text(x)
	if call, ok := text.(*Call); ok && call.Op == opCast && call.Args[0] == x && x.Type().Kind != format.Boolean {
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
		x = printable(x)
	}
	return FullText(x)
}

// printable is Significant, as the very float that those digits spell. Rounding
// alone may miss that by a bit, where the power of ten is itself no float.
func printable(x Expr) Expr {
	x = Significant(x)
	return opReread.Of(x.Type(), x)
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
		return floatText(x)
	case t.Scale() > 0:
		return decimalText(x)
	}
	return Cast(x, StringType)
}

// decimalText writes the exact number x, which has decimals, without the zeros at their end.
func decimalText(x Expr) Expr {
	sql := "regexp_replace(CAST({0} AS VARCHAR), '[.]?0+$', '')"
	if _, isCall := x.(*Call); !isCall && x.Type().Storage() == format.Decimal64 {
		// Nine values in ten end in another digit, and a remainder costs far less than the regular expression.
		sql = "CASE WHEN {0} % " + decimal.New(1, int32(1-x.Type().Scale())).String() + " <> 0 THEN CAST({0} AS VARCHAR) ELSE " + sql + " END"
	}
	return (&Op{Name: "decimal text", SQL: sql}).Of(StringType, x)
}

// floatText writes out the approximate number x as an exact one would be. It
// has an exponent only where its digits might not fit a decimal.
func floatText(x Expr) Expr {
	writtenOut := func(from, to int32, t format.Type) When {
		power := func(n int32) Expr { return Float(Constant(format.Number, decimal.New(1, n))) }
		return When{opWithin.Of(BooleanType, Abs(x), power(from), power(to)), FullText(opThroughText.Of(t, x))}
	}
	// Between these ranges, an engine uses no exponent by itself.
	return Case(opFloatText.Of(StringType, x),
		writtenOut(-21, -3, format.Digits(format.Number, 1, format.MaxDigits-1)),
		writtenOut(16, format.MaxDigits-1, format.Digits(format.Integer, format.MaxDigits, 0)))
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
