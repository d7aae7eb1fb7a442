package outlier

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// The expressions of Hidiroglou-Berthelot and sigma gap. They work in floating
// point, and compare without rounding, since they run on every record. A margin
// is added in its place, once for each group.

var (
	opBelow        = &fn.Op{SQL: "{0} < {1}", Precedence: fn.Comparison}
	opRatio        = &fn.Op{SQL: "{0} / {1}", Precedence: fn.Multiplicative}
	opCentred      = &fn.Op{SQL: "CASE WHEN {0} < {1} * (1 - 1e-14) THEN 1 - {1} / {0} WHEN {0} <= {1} * (1 + 1e-14) THEN 0 ELSE {0} / {1} - 1 END"}
	opWeighted     = &fn.Op{SQL: "{0} * pow(greatest({1}, {2}), {3})", Precedence: fn.Multiplicative}
	opRootWeighted = &fn.Op{SQL: "{0} * sqrt(greatest({1}, {2}))", Precedence: fn.Multiplicative}
	opDistance     = &fn.Op{SQL: "abs({0} - {1})"}
	opBucket       = &fn.Op{SQL: "CASE WHEN {1} > abs({0}) * 1e-15 THEN floor({0} / {1}) * {1} ELSE {0} END"}
	opMedian       = &fn.Op{SQL: "quantile_cont({0}, 0.5)"}
	opQuartiles    = &fn.Op{Name: "quartiles", SQL: "quantile_cont({0}, [0.25, 0.5, 0.75])"}
	opElement      = &fn.Op{SQL: "list_extract({0}, {1})"}
	opDeviation    = &fn.Op{SQL: "stddev_samp({0})"}
	opPrevious     = &fn.Op{SQL: "lag({0})"}
	opRunning      = &fn.Op{SQL: "sum({0})"}
	opHuge         = &fn.Op{SQL: "CAST(1e308 AS DOUBLE)"}
)

// figure is the type of what the methods compute. No statistic comes near its bound.
var figure = format.Approximate(format.Number, 1e100)

// Number returns a constant.
func Number(f float64) fn.Expr { return fn.Float(fn.Constant(format.Number, decimal.NewFromFloat(f))) }

// Below is whether one float is less than another, with no rounding.
func Below(a, b fn.Expr) fn.Expr { return opBelow.Of(fn.BooleanType, a, b) }

// Margin returns how far a figure of some size may be off through rounding.
func Margin(size fn.Expr) fn.Expr {
	return fn.Mul(fn.Abs(size), Number(math.Pow10(-fn.SignificantDigits)))
}

// zero is the size below which Banff takes a value for zero.
const zero = 0x1p-23

// Accepted returns x as a float, or null if it is a negative number or a zero that is not accepted.
func Accepted(x fn.Expr, negative, zeros bool) fn.Expr {
	x = fn.Float(x)
	usable := fn.True
	if !negative {
		usable = Below(Number(-zero), x)
	}
	if !zeros {
		usable = fn.And(usable, fn.Not(Below(fn.Abs(x), Number(zero))))
	}
	return fn.If(usable, x, fn.Null)
}

// Ratio returns x / a, or null unless both are positive.
func Ratio(x, a fn.Expr) fn.Expr {
	x, a = fn.Float(x), fn.Float(a)
	return fn.If(fn.Or(Below(x, Number(zero)), Below(a, Number(zero))), fn.Null, opRatio.Of(figure, x, a))
}

// Effect returns how far the ratio of x to a is from the median one, weighted by the size of the unit.
func Effect(ratio, median, x, a fn.Expr, exponent float64) fn.Expr {
	centred := opCentred.Of(figure, ratio, median)
	x, a = fn.Abs(fn.Float(x)), fn.Float(a) // a record that has no ratio must still have a power
	switch exponent {
	case 0:
		return centred
	case 0.5: // the usual one, and far quicker as a root
		return opRootWeighted.Of(figure, centred, x, a)
	}
	return opWeighted.Of(figure, centred, x, a, Number(exponent))
}

// Distance returns how far apart two floats are.
func Distance(a, b fn.Expr) fn.Expr { return opDistance.Of(figure, a, b) }

// Bucket returns a value that rises with x, and is shared only by values less than width apart.
func Bucket(x, width fn.Expr) fn.Expr { return opBucket.Of(figure, x, width) }

// MedianOf is the aggregate for the median of floats.
func MedianOf(x fn.Expr) fn.Expr { return opMedian.Of(figure, x) }

// DeviationOf is the aggregate for the sample standard deviation of floats.
func DeviationOf(x fn.Expr) fn.Expr { return opDeviation.Of(figure, x) }

// Previous is the window call for x in the row before.
func Previous(x fn.Expr) fn.Expr { return opPrevious.Of(x.Type(), x) }

// RunningTotal is the window call for the sum of counts up to and with this row.
func RunningTotal(count fn.Expr) fn.Expr { return opRunning.Of(count.Type(), count) }

// QuartilesOf is the aggregate for the three quartiles of floats, as a list.
//
// SQL puts the quantile p of n values at the position 1 + (n-1)p, and Banff at
// (n+1)p. The two agree once Padding is added to the values, if there are three or more.
func QuartilesOf(x fn.Expr) fn.Expr {
	list := figure
	list.List = true
	return opQuartiles.Of(list, x)
}

// Padding returns a value below all others and one above.
func Padding() []fn.Expr { return []fn.Expr{fn.Neg(opHuge.Of(figure)), opHuge.Of(figure)} }

// Quartile returns the first, second or third of QuartilesOf.
func Quartile(quartiles fn.Expr, n int) fn.Expr { return opElement.Of(figure, quartiles, fn.Int(n)) }
