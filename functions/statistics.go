package functions

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

var (
	opSorted    = &Op{Name: "sorted", SQL: "list_sort(list_filter({0}, lambda v: v IS NOT NULL))"}
	opLowMiddle = &Op{Name: "low middle", SQL: "list_aggregate({0}, 'quantile_disc', 0.5)"}
	// A negative quantile counts from the top.
	opHighMiddle = &Op{Name: "high middle", SQL: "list_aggregate({0}, 'quantile_disc', -0.5)"}
	opMedian     = &Op{Name: "median of list", SQL: "list_median(CAST({0} AS {type}[]))"}
	opMedianOf   = &Op{SQL: "median({0})"}
	// The centre comes in through a list, since a lambda may not hold a subquery.
	opDistances = &Op{Name: "distances", SQL: "list_transform(list_zip(CAST({0} AS {type}), list_resize([{1}], len({0}), {1})), lambda v: abs(v[1] - v[2]))"}
	opStddev    = &Op{Name: "deviation of list", SQL: "try(list_stddev_samp({0}))"}
	opFirst     = &Op{SQL: "list_extract({0}, 1)"}
)

// Mean returns the mean of the values that are not null.
func (l List) Mean() Expr { return Div(l.Sum(), l.CountPresent()) }

// Median returns the middle of the values that are not null.
func (l List) Median() Expr {
	if m, ok := l[0].(*Members); ok && len(l) == 1 {
		if t, short := spareDecimal(m.Value.Type().Plain()); short {
			return m.reduce(opMedianOf, func(x Expr) Expr { return opMedianOf.Of(t, Cast(x, t)) })
		}
	}
	return median(l.numbers())
}

// MedianDeviation returns the median distance of the values from their median.
func (l List) MedianDeviation() Expr {
	values := l.numbers()
	centre := median(values)
	t := Sub(NullOf(values.Type().Plain()), centre).Type()
	return median(opDistances.Of(listOf(t), values, Cast(centre, t)))
}

// StandardDeviation returns the sample standard deviation of the values that are not null.
func (l List) StandardDeviation() Expr {
	// The last digit depends on the order of the values, which an engine's threads would otherwise choose.
	values := l.numbers()
	values = opSorted.Of(values.Type(), values)
	t := values.Type().Plain()
	if t.IsExact() {
		// Distances from the least value are exact, where large values as floats would cancel.
		least := opFirst.Of(t, values)
		t = Sub(NullOf(t), least).Type()
		values = opDistances.Of(listOf(t), values, Cast(least, t))
	}
	return opStddev.Of(format.Approximate(format.Number, min(format.Above(2*t.Bound()), math.MaxFloat64)), values)
}

func (l List) numbers() Expr {
	t := numeric(NullOf(l.Type().Plain())).Type()
	return l.array(func(x Expr) Expr { return Cast(x, t) }, false)
}

// spareDecimal returns the type in which an engine's median of a type is exact, if there is one.
// Engines find the mean of the middle two as a float, and cut it to the same decimals.
func spareDecimal(t format.Type) (format.Type, bool) {
	if !t.Kind.Numeric() || !t.IsExact() || t.Precision() > SignificantDigits {
		return t, false
	}
	return format.Exact(format.Number, t.Bound(), t.Scale()+1), true
}

// median is exact.
func median(values Expr) Expr {
	t, short := spareDecimal(values.Type().Plain())
	if short {
		return opMedian.Of(t, values)
	}
	half := Constant(format.Number, decimal.New(5, -1))
	return Mul(Add(opLowMiddle.Of(t, values), opHighMiddle.Of(t, values)), half)
}
