package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// DATASET([rows], record), DATASET(row), DATASET(n, transform) or DATASET('name', record, form)
func (l *lowering) datasetForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 1, many)
	if rows, ok := args[0].(*setExpr); ok {
		return l.listed(rows, args[1:], in)
	}
	first := l.eval(args[0], in)
	if r, ok := first.(*row); ok {
		return l.single(r, args[0])
	}
	l.arguments(e, 2, many)
	if items, ok := first.(set); ok {
		layout := l.layoutOf(args[1], in)
		rows := make([]fields, len(items))
		for i, item := range items {
			rows[i] = l.completed(args[0], fields{{scalar: item}}, layout)
		}
		return l.inline(layout, rows)
	}
	if must[scalar](l, args[0], first, "rows or the name of an input").typ.isNumber() {
		return l.project(l.counting(args[0], in), args[1], in)
	}
	return l.input(e, in)
}

// single returns the dataset of one row.
func (l *lowering) single(r *row, at expr) (d *dataset) {
	l.within(&context{detached: l.context.detached}, func() {
		d = l.inline(withoutValues(r.fields), []fields{l.rowFields(r, at)})
	})
	return d
}

// mostCounted bounds DATASET(n, transform), whose rows are written out in the plan.
const mostCounted = 100_000

// counting returns a dataset of so many rows, with no fields.
func (l *lowering) counting(n expr, in *scope) *dataset {
	rows := l.smallConstant(n, l.whole(n, in))
	if rows > mostCounted {
		l.refuse(n.span(), "a DATASET of over 100,000 counted rows")
	}
	return l.inline(nil, make([]fields, max(rows, 0)))
}

func (l *lowering) listed(list *setExpr, args []expr, in *scope) *dataset {
	var layout fields
	if len(args) > 0 && !slices.Contains(hints, keyword(args[0])) {
		layout = l.layoutOf(args[0], in)
	}
	rows := make([]fields, len(list.items))
	for i, item := range list.items {
		if rows[i] = l.fixedRow(item, layout, in); layout == nil {
			layout = withoutValues(rows[i])
		}
	}
	if layout == nil {
		l.fail(list.at, "a DATASET with no rows needs a record")
	}
	return l.inline(layout, rows)
}

// fixedRow is rowValues for a row of an inline dataset, which cannot depend on the rows of another.
func (l *lowering) fixedRow(e expr, layout fields, in *scope) (values fields) {
	l.within(&context{detached: l.context.detached}, func() { values = l.rowValues(e, layout, in) })
	return values
}

// rowValues returns the fields of {values}, a single value, a row or a TRANSFORM. Only the last two need no layout.
func (l *lowering) rowValues(e expr, layout fields, in *scope) fields {
	var given fields
	if list, ok := e.(*recordExpr); ok {
		for _, m := range list.members {
			if m.value == nil || m.name.Text != "" {
				l.fail(m.name.Span, "a row lists only values, by position")
			}
			given = append(given, field{scalar: l.scalar(m.value, in)})
		}
		return l.completed(e, given, layout)
	}
	switch v := l.eval(e, in).(type) {
	case *transform:
		var skip fn.Expr
		if given, skip = l.transformed(v); skip != fn.False {
			l.refuse(e.span(), "SKIP outside PROJECT")
		}
	case *row:
		given = l.rowFields(v, e)
	default:
		return l.completed(e, fields{{scalar: must[scalar](l, e, v, "a row")}}, layout)
	}
	if layout == nil {
		return given
	}
	return l.completed(e, given, layout)
}

// completed casts values by position to a layout, and adds the defaults of the fields after them.
func (l *lowering) completed(at expr, given, layout fields) fields {
	if layout == nil {
		l.fail(at.span(), "these values need a record to say what they are")
	}
	if len(given) > len(layout) {
		l.fail(at.span(), "this row has %d values, and its record has %d fields", len(given), len(layout))
	}
	all := slices.Clone(layout)
	for i, f := range all {
		if i < len(given) {
			all[i].scalar = given[i].to(f.typ)
		} else if f.expr == nil {
			l.fail(at.span(), "this row has no value for %s, which has no default", f.name)
		}
	}
	return all
}

// inline returns a dataset of given rows.
func (l *lowering) inline(layout fields, rows []fields) *dataset {
	d, columns, cells := gather(layout, rows)
	position, allConstant := program.NewColumn("position", fn.Int(0).Type()), true
	for i := range cells {
		cells[i] = append(cells[i], fn.Int(i+1))
		allConstant = allConstant && !slices.ContainsFunc(cells[i], func(x fn.Expr) bool { return !isConstant(scalar{expr: x}) })
	}
	if d.order, d.counted = program.Ascending(position), true; allConstant {
		d.Rel = program.NewValues(append(columns, position), cells)
	} else {
		d.Rel = program.NewUnion(append(columns, position), slices.Repeat([]program.Rel{program.OneRow()}, len(rows)), cells)
	}
	return d
}
