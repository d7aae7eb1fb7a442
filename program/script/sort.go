package script

import "github.com/editgo/edit-go/program"

type sortOperation struct{ order []orderItem }

type orderItem struct {
	field      token
	descending bool
}

func (s *sortOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	var keys []program.SortKey
	for _, item := range s.order {
		if i := o.field(d, item.field); i >= 0 {
			keys = append(keys, program.SortKey{Expr: d.Fields[i].Value, Descending: item.descending})
		}
	}
	d.Sort(keys)
	return d
}
