package functions

import "github.com/editgo/edit-go/format"

// The aggregates below belong in an Aggregate or Window node of a plan.
// Those that grow with the group take most, a bound on its records.

var (
	opSum       = &Op{Name: "sum", SQL: "CAST(sum({0}){over} AS {type})"}
	opFloatSum  = &Op{SQL: "fsum({0})"}
	opCount     = &Op{SQL: "count({0})"}
	opCountRows = &Op{SQL: "count(*)"}
	opMin       = &Op{SQL: "min({0})"}
	opMax       = &Op{SQL: "max({0})"}
	opArgMin    = &Op{SQL: "min_by({0}, {1})"}
	opArgMax    = &Op{SQL: "max_by({0}, {1})"}
	opGrouping  = &Op{SQL: "grouping({0})"}
	opAny       = &Op{SQL: "any_value({0})"}
	opLag       = &Op{SQL: "lag({0}, {1})"}
	opRowNumber = &Op{SQL: "row_number()"}
)

// CountType is the type of a count of at most that many records.
func CountType(most float64) format.Type {
	return format.Exact(format.Integer, format.Above(most+1), 0)
}

// SumOf adds the values of x that are not null.
func SumOf(x Expr, most float64) Expr {
	from := numeric(x).Type()
	bound := format.Above(from.Bound() * max(most, 1))
	if t := format.Exact(from.Kind, bound, from.Scale()); t.IsExact() && from.IsExact() {
		return opSum.Of(t, numeric(x))
	}
	return opFloatSum.Of(format.Approximate(from.Kind, bound), Float(x))
}

// CountOf counts the values of x that are not null.
func CountOf(x Expr, most float64) Expr { return opCount.raw(CountType(most), x) }

// CountWhere counts the records for which test is true.
func CountWhere(test Expr, most float64) Expr {
	if test == True {
		return opCountRows.Of(CountType(most))
	}
	return CountOf(If(test, True, Null), most)
}

// MinOf returns the least value of x.
func MinOf(x Expr) Expr { return extremeOf(opMin, x) }

// MaxOf returns the greatest value of x.
func MaxOf(x Expr) Expr { return extremeOf(opMax, x) }

func extremeOf(op *Op, x Expr) Expr {
	t := x.Type().Plain()
	if t.Kind == format.Period && !HasOneFrequency(x) {
		return map[*Op]*Op{opMin: opArgMin, opMax: opArgMax}[op].Of(t, x, Sortable(x))
	}
	return op.Of(t, x)
}

// AnyOf returns a value of x that is not null, for a group that has only one.
func AnyOf(x Expr) Expr { return opAny.raw(x.Type(), x) }

// RowNumber counts the records of a window from 1.
func RowNumber(most float64) Expr { return opRowNumber.Of(CountType(most)) }

// Lag returns x in the record of a window that is so many places earlier, or null.
func Lag(x Expr, places int) Expr { return opLag.raw(x.Type(), x, Int(places)) }

// Grouping is 1 where a key is left out of a row's grouping set, and otherwise 0.
func Grouping(key Expr) Expr { return opGrouping.raw(CountType(1), key) }
