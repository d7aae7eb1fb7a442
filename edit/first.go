package edit

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// First returns the first n records of d. The engine finds them without sorting or holding the rest.
func (d *Dataset) First(n int) *Dataset {
	if d.err != nil || d.Len <= int64(n) {
		return d
	}
	first := *d
	first.Len, first.plan = int64(max(n, 0)), d.plan.Clone()
	isEarly := fn.Compare(first.plan.Frame.Position(d.plan.Order), fn.LessOrEqual, fn.Int(n))
	first.plan.Rel = program.NewFilter(first.plan.Rel, isEarly)
	return &first
}
