package sqlgen

import (
	"maps"
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A columnSet is the columns that are needed of a relation, each with its place
// in the order in which they were first needed.
type columnSet struct {
	places map[*program.Column]int
	added  int
}

func needs(xs ...fn.Expr) *columnSet {
	s := &columnSet{places: map[*program.Column]int{}}
	s.use(xs...)
	return s
}

func (s *columnSet) has(c *program.Column) bool {
	_, ok := s.places[c]
	return ok
}

func (s *columnSet) add(c *program.Column) {
	if !s.has(c) {
		s.places[c] = s.added
		s.added++
	}
}

// take removes c, and reports whether it was there.
func (s *columnSet) take(c *program.Column) bool {
	had := s.has(c)
	delete(s.places, c)
	return had
}

// use adds the columns that xs refer to.
func (s *columnSet) use(xs ...fn.Expr) {
	program.Walk(xs, func(x fn.Expr) {
		if c, ok := x.(*program.Column); ok {
			s.add(c)
		}
	})
}

func (s *columnSet) list() []*program.Column {
	return slices.SortedFunc(maps.Keys(s.places), func(a, b *program.Column) int { return s.places[a] - s.places[b] })
}

func (s *columnSet) exprs() []fn.Expr {
	var xs []fn.Expr
	for _, c := range s.list() {
		xs = append(xs, c)
	}
	return xs
}

// wanted returns the definitions of the columns in s.
func (s *columnSet) wanted(defs []program.Def) []program.Def {
	return slices.DeleteFunc(slices.Clone(defs), func(d program.Def) bool { return !s.has(d.Column) })
}

func queryExprs(q program.Query) []fn.Expr {
	return append(program.DefExprs(q.Defs), program.SortExprs(q.Order)...)
}

// visible calls visit for every column that rel has.
func visible(rel program.Rel, visit func(*program.Column)) {
	var own []*program.Column
	var defs []program.Def
	passes := true
	switch n := rel.(type) {
	case *program.Scan:
		own = slices.Collect(maps.Keys(n.Stored))
	case *program.Values:
		own = n.Columns
	case *program.Union:
		own, passes = n.Columns, false
	case *program.Project:
		defs, passes = n.Defs, false
	case *program.Aggregate:
		defs, passes = slices.Concat(n.Keys, n.Defs), false
	case *program.Extend:
		defs = n.Defs
	case *program.Window:
		defs = []program.Def{n.Def}
	case *program.Expand:
		own = []*program.Column{n.Column}
	}
	for _, c := range own {
		visit(c)
	}
	for _, def := range defs {
		visit(def.Column)
	}
	if inputs, _ := program.Parts(rel); passes {
		for _, input := range inputs {
			visible(input, visit)
		}
	}
}
