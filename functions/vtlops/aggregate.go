package vtlops

import (
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Reducer computes over the rows of each group, or of each window.
type Reducer struct {
	// Most bounds the number of those rows.
	Most float64
	// Reduce computes one aggregate call, and returns a reference to it.
	Reduce func(aggregate fn.Expr) fn.Expr
}

var statistics = map[string]*fn.Op{
	"var_pop": {SQL: "var_pop({0})"}, "var_samp": {SQL: "var_samp({0})"},
	"stddev_pop": {SQL: "stddev_pop({0})"}, "stddev_samp": {SQL: "stddev_samp({0})"},
}

var selections = map[string]*fn.Op{
	"first_value": {SQL: "first_value({0})"}, "last_value": {SQL: "last_value({0})"},
	"min": {SQL: "min_by({0}, {1})"}, "max": {SQL: "max_by({0}, {1})"},
	"lag": {SQL: "lag({0}, {1}, {2})"}, "lead": {SQL: "lead({0}, {1}, {2})"},
}

// Aggregate applies one of VTL's aggregate operators, first_value or last_value. A nil x counts rows.
func (r Reducer) Aggregate(operator string, x fn.Expr) fn.Expr {
	if x == nil {
		return r.Reduce(fn.CountWhere(fn.True, r.Most))
	}
	t := x.Type().Plain()
	switch {
	case operator == "count":
		return r.Reduce(fn.CountOf(x, r.Most))
	case operator == "sum":
		return r.Reduce(fn.SumOf(x, r.Most))
	case operator == "avg":
		return fn.Div(r.Aggregate("sum", x), r.Aggregate("count", x))
	case operator == "median":
		return r.median(x)
	case statistics[operator] != nil:
		return r.Reduce(statistics[operator].Of(anyFloat, fn.Float(x)))
	case operator == "first_value" || operator == "last_value":
		return r.Reduce(selections[operator].Of(t, x))
	case t.Kind == format.Duration:
		return r.Reduce(selections[operator].Of(t, x, Sortable(x)))
	case operator == "min":
		return r.Reduce(fn.MinOf(x))
	}
	return r.Reduce(fn.MaxOf(x))
}

var opLowMiddle = &fn.Op{SQL: "quantile_disc({0}, 0.5)"}

// median is the mean of the two middle values, which keeps it exact.
func (r Reducer) median(x fn.Expr) fn.Expr {
	low, high := r.Reduce(opLowMiddle.Of(x.Type(), x)), fn.Neg(r.Reduce(opLowMiddle.Of(x.Type(), fn.Neg(x))))
	return fn.Mul(fn.Add(low, high), fn.Constant(format.Number, decimal.New(5, -1)))
}

// Neighbour is lag or lead: x so many rows away, or otherwise if there is no such row.
func (r Reducer) Neighbour(operator string, x fn.Expr, rows int, otherwise fn.Expr) fn.Expr {
	t := fn.CommonType(x, otherwise).Plain()
	return r.Reduce(selections[operator].Of(t, fn.Cast(x, t), fn.Int(rows), fn.Cast(otherwise, t)))
}

var opRank = &fn.Op{SQL: "rank()"}

// Rank counts from 1, with gaps after rows that tie.
func (r Reducer) Rank() fn.Expr { return r.Reduce(opRank.Of(fn.CountType(r.Most))) }

// Agreed returns the value that all the values of x which are not null have, or null if they differ.
func (r Reducer) Agreed(x fn.Expr) fn.Expr {
	least := r.Aggregate("min", x)
	return fn.If(fn.Eq(least, r.Aggregate("max", x)), least, fn.Null)
}

var (
	opList = &fn.Op{SQL: "list({0})"}
	// The values are sorted so that a rule which is not associative still has one result.
	opFold         = &fn.Op{Name: "fold", SQL: "CASE WHEN len({0}) > 0 THEN list_reduce(list_sort({0}), lambda _so_far, _next: CAST({1} AS {type})) END"}
	soFar, oneMore = &fn.Op{SQL: "_so_far"}, &fn.Op{SQL: "_next"}
)

// Fold combines the values of x, nulls too, pair by pair. The results of combine must be constants.
func (r Reducer) Fold(x fn.Expr, combine func(a, b fn.Expr) fn.Expr) fn.Expr {
	t := fn.CommonType(x, combine(x, x)).Plain()
	list := t
	list.List = true
	return opFold.Of(t, r.Reduce(opList.Of(list, fn.Cast(x, t))), combine(soFar.Of(t), oneMore.Of(t)))
}

// Across applies min, max, sum or avg to two values, of which a null is left out.
func Across(operator string, a, b fn.Expr) fn.Expr {
	switch operator {
	case "sum":
		return fn.List{a, b}.Sum()
	case "avg":
		return fn.List{a, b}.Mean()
	case "min":
		return fn.If(Compare(b, fn.Less, a), b, fn.Coalesce(a, b))
	}
	return fn.If(Compare(b, fn.Greater, a), b, fn.Coalesce(a, b))
}
