package program

import (
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// Remap replaces every value that d holds for a record, in sight or hidden, so
// that d can move to a relation that has none of its columns. Nulls stay as they are.
func (d *Dataset) Remap(replace func(name string, x fn.Expr) fn.Expr) {
	replaced := map[fn.Expr]fn.Expr{}
	once := func(name string, x fn.Expr) fn.Expr {
		if x == nil || fn.IsNullLiteral(x) {
			return x
		}
		if replaced[x] == nil {
			replaced[x] = replace(name, x)
		}
		return replaced[x]
	}
	for i := range d.Fields {
		f := &d.Fields[i]
		f.Value, f.Unread, f.Origin = once(f.Name, f.Value), once(f.Name+"_unread", f.Unread), once(f.Name+"_origin", f.Origin)
	}
	order := make([]SortKey, len(d.Order))
	for i, key := range d.Order {
		order[i] = SortKey{once("position", key.Expr), key.Descending}
	}
	d.Row, d.Order, d.Unique, d.Verdicts = once("record", d.Row), order, nil, d.Verdicts.remapped(once)
}

// Detach gives d columns of its own. It can then be joined to a dataset that it
// was made from, and is null throughout where an outer join finds no record of it.
func (d *Dataset) Detach() {
	var defs []Def
	d.Remap(func(name string, x fn.Expr) fn.Expr {
		defs = append(defs, Define(name, x))
		return defs[len(defs)-1].Column
	})
	d.Rel = NewProject(d.Rel, defs...)
}

// A Stack builds a Union one column at a time.
type Stack struct {
	inputs  []Rel
	columns []*Column
	rows    [][]fn.Expr
}

// NewStack starts the union of some relations.
func NewStack(inputs ...Rel) *Stack {
	return &Stack{inputs: inputs, rows: make([][]fn.Expr, len(inputs))}
}

// Column returns a column that holds value(i) in the rows of input i, where nil is
// null. If that is the same constant everywhere, it returns the constant.
func (s *Stack) Column(name string, value func(input int) fn.Expr) fn.Expr {
	values, constant := make([]fn.Expr, len(s.inputs)), true
	for i := range values {
		if values[i] = value(i); values[i] == nil {
			values[i] = fn.Null
		}
		_, literal := values[i].(*fn.Literal)
		constant = constant && literal && (values[i] == values[0] || fn.IsNullLiteral(values[i]) && fn.IsNullLiteral(values[0]))
	}
	t := format.Type{}
	for _, x := range values {
		t = format.Common(t, x.Type())
	}
	if constant {
		return fn.Cast(append(values, fn.Null)[0], t)
	}
	for i, x := range values {
		s.rows[i] = append(s.rows[i], x)
	}
	s.columns = append(s.columns, NewColumn(name, t))
	return s.columns[len(s.columns)-1]
}

// Only returns a column that holds x in the rows of one input, and null in the others.
func (s *Stack) Only(input int, name string, x fn.Expr) fn.Expr {
	return s.Column(name, func(i int) fn.Expr {
		if i == input {
			return x
		}
		return nil
	})
}

// Union returns the rows of all the inputs, with the columns so far.
func (s *Stack) Union() Rel { return NewUnion(s.columns, s.inputs, s.rows) }
