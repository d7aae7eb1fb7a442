package functions

import (
	"fmt"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// Taking a float to SignificantDigits costs a logarithm and a power in each row. Most comparisons can do without.

// compareUnrounded is Compare for an approximate x and a constant of ordinary size, or else nil.
// It is enough to know which floats would become that constant.
func compareUnrounded(x Expr, r Relation, constant Expr) Expr {
	c, isConstant := ValueOf[decimal.Decimal](constant)
	if !isConstant || !x.Type().IsApproximate() {
		return nil
	}
	low, high, ok := floatsOf(c)
	if !ok {
		return nil
	}
	least, greatest := floatConstant(low), floatConstant(high)
	switch r {
	case Equal:
		return opWithin.Of(BooleanType, x, least, greatest)
	case NotEqual:
		return Not(opWithin.Of(BooleanType, x, least, greatest))
	case Less, GreaterOrEqual:
		return r.op().Of(BooleanType, x, least)
	}
	return r.op().Of(BooleanType, x, greatest)
}

func floatConstant(x float64) Expr {
	return &Literal{decimal.NewFromFloat(x), format.Approximate(format.Number, format.Above(math.Abs(x)))}
}

// floatsOf returns the least and the greatest float that Significant turns into c.
// It reports false if there is none, or if the power of ten that this takes is no float.
func floatsOf(c decimal.Decimal) (low, high float64, ok bool) {
	switch c.Sign() {
	case 0:
		return 0, 0, true
	case -1:
		low, high, ok = floatsOf(c.Neg())
		return -high, -low, ok
	}
	const mostDecimals = 22
	decimals := SignificantDigits - len(c.Coefficient().String()) - int(c.Exponent())
	if decimals < 0 || decimals >= mostDecimals || !c.Shift(int32(decimals)).IsInteger() {
		return 0, 0, false
	}
	units := c.Shift(int32(decimals)).InexactFloat64()
	low, high = leastRoundedTo(units, decimals), math.Nextafter(leastRoundedTo(units+1, decimals), 0)
	if units == math.Pow10(SignificantDigits-1) {
		low = leastRoundedTo(10*units, decimals+1) // those below a power of ten keep a decimal more
	}
	return low, high, true
}

// leastRoundedTo returns the least float that rounds to so many units of a decimal place, by the engines' steps.
func leastRoundedTo(units float64, decimals int) float64 {
	scale, half := math.Pow10(decimals), units-0.5
	x := half / scale
	for x*scale >= half {
		x = math.Nextafter(x, 0)
	}
	for x*scale < half {
		x = math.Nextafter(x, math.Inf(1))
	}
	return x
}

// RoundingLate returns call or, if that orders two floats, a longer one
// with the same value, which takes them to SignificantDigits only where they are close.
func RoundingLate(call *Call) *Call {
	r := Relation(call.Op.Name)
	if r.mirrored() == r || MayStop(call) || !slices.ContainsFunc(call.Args, isRounded) {
		return call
	}
	args := slices.Concat(call.Args, call.Args)
	for i, arg := range call.Args {
		if arg.Type().Bound() > 1e290 {
			return call // the distance might overflow
		} else if isRounded(arg) {
			args[i] = arg.(*Call).Args[0]
		}
	}
	sql := fmt.Sprintf("CASE WHEN abs({0} - {1}) * 1e12 > abs({1}) + 1e-270 THEN {0} %s {1} ELSE {2} %[1]s {3} END", r)
	return call.With(&Op{SQL: sql}, args...)
}
