package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// membership lowers d#c. With no identifiers, it is a scalar.
func (l *lowering) membership(e *syntax.Membership, s *scope) value {
	d := l.expecting(l.dataset(e.Dataset, s, "#"), s, e.Component)
	c := d.components[l.find(d, e.Component, s)]
	if len(d.identifiers()) == 0 {
		return &program.Subquery{Rel: d.rel, Value: c.value}
	}
	if c.role != format.Measure {
		domain := c.domain
		c = defaultMeasure(c.value)
		c.domain = domain
	}
	return l.distinct(e, d.having(d.identifiers(), components{c}, d.viral()))
}

// withOneName returns the values of some operands. If # chose the measure of
// each dataset among them, as in a#x + b#y, all those have the name of the first.
func (l *lowering) withOneName(operands []syntax.Expr, values []value) []value {
	var name string
	renamed := slices.Clone(values)
	for i, v := range values {
		d, ok := v.(*dataset)
		if !ok {
			continue
		}
		if len(d.measures()) != 1 || !choosesMeasure(operands[i]) {
			return values
		}
		if name == "" {
			name = d.measures()[0].name
		}
		d = d.having(d.components).called(d.name)
		d.components[slices.IndexFunc(d.components, func(c component) bool { return c.role == format.Measure })].name = name
		renamed[i] = l.distinct(operands[i], d)
	}
	return renamed
}

// choosesMeasure reports whether e is a membership, or is computed from one.
func choosesMeasure(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Membership:
		return true
	case *syntax.Call:
		// A chain such as a + b + c is deep on its left.
		for _, arg := range slices.Backward(e.Args) {
			if choosesMeasure(arg) {
				return true
			}
		}
	case *syntax.Conditional:
		return slices.ContainsFunc(e.Results, choosesMeasure)
	case *syntax.In:
		return choosesMeasure(e.Value)
	case *syntax.Cast:
		return choosesMeasure(e.Value)
	case *syntax.Aggregate:
		return choosesMeasure(e.Operand)
	case *syntax.Analytic:
		return choosesMeasure(e.Operand)
	}
	return false
}
