package script

import "github.com/editgo/edit-go/program"

func (s *sortOperation) lower(l *lowering) {
	output := s.input
	if s.output != nil {
		output = *s.output
	}
	d := l.dataset(s.input)
	if d == nil {
		l.write(output, nil)
		return
	}
	var keys []program.SortKey
	for _, item := range s.order {
		if i := l.field(d, item.field); i >= 0 {
			keys = append(keys, program.SortKey{Expr: d.Fields[i].Value, Descending: item.descending})
		}
	}
	d.Sort(keys)
	from := d.Name
	l.write(output, d)
	l.Link(from, d.Name, l.step)
}
