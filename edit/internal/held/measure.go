package held

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// facts is what one pass over a table tells of a column.
type facts struct {
	// present counts the cells that are not null, if a rule asks for all.
	present format.Value
	// least and most are a number's or a date's, decimals a number's, and longest and padded a string's.
	least, most, decimals, longest, padded format.Value
}

// usedScale is the most decimals of a column that its values are taken to need. A type such as
// numeric(38, 18) has more in reserve, which would make its products approximate.
const usedScale = 4

// measure goes over the table once or, if it finds NaN, makes that null in cells and goes over it again.
func (r *reading) measure(cells []fn.Expr) (rows int, all []facts, err error) {
	var questions []question
	ask := func(aggregate fn.Expr, answer *format.Value) {
		questions = append(questions, question{aggregate, answer})
	}
	var count format.Value
	ask(fn.CountWhere(fn.True, program.MaxRows), &count)
	all = make([]facts, len(cells))
	for i, cell := range cells {
		if fn.IsNullLiteral(cell) {
			continue
		}
		c, f := r.columns[i], &all[i]
		if c.Mandatory || slices.Contains(r.format.Keys, i) {
			ask(fn.CountOf(cell, program.MaxRows), &f.present)
		}
		if c.Kind.Numeric() || c.Kind == format.Date {
			// As text, since they may be infinite. NaN is above all numbers.
			ask(fn.Stored(fn.MinOf(cell), fn.StringType), &f.least)
			ask(fn.Stored(fn.MaxOf(cell), fn.StringType), &f.most)
		}
		switch {
		case c.Kind.Numeric():
			if scale := r.Columns[c.Cell].Scale; scale == execute.AnyScale || scale > usedScale || scale > 0 && c.Kind == format.Integer {
				ask(fn.MaxOf(fn.Decimals(cell)), &f.decimals)
			} else {
				f.decimals = decimal.NewFromInt(int64(scale))
			}
		case c.Kind == format.String:
			ask(fn.MaxOf(fn.Size(cell)), &f.longest)
			ask(fn.MaxOf(fn.MayBePadded(cell)), &f.padded)
		}
	}
	if err := r.answer(questions); err != nil {
		return 0, nil, err
	}
	again := false
	for i, f := range all {
		if f.most == "NaN" {
			cells[i], again = fn.NotNaN(cells[i]), true
		}
	}
	if again {
		return r.measure(cells)
	}
	return number(count), all, nil
}

// A question is an aggregate over the whole table, and where its value goes.
type question struct {
	aggregate fn.Expr
	answer    *format.Value
}

func (r *reading) answer(questions []question) error {
	for some := range slices.Chunk(questions, cmp.Or(r.dialect.MostAggregates, len(questions))) {
		whole := program.NewAggregate(r.Rel)
		for _, q := range some {
			whole.Reduce("fact", q.aggregate)
		}
		found, err := r.fetch(program.Query{Rel: whole, Defs: program.DefineAll(program.Columns(whole.Defs))})
		if err != nil {
			return err
		}
		for i, q := range some {
			*q.answer = found[0][i]
		}
	}
	return nil
}

// number returns a count, or 0 for null.
func number(v format.Value) int {
	d, _ := v.(decimal.Decimal)
	return int(d.IntPart())
}
