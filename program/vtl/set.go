package vtl

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

func (l *lowering) set(e *syntax.Call, s *scope) *dataset {
	operands := make([]*dataset, len(e.Args))
	for i, arg := range e.Args {
		operands[i] = l.dataset(arg, s, e.Operator)
		l.sameComponents(arg, e.Operator, operands[0], operands[i])
		for _, c := range operands[0].components {
			l.sameKind(arg, c, operands[i].components.named(c.name))
		}
	}
	d := operands[0]
	switch e.Operator {
	case "union":
		return l.leftmost(e, operands...)
	case "symdiff":
		return union(l.keeping(e, d, operands[1], false), l.keeping(e, operands[1], d, false))
	}
	d = d.having(d.components)
	for _, other := range operands[1:] {
		d = l.keeping(e, d, other, e.Operator == "intersect")
		for i, c := range d.components {
			d.components[i].value = asKind(c.value, fn.CommonType(c.value, other.components.named(c.name).value).Kind)
		}
	}
	return d
}

// leftmost returns the data points of all the operands, each from the first that has its identifiers.
func (l *lowering) leftmost(at syntax.Expr, operands ...*dataset) *dataset {
	if len(operands) == 1 {
		return operands[0]
	}
	left, right := l.leftmost(at, operands[:len(operands)/2]...), l.leftmost(at, operands[len(operands)/2:]...)
	return union(left, l.keeping(at, right, left, false))
}

// keeping returns the data points of d whose identifiers are found in other, or those that are not.
func (l *lowering) keeping(at syntax.Expr, d, other *dataset, wanted bool) *dataset {
	d, found := l.lookUp(at, d, other)
	if !wanted {
		found = fn.Not(found)
	}
	return d.where(found)
}

// lookUp returns d with a test of whether other has a data point with the same common identifiers.
func (l *lowering) lookUp(at syntax.Expr, d, other *dataset) (*dataset, fn.Expr) {
	var common components
	for _, c := range other.identifiers() {
		if d.identifiers().has(c.name) {
			common = append(common, c)
		}
	}
	defs, found := common.defs(), program.Define("found", fn.True)
	var keys program.Rel = program.NewProject(other.rel, append(defs, found)...)
	if len(common) < len(other.identifiers()) {
		keys = program.NewAggregate(other.rel, append(defs, found)...)
	}
	return d.on(program.NewJoin(program.Lookup, d.rel, keys, l.agree(at, d.identifiers(), common.over(defs)))), fn.IsNotNull(found.Column)
}

func (l *lowering) existsIn(e *syntax.Call, s *scope) *dataset {
	d, other := l.dataset(e.Args[0], s, e.Operator), l.dataset(e.Args[1], s, e.Operator)
	if left, right := d.identifiers(), other.identifiers(); !left.covers(right) && !right.covers(left) {
		l.fail(e, "exists_in needs one dataset to have all the identifiers of the other, but they have %s and %s", left, right)
	}
	d, found := l.lookUp(e, d, other)
	switch e.Option {
	case "true":
		d = d.where(found)
	case "false":
		d = d.where(fn.Not(found))
	}
	return l.distinct(e, d.having(d.identifiers(), components{defaultMeasure(found)}, d.viral()))
}
