package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// SORT(ds, [-]key, …)
func (l *lowering) sort(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, many)
	return l.sorted(l.dataset(args[0], in), args[1:], in)
}

func (l *lowering) sorted(d *dataset, by []expr, in *scope) *dataset {
	next := d.derived()
	next.order, next.counted = append(l.sortKeys(d, withoutHints(by, d), in), d.order...), false
	return next
}

// sortKeys also takes RECORD for all the fields, and EXCEPT for all but some.
func (l *lowering) sortKeys(d *dataset, by []expr, in *scope) (keys []program.SortKey) {
	var except []string
	whole := false
	l.forRows(d, in, func(in *scope) {
		for _, e := range by {
			sign, descending := e.(*prefixExpr)
			if descending = descending && sign.operator == "-"; descending {
				e = sign.operand
			}
			switch {
			case keyword(e) == "EXCEPT":
				name := l.arguments(e.(*callExpr), 1, 1)[0]
				except, whole = append(except, d.fields[l.position(d.fields, token{Text: lastName(name), Span: name.span()})].name), true
			case keyword(e) == "RECORD":
				whole = true
			default:
				keys = append(keys, program.SortKey{Expr: l.scalar(e, in).key(), Descending: descending})
			}
		}
	})
	for _, f := range d.fields {
		if whole && !slices.Contains(except, f.name) {
			keys = append(keys, program.SortKey{Expr: f.key()})
		}
	}
	return keys
}

// fixedNumber returns a whole number that is the same for all rows.
func (l *lowering) fixedNumber(e expr, in *scope) (x fn.Expr) {
	l.within(&context{detached: l.context.detached}, func() { x = l.whole(e, in) })
	return x
}

// needsOrder is for an operation whose result depends on the order of all the rows of d.
func (l *lowering) needsOrder(at expr, operation string, d *dataset) {
	l.NeedsOrder(at.span(), operation, d.Rel, nil, d.order, d.expressions())
}

// between returns the rows from position first to last, or to the end if last is nil.
func (l *lowering) between(at expr, d *dataset, first, last fn.Expr) *dataset {
	l.needsOrder(at, "taking rows by their position", d)
	next := d.derived()
	if !next.counted && last != nil {
		next.order, next.counted = program.Ascending(next.PositionUpTo(next.order, last)), true
	}
	position := next.counter()
	test := fn.Compare(position, fn.GreaterOrEqual, first)
	if last != nil {
		test = fn.And(test, fn.Compare(position, fn.LessOrEqual, last))
	}
	return next.where(test)
}

// CHOOSEN(ds, n [, start])
func (l *lowering) choosen(e *callExpr, in *scope) value {
	d := l.dataset(l.arguments(e, 2, many)[0], in)
	args, first := withoutHints(e.args[2:], d), fn.Int(1)
	if len(args) > 1 {
		l.fail(args[1].span(), "CHOOSEN takes a dataset, a number of rows and a start")
	} else if len(args) == 1 {
		first = fn.Clamp(l.fixedNumber(args[0], in), 1, program.MaxRows)
	}
	if bareWord(e.args[1]) == "ALL" {
		return l.between(e, d, first, nil)
	}
	return l.between(e, d, first, fn.Sub(fn.Add(first, l.fixedNumber(e.args[1], in)), fn.Int(1)))
}

// TOPN(ds, n, [-]key, …)
func (l *lowering) topN(e *callExpr, in *scope) value {
	args := l.arguments(e, 3, many)
	return l.between(e, l.sorted(l.dataset(args[0], in), args[2:], in), fn.Int(1), l.fixedNumber(args[1], in))
}

// rowsAt returns ds[first..last], or the row ds[first], which is blank if there is none.
func (l *lowering) rowsAt(d *dataset, e *indexExpr, in *scope) value {
	first, last := fn.Int(1), fn.Expr(nil)
	if e.first != nil {
		first = l.fixedNumber(e.first, in)
	}
	if e.last != nil {
		last = l.fixedNumber(e.last, in)
	}
	if e.isRange {
		return l.between(e, d, first, last)
	}
	only, r := program.NewAggregate(l.between(e, d, first, first).Rel), &row{}
	for _, f := range d.fields {
		r.fields = append(r.fields, field{f.name, firstOf(f, only, fn.Int(1), true)})
	}
	return r
}
