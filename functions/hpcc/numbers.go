// Package hpcc holds the operations in which ECL differs from the other
// languages: integers that wrap, reals that are taken as they are, and strings
// that are padded. Null stands only for a real that is no number.
package hpcc

import (
	"math"
	"math/big"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

var (
	opCast = &fn.Op{SQL: "CAST({0} AS {type})"}
	// The value is {0}, the least and greatest {1} and {2}, and the number of values {3}.
	opWrap = &fn.Op{SQL: "CAST(CASE WHEN {0} BETWEEN {1} AND {2} THEN {0} ELSE " +
		"((CAST({0} AS HUGEINT) - CAST({1} AS HUGEINT)) % CAST({3} AS HUGEINT) + CAST({3} AS HUGEINT)) % CAST({3} AS HUGEINT) + CAST({1} AS HUGEINT) END AS {type})"}
	opQuotient     = &fn.Op{Name: "wide quotient", SQL: "CAST(divide(CAST({0} AS HUGEINT), CAST({1} AS HUGEINT)) AS {type})"}
	opNarrowDivide = &fn.Op{SQL: "CAST(divide({0}, {1}) AS {type})"}
	opCoefficient  = &fn.Op{SQL: "CAST(replace(CAST({0} AS VARCHAR), '.', '') AS {type})"}
	opWholeReal    = &fn.Op{Name: "whole real", SQL: "coalesce(TRY_CAST(TRY_CAST({0} AS HUGEINT) AS {type}), 0)"}
	opSingle       = &fn.Op{Name: "single real", SQL: "CAST(TRY_CAST({0} AS REAL) AS {type})"}
	opRealDecimal  = &fn.Op{Name: "real as decimal", SQL: "coalesce(TRY_CAST(printf('%.15e', {0}) AS {type}), 0)"}
)

// Real is the type of a real of any size.
var Real = fn.GoFloat

func whole(n *big.Int) fn.Expr { return fn.Constant(format.Integer, decimal.NewFromBigInt(n, 0)) }

// Wrap keeps the low bytes of the whole number x. natural says that x is known not to be negative.
func Wrap(x fn.Expr, bytes int, unsigned, natural bool) fn.Expr {
	span, least := new(big.Int).Lsh(big.NewInt(1), uint(8*bytes)), new(big.Int)
	if !unsigned {
		least.Rsh(span, 1).Neg(least)
	}
	if d, ok := fn.ValueOf[decimal.Decimal](x); ok {
		n := d.BigInt()
		return whole(n.Sub(n, least).Mod(n, span).Add(n, least))
	}
	end := new(big.Int).Add(least, span)
	limit, _ := end.Float64()
	if x.Type().Bound() <= limit && (natural || !unsigned) {
		return x
	}
	t := format.Exact(format.Integer, limit, 0)
	return opWrap.Of(t, x, whole(least), whole(end.Sub(end, big.NewInt(1))), whole(span))
}

// Quotient divides whole numbers and drops the fraction. b must not be 0.
func Quotient(a, b fn.Expr) fn.Expr {
	if max(a.Type().Storage(), b.Type().Storage()) <= format.Int64 {
		return opNarrowDivide.Of(a.Type(), a, b)
	}
	return opQuotient.Of(a.Type(), a, b)
}

// decimalPlaces is how many decimals a decimal can have.
const decimalPlaces = 32

// DecimalQuotient divides exact numbers to as many decimals as fit. b must not be 0.
func DecimalQuotient(a, b fn.Expr) fn.Expr {
	ta, tb := a.Type(), b.Type()
	scale := min(decimalPlaces, format.MaxDigits-1-ta.WholeDigits()-tb.Scale())
	shift := scale + tb.Scale() - ta.Scale()
	if !ta.IsExact() || !tb.IsExact() || scale < fn.SignificantDigits || shift < 0 {
		return fn.Div(a, b)
	}
	coefficient := func(x fn.Expr) fn.Expr {
		if x.Type().Scale() == 0 {
			return x
		}
		// An engine may hold a constant with fewer decimals than its type has.
		return opCoefficient.Of(format.Digits(format.Integer, x.Type().Precision(), 0), opCast.Of(x.Type(), x))
	}
	dividend := fn.Mul(coefficient(a), fn.Constant(format.Integer, decimal.New(1, int32(shift))))
	t := format.Digits(format.Number, ta.WholeDigits()+tb.Scale(), scale)
	return opCast.Of(t, fn.Mul(Quotient(dividend, coefficient(b)), fn.Constant(format.Number, decimal.New(1, int32(-scale)))))
}

// Decimal rounds a number to scale decimals, and keeps the low digits of what then has too many.
func Decimal(x fn.Expr, digits, scale int) fn.Expr {
	if d, ok := fn.ValueOf[decimal.Decimal](x); ok {
		return fn.Constant(format.Number, d.Round(int32(scale)).Mod(decimal.New(1, int32(digits-scale))))
	}
	if x.Type().IsApproximate() {
		x = opRealDecimal.Of(format.Digits(format.Number, format.MaxDigits-scale, scale), x)
	} else {
		x = fn.Round(x, fn.Int(scale))
	}
	t := format.Exact(format.Number, min(x.Type().Bound(), math.Pow10(digits-scale)), x.Type().Scale())
	if t.Bound() < x.Type().Bound() {
		limit := fn.Constant(format.Integer, decimal.New(1, int32(digits-scale)))
		x = fn.If(fn.Compare(fn.Abs(x), fn.Less, limit), x, fn.Mod(x, limit))
	}
	return fn.Cast(x, t)
}

// ToReal returns a number as a real of 4 or 8 bytes.
func ToReal(x fn.Expr, bytes int) fn.Expr {
	t := format.Approximate(format.Number, format.Above(x.Type().Bound()))
	if x.Type().IsApproximate() {
		t = format.Approximate(format.Number, x.Type().Bound())
	}
	if x = fn.Cast(x, t); bytes == 4 {
		return opSingle.Of(format.Approximate(format.Number, min(2*t.Bound(), math.MaxFloat64)), x)
	}
	return x
}

// Whole returns a number without its fraction, or 0 for a real past any integer.
func Whole(x fn.Expr) fn.Expr {
	if d, ok := fn.ValueOf[decimal.Decimal](x); ok {
		return fn.Constant(format.Integer, d.Truncate(0))
	}
	if x.Type().IsExact() {
		return fn.Truncate(x)
	}
	return opWholeReal.Of(format.Exact(format.Integer, min(x.Type().Bound(), 1e38), 0), Apply("trunc", x))
}

// Apply calls one of SQL's functions of reals, such as sin. It is null where the result is no number.
func Apply(name string, args ...fn.Expr) fn.Expr {
	reals := make([]fn.Expr, len(args))
	for i, arg := range args {
		reals[i] = ToReal(arg, 8)
	}
	result := (&fn.Op{SQL: name + "({0...})"}).Of(Real, reals...)
	if name == "trunc" || name == "round" || name == "ceil" {
		return result
	}
	if !fn.MayStop(result) {
		result = opTry.Of(Real, result)
	}
	return opFinite.Of(Real, result)
}

var (
	opTry    = &fn.Op{SQL: "try({0})"}
	opFinite = &fn.Op{SQL: "CASE WHEN isfinite({0}) THEN {0} END"}
)

// Compare is fn.Compare, but with every digit of a real. What is no number differs from everything.
func Compare(a fn.Expr, r fn.Relation, b fn.Expr) fn.Expr {
	if !a.Type().IsApproximate() && !b.Type().IsApproximate() {
		return fn.Compare(a, r, b)
	}
	op := &fn.Op{SQL: "{0} " + string(r) + " {1}", Precedence: fn.Comparison}
	return fn.Coalesce(op.Of(fn.BooleanType, fn.Float(a), fn.Float(b)), fn.Bool(r == fn.NotEqual))
}

// Bitwise applies &, | or ^ to whole numbers of 64 bits.
func Bitwise(operator string, a, b fn.Expr) fn.Expr {
	template := "CAST({0} AS HUGEINT) " + operator + " CAST({1} AS HUGEINT)"
	if operator == "^" {
		template = "xor(CAST({0} AS HUGEINT), CAST({1} AS HUGEINT))"
	}
	bound := 2 * max(a.Type().Bound(), b.Type().Bound())
	return (&fn.Op{Name: "bitwise " + operator, SQL: "CAST(" + template + " AS {type})"}).Of(format.Exact(format.Integer, bound, 0), a, b)
}
