package ecl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A dataset is rows in an order. Once it is a value, it does not change.
type dataset struct {
	program.Frame
	fields
	order []program.SortKey
	// counted is set if the order is one column that counts the rows from 1.
	counted bool
	// parent is the dataset whose rows these are, filtered or in another order.
	parent *dataset
}

// derived returns a copy of d to change, in which d.field stays valid.
func (d *dataset) derived() *dataset {
	next := *d
	next.parent = d
	return &next
}

func (d *dataset) comesFrom(other *dataset) bool {
	return d != nil && (d == other || d.parent.comesFrom(other))
}

// counter returns the position of each row, from 1.
func (d *dataset) counter() fn.Expr {
	if !d.counted {
		d.order, d.counted = program.Ascending(d.Position(d.order)), true
	}
	return d.order[0].Expr
}

// rank returns a whole number that puts the rows in order, which is cheaper than counter after a filter.
func (d *dataset) rank() fn.Expr {
	if len(d.order) == 1 && !d.order[0].Descending && d.order[0].Expr.Type().Kind == format.Integer {
		return d.order[0].Expr
	}
	return d.counter()
}

func (d *dataset) where(test fn.Expr) *dataset {
	next := d.derived()
	next.Rel, next.counted = program.NewFilter(d.Rel, test), d.counted && test == fn.True
	return next
}

// reshaped returns the rows of d with other fields.
func (d *dataset) reshaped(fs fields) *dataset {
	next := &dataset{Frame: d.Frame, fields: slices.Clone(fs), order: d.order, counted: d.counted}
	for i, f := range fs {
		next.fields[i].expr = next.Let(f.name, f.expr)
	}
	return next
}

// forRows calls lower with the fields of d in scope.
func (l *lowering) forRows(d *dataset, in *scope, lower func(in *scope)) {
	l.within(&context{rows: d}, func() { lower(in.over(d)) })
}

// ds(condition, …)
func (l *lowering) filter(d *dataset, conditions []expr, in *scope) *dataset {
	var tests []fn.Expr
	l.forRows(d, in, func(in *scope) {
		for _, condition := range conditions {
			tests = append(tests, l.condition(condition, in))
		}
	})
	return d.where(fn.And(tests...))
}

// hints are the options that change no row on one machine.
var hints = []string{
	"LOCAL", "FEW", "MANY", "UNSORTED", "SORTED", "MERGE", "KEYED", "STABLE", "UNSTABLE", "UNORDERED", "ORDERED",
	"PARALLEL", "ALGORITHM", "SKEW", "THRESHOLD", "HINT", "PREFETCH",
}

// withoutHints returns the arguments that are not hints. A field of d is never one.
func withoutHints(args []expr, d *dataset) []expr {
	return slices.DeleteFunc(slices.Clone(args), func(arg expr) bool {
		return slices.Contains(hints, keyword(arg)) && d.index(keyword(arg)) < 0
	})
}

// appended returns the rows of some datasets, one after another.
func (l *lowering) appended(at expr, parts ...*dataset) *dataset {
	layout := withoutValues(parts[0].fields)
	rels, rows := make([]program.Rel, len(parts)), make([]fields, len(parts))
	ranks := make([]fn.Expr, len(parts))
	for i, part := range parts {
		if len(part.fields) != len(layout) {
			l.fail(at.span(), "these datasets must have the same fields")
		}
		part = part.derived()
		ranks[i] = part.rank()
		rels[i], rows[i] = part.Rel, part.fields
	}
	d, columns, cells := gather(layout, rows)
	part, rank := program.NewColumn("part", format.Type{}), program.NewColumn("position", format.Type{})
	for i := range cells {
		cells[i] = append(cells[i], fn.Int(i), ranks[i])
	}
	d.Rel, d.order = program.NewUnion(append(columns, part, rank), rels, cells), program.Ascending(part, rank)
	return d
}

// gather returns a dataset of new columns, with no relation yet, and what each of some rows puts in them.
func gather(layout fields, rows []fields) (d *dataset, columns []*program.Column, cells [][]fn.Expr) {
	d, cells = &dataset{}, make([][]fn.Expr, len(rows))
	for i, f := range layout {
		common := blank(f.typ)
		values := make([]scalar, len(rows))
		for j, r := range rows {
			values[j] = r[i].to(f.typ)
			common.natural = common.natural && values[j].natural
		}
		// Only a string of fixed size gets its padding back.
		common.trimmed = f.typ.kind == stringKind && f.typ.size > 0
		for j, v := range values {
			if cells[j] = append(cells[j], v.expr); common.trimmed {
				cells[j][i] = v.key()
			}
		}
		columns = append(columns, program.NewColumn(f.name, common.expr.Type()))
		d.fields = append(d.fields, field{f.name, common.with(columns[i])})
	}
	return d, columns, cells
}
