package functions

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// SignificantDigits is how many digits of an approximate number are trusted.
const SignificantDigits = 14

var (
	// The floor under the logarithm keeps zero out of it, and the power of ten finite.
	opSignificant = &Op{Name: "significant", SQL: "round({0}, 13 - CAST(floor(log10(greatest(abs({0}), 1e-290))) AS INTEGER))"}
	opRound       = &Op{SQL: "round({0}, {1})"}
	opRoundFloat  = &Op{SQL: "round({0}, CAST({1} AS INTEGER))"}
	opFloor       = &Op{SQL: "floor({0})"}
	opCeiling     = &Op{SQL: "ceil({0})"}
	opTruncate    = &Op{SQL: "trunc({0})"}
	opClamp       = &Op{SQL: "CASE WHEN {0} < {1} THEN {1} WHEN {0} > {2} THEN {2} ELSE {0} END"}
	// A float's shortest text has none of the stray digits of its binary value.
	opThroughText = &Op{Name: "float as decimal", SQL: "CAST(CAST({0} AS VARCHAR) AS {type})"}
)

// Significant returns the number x as a float, taken to SignificantDigits.
func Significant(x Expr) Expr {
	t := numeric(x).Type()
	if IsNullLiteral(x) || isRounded(x) || t.IsExact() && t.Precision() <= SignificantDigits && t.Scale() <= 9 {
		return Float(x)
	}
	return opSignificant.Of(format.Approximate(t.Kind, format.Above(t.Bound())), Float(x))
}

func isRounded(x Expr) bool {
	call, ok := x.(*Call)
	return ok && call.Op == opSignificant
}

// decimalise returns the approximate number x, taken to SignificantDigits, as
// the exact type t. Decimals past t's are rounded.
func decimalise(x Expr, t format.Type) Expr { return opThroughText.Of(t, Significant(x)) }

// Floor returns the greatest whole number that is not above x.
func Floor(x Expr) Expr { return toWhole(opFloor, decimal.Decimal.Floor, x) }

// Ceiling returns the least whole number that is not below x.
func Ceiling(x Expr) Expr { return toWhole(opCeiling, decimal.Decimal.Ceil, x) }

// Truncate returns x without its decimals.
func Truncate(x Expr) Expr {
	return toWhole(opTruncate, func(d decimal.Decimal) decimal.Decimal { return d.Truncate(0) }, x)
}

func toWhole(op *Op, fold func(decimal.Decimal) decimal.Decimal, x Expr) Expr {
	x = numeric(x)
	from := x.Type()
	if from.IsExact() && from.Scale() == 0 {
		return asKind(x, format.Integer)
	}
	if d, ok := ValueOf[decimal.Decimal](x); ok && from.IsExact() {
		return Constant(format.Integer, fold(d))
	}
	t := format.Exact(format.Integer, format.Above(from.Bound()+1), 0)
	if from.IsExact() {
		return opCast.Of(t, op.Of(from, x))
	}
	whole := op.Of(format.Approximate(format.Integer, t.Bound()), Significant(x))
	switch {
	case !t.IsExact():
		return whole
	case t.Precision() <= SignificantDigits:
		return opCast.Of(t, whole)
	}
	return opThroughText.Of(t, whole)
}

// fraction returns the decimals of the exact number x, with its sign.
func fraction(x Expr) Expr {
	t := x.Type()
	if t.Scale() == 0 {
		return Strict(Int(0), x)
	}
	return opCast.Of(format.Digits(format.Number, 0, t.Scale()), opSub.Of(t, x, opCast.Of(t, opTruncate.Of(t, x))))
}

// Round returns x rounded to n decimals, halves away from zero.
func Round(x, n Expr) Expr {
	x, n = numeric(x), Position(n)
	t := x.Type()
	if decimals, ok := intConstant(n); ok {
		return roundTo(x, decimals)
	}
	if !t.IsExact() {
		return roundFloat(x, n)
	}
	// Engines round a decimal only to a constant number of places.
	lowest := -t.WholeDigits() - 1
	var branches []When
	for decimals := max(lowest, -int(n.Type().Bound())); decimals < t.Scale(); decimals++ {
		branches = append(branches, When{Int(decimals), roundTo(x, decimals)})
	}
	return Strict(Switch(Clamp(n, lowest, t.Scale()), x, branches...), n)
}

func roundTo(x Expr, decimals int) Expr {
	const finest = 300 // a float has no digits further from the mark
	decimals = min(max(decimals, -finest), finest)
	from := x.Type()
	if from.IsExact() && decimals >= from.Scale() {
		return x
	}
	if d, ok := ValueOf[decimal.Decimal](x); ok && from.IsExact() {
		return Constant(from.Kind, d.Round(int32(decimals)))
	}
	t := format.Exact(from.Kind, format.Above(from.Bound()+min(from.Bound(), math.Pow10(-decimals))), max(decimals, 0))
	switch {
	case !t.IsExact():
		return roundFloat(Float(x), Int(decimals))
	case from.IsExact():
		if from.Scale() == 0 {
			x = Cast(x, t) // room for a carry
		}
		rounded := opCast.Of(t, opRound.Of(t, x, Int(decimals)))
		if decimals < 0 {
			return Strict(rounded, x) // DuckDB gives 0 past the digits of the type, even for a null
		}
		return rounded
	case decimals < 0:
		return decimalise(roundFloat(x, Int(decimals)), t)
	}
	return decimalise(x, t)
}

// roundFloat rounds x once it is shifted, since the shift itself may move it off a half.
func roundFloat(x, n Expr) Expr {
	t := format.Approximate(x.Type().Kind, min(format.Above(2*x.Type().Bound()), math.MaxFloat64))
	n = Clamp(n, -300, 300)
	unit := opPow.Of(format.Approximate(format.Number, 1e301), Float(Int(10)), n)
	whole := opRoundFloat.Of(t, Significant(Mul(x, unit)), Int(0))
	// A shift that overflows leaves nothing to round.
	return Strict(Coalesce(Significant(opDiv.Of(t, whole, unit)), Significant(x)), n)
}

// Whole returns x rounded to a whole number.
func Whole(x Expr) Expr { return asKind(roundTo(numeric(x), 0), format.Integer) }

// Clamp returns the whole number x, or the nearer limit if it is outside them.
func Clamp(x Expr, low, high int) Expr {
	if d, ok := ValueOf[decimal.Decimal](x); ok {
		return Int(int(decimal.Min(decimal.Max(d, decimal.NewFromInt(int64(low))), decimal.NewFromInt(int64(high))).IntPart()))
	}
	if t := x.Type(); t.IsExact() && t.Bound() <= float64(min(-low, high)) {
		return x
	}
	t := CommonType(Int(low), Int(high))
	return opCast.Of(t, opClamp.Of(x.Type(), x, Int(low), Int(high)))
}

// Position returns x as a whole number that is small enough to count characters with.
func Position(x Expr) Expr {
	const most = 499_999_999
	return Clamp(Whole(x), -most, most)
}

// Fit rounds x to a field's declared decimals, and tests whether it then fits
// the field's length. The test is unknown for a null.
func Fit(x Expr, field format.Field) (value, fits Expr) {
	switch {
	case IsNullLiteral(x):
		return Constant(field.Kind, nil), True
	case field.Kind == format.String && field.Length > 0:
		return x, Compare(Length(x), LessOrEqual, Int(field.Length))
	case !field.Kind.Numeric():
		return x, True
	case field.Length == 0 && field.Kind == format.Integer:
		return Whole(x), True
	case field.Length == 0:
		return asKind(x, field.Kind), True
	}
	declared := field.DeclaredType()
	limit := Constant(format.Integer, decimal.New(1, int32(field.Length-field.Decimals)))
	below := func(x Expr) Expr {
		if x.Type().Bound() <= declared.Bound() {
			return True
		}
		return Compare(Abs(x), Less, limit)
	}
	// What is far too large is left out first, so that the rest can be rounded exactly.
	near := below(x)
	value = roundTo(narrow(x, near, declared.Bound()), field.Decimals)
	fits = And(near, below(value))
	return asKind(narrow(value, below(value), declared.Bound()), field.Kind), fits
}

// narrow returns x where within, a test that x is below bound, is true, and otherwise null.
func narrow(x, within Expr, bound float64) Expr {
	if within == True {
		return x
	}
	t := format.Approximate(x.Type().Kind, bound)
	if x.Type().IsExact() {
		t = format.Exact(t.Kind, bound, x.Type().Scale())
	}
	return Cast(If(within, x, Null), t)
}
