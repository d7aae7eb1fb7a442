package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
	"github.com/editgo/edit-go/program"
)

// A reducer adds an aggregate call to the plan, and returns its value.
type reducer func(fn.Expr) fn.Expr

// An aggregate computes one value from so many values of each row.
type aggregate struct {
	operands int
	// of gets null for the rows that its condition leaves out. With no operands, it gets true for the others.
	// Its result may be null if there are no rows.
	of func(reduce reducer, most float64, xs []scalar) scalar
}

var aggregates = map[string]aggregate{
	"COUNT": {0, func(reduce reducer, most float64, xs []scalar) scalar {
		return count(reduce(fn.CountWhere(xs[0].expr, most)))
	}},
	"EXISTS": {0, func(reduce reducer, most float64, xs []scalar) scalar {
		return boolean(fn.Compare(reduce(fn.CountWhere(xs[0].expr, most)), fn.Greater, fn.Int(0)))
	}},
	"SUM": {1, func(reduce reducer, most float64, xs []scalar) scalar {
		x := xs[0]
		t, _ := promoted(x, blank(widest(x.typ)))
		sum := reduce(fn.SumOf(x.expr, most))
		if t.kind == realKind {
			sum = hpcc.Finite(sum)
		}
		return computed(t, sum, x.natural)
	}},
	"AVE": {1, func(reduce reducer, most float64, xs []scalar) scalar {
		return real8(fn.Div(reduce(fn.SumOf(xs[0].expr, most)), reduce(fn.CountOf(xs[0].expr, most))))
	}},
	"MIN": {1, extreme(fn.MinOf)},
	"MAX": {1, extreme(fn.MaxOf)},
	"VARIANCE": {1, func(reduce reducer, _ float64, xs []scalar) scalar {
		return real8(hpcc.Finite(reduce(hpcc.VarianceOf(xs[0].expr))))
	}},
	"COVARIANCE":  {2, moment(hpcc.CovarianceOf)},
	"CORRELATION": {2, moment(hpcc.CorrelationOf)},
}

func extreme(of func(fn.Expr) fn.Expr) func(reducer, float64, []scalar) scalar {
	return func(reduce reducer, _ float64, xs []scalar) scalar {
		return xs[0].with(reduce(of(xs[0].expr)))
	}
}

func moment(of func(x, y fn.Expr) fn.Expr) func(reducer, float64, []scalar) scalar {
	return func(reduce reducer, _ float64, xs []scalar) scalar {
		return real8(hpcc.Finite(reduce(of(xs[0].expr, xs[1].expr))))
	}
}

// aggregate is COUNT, SUM and the rest: of GROUP, of a dataset, or of a set or list of values.
func (l *lowering) aggregate(e *callExpr, in *scope) value {
	args, c := l.arguments(e, 1, many), l.context
	if bareWord(args[0]) == "GROUP" {
		c.reads++
		switch {
		case c.groups != nil:
			c.groups.aggregated = true
			return l.reduce(e, &context{rows: c.rows}, c.groups.Aggregate, in, false)
		case c.detached:
			return l.reduce(e, &context{detached: true}, program.NewAggregate(program.OneRow()), in, false)
		}
		l.fail(args[0].span(), "GROUP can stand only in the record of a TABLE, and not inside another aggregate")
	}
	switch first := l.eval(args[0], in).(type) {
	case *dataset:
		if keyword(e) == "COUNT" && len(args) == 1 {
			return count(program.RowCount(first.Rel))
		}
		return l.reduce(e, &context{rows: first}, program.NewAggregate(first.Rel), in.over(first), true)
	case set:
		l.arguments(e, 1, 1)
		return l.ofValues(e, first)
	}
	return l.ofValues(e, l.eval(&setExpr{e.node, args}, in).(set))
}

// reduce adds an aggregate to groups. whole is as for reducerOf.
func (l *lowering) reduce(e *callExpr, rows *context, groups *program.Aggregate, in *scope, whole bool) scalar {
	name := keyword(e)
	a, takesAny := aggregates[name], name == "MIN" || name == "MAX"
	args := slices.DeleteFunc(slices.Clone(e.args[1:]), func(arg expr) bool { return bareWord(arg) == "KEYED" })
	if n := len(args); n < a.operands || n > a.operands+1 || n > a.operands && takesAny {
		l.fail(e.at, "wrong number of arguments for %s", name)
	}
	var xs []scalar
	l.within(rows, func() {
		test := fn.True
		if len(args) > a.operands {
			test = l.condition(args[a.operands], in)
		}
		for _, arg := range args[:a.operands] {
			x := l.scalar(arg, in)
			if !takesAny {
				l.needNumber(arg, x)
			}
			xs = append(xs, x.with(fn.If(test, x.expr, fn.Null)))
		}
		xs = append(xs, boolean(test))
	})
	reduce, most := reducerOf(groups, name, whole), groups.Input.Size().Most
	result, test := a.of(reduce, most, xs), xs[a.operands].expr
	if a.operands == 0 {
		return result
	}
	for _, x := range xs {
		if x.typ.kind == realKind {
			// One value that is no number makes the result none.
			allNumbers := fn.Eq(reduce(fn.CountOf(x.expr, most)), reduce(fn.CountWhere(test, most)))
			result.expr = fn.If(allNumbers, result.expr, fn.Null)
		}
	}
	return result.blankIfNone(reduce, test, most)
}

// reducerOf returns the reducer of groups. With whole set there is one group, and its values can stand anywhere.
func reducerOf(groups *program.Aggregate, name string, whole bool) reducer {
	return func(x fn.Expr) fn.Expr {
		column := groups.Reduce(name, x)
		if whole {
			return &program.Subquery{Rel: groups, Value: column}
		}
		return column
	}
}

// blankIfNone returns s, an aggregate of the rows that pass test, with the blank value if there are none.
func (s scalar) blankIfNone(reduce reducer, test fn.Expr, most float64) scalar {
	if s.typ.kind != realKind {
		return s.orBlank()
	}
	return s.with(fn.If(fn.Eq(reduce(fn.CountWhere(test, most)), fn.Int(0)), blank(s.typ).expr, s.expr))
}

// firstOf returns a field as it is in the row of each group that has the least rank.
func firstOf(f field, groups *program.Aggregate, rank fn.Expr, whole bool) scalar {
	reduce := reducerOf(groups, f.name, whole)
	return f.with(reduce(hpcc.FirstOf(f.expr, rank))).blankIfNone(reduce, fn.True, groups.Input.Size().Most)
}

// ofValues is an aggregate of a set.
func (l *lowering) ofValues(e *callExpr, items set) scalar {
	name := keyword(e)
	switch {
	case name == "COUNT":
		return count(fn.Int(len(items)))
	case name == "EXISTS":
		return boolean(fn.Bool(len(items) > 0))
	case len(items) == 0:
		return blank(integerType)
	}
	list := make(fn.List, len(items))
	for i, item := range items {
		list[i] = item.content()
	}
	switch t := items[0].typ; name {
	case "MIN":
		return scalar{typ: t, expr: list.Min()}
	case "MAX":
		return scalar{typ: t, expr: list.Max()}
	case "SUM":
		return computed(widest(l.needNumber(e, items[0]).typ), fn.Total(list...), false)
	case "AVE":
		l.needNumber(e, items[0])
		return real8(fn.Div(fn.Total(list...), fn.Int(len(list))))
	}
	l.fail(e.args[0].span(), "%s needs GROUP or a dataset", name)
	return scalar{}
}
