package script

import (
	"slices"

	"github.com/editgo/edit-go/program"
)

type alterOperation struct{ changes []alteration }

// An alteration is one ADD, RENAME or DROP.
type alteration interface {
	apply(o *operating, d *program.Dataset)
}

type (
	addition struct{ definition }
	renaming struct{ from, to token }
	removal  struct{ name token }
)

func (a *alterOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	for _, change := range a.changes {
		change.apply(o, d)
	}
	if !slices.ContainsFunc(d.Fields, func(f program.Field) bool { return !f.Carried }) {
		o.Errorf(o.at, "this leaves %s with no fields", d.Name)
		return nil
	}
	return d
}

func (a addition) apply(o *operating, d *program.Dataset) {
	o.add(d, a.name, o.define(a.definition, o.recordScope(d)))
}

func (r renaming) apply(o *operating, d *program.Dataset) {
	if i := o.field(d, r.from); i >= 0 && (d.Index(r.to.Text) == i || o.claim(d, r.to)) {
		d.Fields[i].Name = r.to.Text
	}
}

func (r removal) apply(o *operating, d *program.Dataset) {
	if i := o.field(d, r.name); i >= 0 {
		keep(d, others(d, i))
	}
}
