package functions

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// An Observer computes aggregates over all the records in scope. It returns
// nil when there is no data, as during analysis.
type Observer func(aggregates ...Expr) []format.Value

// Settle returns x taken to SignificantDigits and, if the values that it really
// has fit a decimal, made exact. A field that is assigned a quotient in one
// record then stays exact in all the others.
func Settle(x Expr, observe Observer) Expr {
	if !x.Type().IsApproximate() {
		return x
	}
	size := Abs(Significant(x))
	seen := observe(MaxOf(size), MinOf(nonZero(size)))
	if seen == nil {
		return Significant(x)
	}
	scale := 0
	if least := magnitude(seen[1]); least > 0 && x.Type().Kind == format.Number {
		scale = max(SignificantDigits-1-int(math.Floor(math.Log10(least))), 0)
	}
	if t := observedType(x.Type().Kind, seen[0], scale); t.IsExact() {
		return decimalise(x, t)
	}
	return printable(x)
}

func observedType(kind format.Kind, greatest format.Value, scale int) format.Type {
	return format.Exact(kind, format.Above(magnitude(greatest)), scale)
}

func magnitude(v format.Value) float64 {
	d, _ := v.(decimal.Decimal)
	return d.InexactFloat64()
}

var (
	opNumberText  = &Op{SQL: `nullif(regexp_extract({0}, '^[+-]?(\d+(\.\d+)?|\.\d+)([eE][+-]?\d+)?$', 0), '')`}
	opTextDecimal = &Op{Name: "decimal from text", SQL: opTextFloat.SQL}
	opTextFloat   = &Op{Name: "float from text", SQL: "TRY_CAST({0} AS {type})"}
	opTextScale   = &Op{
		Name: "decimals of text",
		SQL: `length(rtrim(regexp_extract({0}, '\.(\d+)', 1), '0')) - ` +
			`coalesce(TRY_CAST(regexp_extract({0}, '[eE](.*)', 1) AS INTEGER), 0)`,
		Precedence: Additive,
	}
)

// NumberFromText returns the number that s spells, or null. It is exact if the
// values that s really has fit a decimal.
func NumberFromText(s Expr, observe Observer) Expr {
	text := opNumberText.Of(StringType, Trim(s))
	approximate := floating(opSame, format.Number, math.Inf(1), opTextFloat.Of(format.Type{Kind: format.Number}, text))
	if MayStop(s) {
		return approximate
	}
	seen := observe(MaxOf(Abs(approximate)), MaxOf(opTextScale.Of(format.Digits(format.Integer, 18, 0), text)))
	if seen == nil {
		return approximate
	}
	if t := observedType(format.Number, seen[0], int(max(magnitude(seen[1]), 0))); t.IsExact() {
		return opTextDecimal.Of(t, text)
	}
	return approximate
}
