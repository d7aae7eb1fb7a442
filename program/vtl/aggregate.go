package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A grouping is the groups of a dataset's data points.
type grouping struct {
	*program.Aggregate
	// keys are the identifiers of the result, and positions where they are in the dataset.
	keys      components
	positions []int
}

func newGrouping(d *dataset, keys components) *grouping {
	defs := keys.defs()
	return &grouping{Aggregate: program.NewAggregate(d.rel, defs...), keys: keys.over(defs)}
}

func (g *grouping) reducer() vtlops.Reducer {
	return vtlops.Reducer{Most: g.Input.Size().Most, Reduce: func(aggregate fn.Expr) fn.Expr { return g.Reduce("aggregate", aggregate) }}
}

// dataset returns a data point for each group, with its keys and some more components.
func (g *grouping) dataset(more ...components) *dataset {
	return &dataset{rel: g.Aggregate, components: slices.Concat(g.keys, slices.Concat(more...))}
}

// selected returns the positions of the identifiers that a group or partition clause keeps.
func (l *lowering) selected(d *dataset, e *syntax.Grouping, s *scope) []int {
	listed := l.findAll(d, e.Names, s, format.Identifier)
	if !e.Except {
		return listed
	}
	return d.identifiersBesides(listed)
}

func (d *dataset) identifiersBesides(listed []int) (positions []int) {
	for i, c := range d.components {
		if c.role == format.Identifier && !slices.Contains(listed, i) {
			positions = append(positions, i)
		}
	}
	return positions
}

// group returns the scope of the groups of d.
func (l *lowering) group(d *dataset, e *syntax.Grouping, outer *scope) *scope {
	s := outer.inside(d)
	var positions []int
	if e != nil {
		positions = l.selected(d, e, s)
	}
	all := slices.Clone(d.components)
	if e != nil && e.Time != nil {
		time := l.timeIdentifier(e.Time, d, "time_agg")
		all[time].value = l.coarsen(e.Time, all[time].value, s)
		if !slices.Contains(positions, time) {
			positions = append(positions, time)
		}
	}
	keys := make(components, len(positions))
	for i, position := range positions {
		keys[i] = all[position]
	}
	s.groups = newGrouping(d, keys)
	s.groups.positions, s.frame = positions, &program.Frame{Rel: s.groups.Aggregate}
	return s
}

// grouped returns the groups that pass having, with some components and the viral attributes that those do not replace.
func (l *lowering) grouped(at syntax.Expr, e *syntax.Grouping, made components, s *scope) *dataset {
	viral := slices.DeleteFunc(s.data.viral(), func(c component) bool { return made.has(c.name) })
	result := s.groups.dataset(made, l.reduceViral(at, viral, s.groups.reducer()))
	test := fn.True
	if e != nil && e.Having != nil {
		aggregates := len(s.groups.Defs)
		if test = l.condition(e.Having, s, "having"); len(s.groups.Defs) == aggregates {
			l.fail(e.Having, "having needs an aggregate, as in count() > 1")
		}
	}
	return result.on(program.NewFilter(s.frame.Rel, test))
}

// aggregateKind returns the kind of value that an aggregate or analytic operator takes.
func aggregateKind(operator string) format.Kind {
	switch operator {
	case "count", "min", "max", "first_value", "last_value", "lag", "lead":
		return anything
	}
	return number
}

func (l *lowering) aggregate(e *syntax.Aggregate, s *scope) value {
	if s.data != nil {
		return l.aggregateComponent(e, s)
	}
	d := l.dataset(e.Operand, s, e.Operator)
	s = l.group(d, e.Grouping, s)
	return l.distinct(e, l.grouped(e, e.Grouping, l.reduceMeasures(e, e.Operator, d, s.groups.reducer().Aggregate), s))
}

// reduceMeasures returns the measures that an aggregate or analytic operator makes of a dataset.
func (l *lowering) reduceMeasures(e syntax.Expr, operator string, d *dataset, reduce func(operator string, x fn.Expr) fn.Expr) components {
	if operator == "count" {
		return components{defaultMeasure(reduce(operator, nil))}
	}
	measures := d.measures()
	if operator != "min" && operator != "max" {
		l.someMeasures(e, d, operator)
	}
	for i, m := range measures {
		measures[i] = measure(m.name, reduce(operator, l.convert(e, m.value, aggregateKind(operator), operator+" on "+m.name)))
	}
	return measures
}

func (l *lowering) aggregateComponent(e *syntax.Aggregate, s *scope) fn.Expr {
	if s.groups == nil || e.Grouping != nil {
		l.fail(e, "%s can aggregate components only in aggr or having, and not inside another aggregate", e.Operator)
	}
	var x fn.Expr
	if e.Operand != nil {
		// The groups are made of the frame as it is, so the operand can add no column to it.
		l.current.branches++
		rows := s.inside(s.data)
		rows.closed = s.closed
		x = l.convert(e.Operand, l.scalar(e.Operand, rows), aggregateKind(e.Operator), e.Operator)
		l.current.branches--
	}
	return s.groups.reducer().Aggregate(e.Operator, x)
}

func (l *lowering) aggr(d *dataset, clause *syntax.Clause, s *scope) *dataset {
	s = l.group(d, clause.Grouping, s)
	var made components
	for _, item := range clause.Items {
		c, _ := l.assigned(d, item, made, s)
		if c.role == format.Identifier {
			l.fail(item.Name, "aggr cannot make an identifier")
		}
		made = append(made, c)
	}
	return l.grouped(clause, clause.Grouping, made, s)
}
