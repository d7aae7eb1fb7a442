package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// wholeDataset lowers a DATASET rule.
func (v *validator) wholeDataset(r *rule) {
	if r.assigns() {
		v.Errorf(slices.Concat(r.then, r.otherwise)[0].target.span(), "a DATASET rule has no record to assign to")
	}
	v.check(r, v.join(r, "DATASET", func() *pass {
		s := v.totalScope(v.input())
		return &pass{
			scope: s, inspection: v.Inspect(s.frame, fn.NullOf(program.RowType)), examined: s.frame.Rel,
			keys: func() fn.Expr { return fn.Listing() },
		}
	}), fn.True)
}

// totalScope returns the scope of one row that stands for all of d, which it may change.
// There, an argument of a list function that names a field is a list, with a value for each record.
func (v *validator) totalScope(d *program.Dataset) *scope {
	all, start := program.NewAggregate(d.Rel), d.Clone()
	total, each := v.newScope(d, &program.Frame{Rel: all}), v.newScope(d, &d.Frame)
	total.field = func(name token, _ int) fn.Expr {
		v.Errorf(name.Span, "in a DATASET rule a field stands only inside a function such as sum(%s)", name.Span.Text())
		return fn.Null
	}
	total.listArgument = func(arg expr) fn.Expr {
		if !v.variesByRecord(arg, d) {
			return v.expr(arg, total)
		}
		value := v.value(arg, each)
		all.Input = d.Rel // with the columns that value has added
		return fn.List{all.Members("total", value, fn.True, sortValues(d.Order))}
	}
	each.aggregate = func(e *callExpr) fn.Expr {
		inner := v.totalScope(start.Clone())
		value := v.call(e, inner)
		return &program.Subquery{Rel: inner.frame.Rel, Value: value}
	}
	return total
}

// isAggregate reports whether e applies a list function to a single argument.
// With several, inside another aggregate, it compares the fields of one record.
func (l *lowering) isAggregate(e *callExpr) bool {
	f, ok := l.catalogue.get(e.name.Text)
	return ok && f.Aggregates() && len(e.args) == 1
}

// variesByRecord reports whether e names a field of d outside any aggregate.
func (l *lowering) variesByRecord(e expr, d *program.Dataset) bool {
	switch e := e.(type) {
	case *nameExpr:
		return d.Index(e.name.Text) >= 0
	case *callExpr:
		if e.across != nil || l.isAggregate(e) {
			return e.across != nil
		}
	}
	return slices.ContainsFunc(operands(e), func(operand expr) bool { return l.variesByRecord(operand, d) })
}

// sortValues returns the values that sort keys order by, without the constants.
func sortValues(keys []program.SortKey) (values []fn.Expr) {
	for _, key := range keys {
		if !isLiteral(key.Expr) {
			values = append(values, key.Expr)
		}
	}
	return values
}
