package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type copyOperation struct {
	fields   []token
	where    expr
	distinct bool
}

func (c *copyOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	o.filter(d, c.where)
	if c.fields != nil {
		positions, ok := o.fields(d, c.fields)
		if !ok {
			return nil
		}
		keep(d, positions)
		d.Open = false
	}
	if c.distinct {
		o.keepFirst(d)
	}
	return d
}

// keepFirst drops each record of d that agrees in every cell with one before it.
func (o *operating) keepFirst(d *program.Dataset) {
	place := program.Define("place", fn.RowNumber(d.Rel.Size().Most))
	same := slices.DeleteFunc(cells(d, others(d)), isLiteral)
	o.KeepsFirst(d, same)
	d.Rel = program.NewFilter(program.NewWindow(d.Rel, place, same, d.Order), fn.Eq(place.Column, fn.Int(1)))
}
