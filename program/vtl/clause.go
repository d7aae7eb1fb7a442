package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// clause applies a clause, in brackets or in a join.
func (l *lowering) clause(d *dataset, c *syntax.Clause, s *scope) (result *dataset) {
	s = s.inside(d)
	switch c.Keyword {
	case "filter":
		s.analytic = true
		test := l.condition(c.Value, s, "filter")
		result = d.on(program.NewFilter(s.frame.Rel, test))
	case "calc":
		result = l.calc(d, c, s)
	case "aggr":
		result = l.aggr(d, c, s)
	case "keep", "drop":
		result = l.project(l.expecting(d, s, itemNames(c)...), c, s)
	case "rename":
		result = l.rename(l.expecting(d, s, itemNames(c)...), c, s)
	case "sub":
		result = l.subspace(d, c, s)
	case "pivot":
		result = l.pivot(d, c, s)
	default:
		result = l.unpivot(d, c, s)
	}
	result.name = d.name
	return result
}

func itemNames(c *syntax.Clause) []*syntax.Name {
	names := make([]*syntax.Name, len(c.Items))
	for i, item := range c.Items {
		names[i] = item.Name
	}
	return names
}

// assigned returns the component that an item of calc or aggr makes, and the positions of those that it replaces.
func (l *lowering) assigned(d *dataset, item syntax.Item, earlier components, s *scope) (component, []int) {
	name := s.actual(item.Name)
	c, replaced := component{name: name.Text}, d.matching(name)
	for _, i := range replaced {
		if c.name, c.role = d.components[i].name, d.components[i].role; c.role == format.Identifier {
			l.fail(item.Name, "%s is an identifier, so it cannot be assigned", name)
		}
		if d.components[i].aliases != nil {
			c.role = format.Measure // only outside a join does a component keep its role
		}
	}
	if slices.ContainsFunc(earlier, func(other component) bool { return name.Is(other.name) }) {
		l.fail(item.Name, "%s is assigned twice", name)
	}
	if role, ok := dictionary.RoleNamed(item.Role); ok {
		c.role = role
	}
	c.value = l.scalar(item.Value, s)
	return c, replaced
}

func (l *lowering) calc(d *dataset, clause *syntax.Clause, s *scope) *dataset {
	s.analytic = true
	result := d.having(d.components)
	var made components
	var namesakes []int
	for _, item := range clause.Items {
		c, replaced := l.assigned(d, item, made, s)
		if c.role == format.Identifier {
			c.value = s.frame.Let(c.name, l.guard(item.Value, c.value, fn.IsNull(c.value), "the identifier "+c.name+" cannot be null"))
		}
		if made = append(made, c); replaced == nil {
			result.components = append(result.components, c)
		} else {
			result.components[replaced[0]], namesakes = c, append(namesakes, replaced[1:]...)
		}
	}
	result.rel, result.components = s.frame.Rel, result.components.without(namesakes...)
	return result
}

func (l *lowering) project(d *dataset, c *syntax.Clause, s *scope) *dataset {
	listed := l.findAll(d, itemNames(c), s, format.Measure, format.Attribute, format.ViralAttribute)
	if c.Keyword == "drop" {
		return d.having(d.components.without(listed...))
	}
	result := d.having(d.identifiers())
	for _, i := range listed {
		result.components = append(result.components, d.components[i])
	}
	return result
}

func (l *lowering) rename(d *dataset, c *syntax.Clause, s *scope) *dataset {
	result := d.having(d.components)
	positions := l.findAll(d, itemNames(c), s)
	for i, item := range c.Items {
		renamed := &result.components[positions[i]]
		renamed.name, renamed.aliases = s.actual(item.Value.(*syntax.Name)).Text, nil
	}
	for i, item := range c.Items {
		to := s.actual(item.Value.(*syntax.Name))
		if slices.ContainsFunc(result.components.without(positions[i]), func(other component) bool { return to.Is(other.name) }) {
			l.fail(item.Value, "the result already has a component %s", to)
		}
	}
	return result
}

func (l *lowering) subspace(d *dataset, c *syntax.Clause, s *scope) *dataset {
	positions := l.findAll(d, itemNames(c), s, format.Identifier)
	tests := make([]fn.Expr, len(positions))
	for i, item := range c.Items {
		id := d.components[positions[i]]
		x := l.coerce(item.Value, l.scalar(item.Value, &scope{bound: s.bound}), id.kind(), "sub")
		allowed := fn.And(fn.IsNotNull(x), l.inDomain(x, id.domain))
		tests[i] = fn.Eq(id.value, l.guard(item.Value, x, fn.Not(allowed), id.name+" cannot have the value ", fn.Coalesce(fn.Text(x), fn.Str("null"))))
	}
	return d.where(fn.And(tests...)).having(d.components.without(positions...))
}

// maxPivoted is the most measures that a pivot may make.
const maxPivoted = 10_000

func (l *lowering) pivot(d *dataset, c *syntax.Clause, s *scope) *dataset {
	at := l.find(d, c.Items[0].Name, s, format.Identifier)
	id, source := d.components[at], d.components[l.find(d, c.Items[1].Name, s, format.Measure)]
	others := d.having(d.components.without(at))
	g := newGrouping(others, others.identifiers())
	result := g.dataset(l.reduceViral(c, d.viral(), g.reducer()))

	values := program.NewAggregate(d.rel, program.Define(id.name, id.value))
	rows, _ := l.Fetch(values, values.Keys[0].Column)
	if len(rows) == 0 {
		l.current.pivoted = new(source.value.Type().Plain())
		return result.where(fn.False)
	}
	if len(rows) > maxPivoted {
		l.fail(c, "%s has %d values, and a pivot can make at most %d measures", id.name, len(rows), maxPivoted)
	}
	slices.SortFunc(rows, func(a, b []format.Value) int { return compareValues(a[0], b[0]) })
	for _, row := range rows {
		cell := fn.If(fn.Eq(id.value, fn.Constant(id.kind(), row[0])), source.value, fn.Null)
		name := format.Text(row[0])
		result.components = append(result.components, measure(name, g.Reduce(name, fn.AnyOf(cell))))
	}
	return l.distinct(c, result)
}

func (l *lowering) unpivot(d *dataset, c *syntax.Clause, s *scope) *dataset {
	measures := l.someMeasures(c, d, "unpivot")
	if len(measures) == 0 {
		measures = components{measure("", fn.NullOf(*l.current.pivoted))}
	}
	present := make([]fn.Expr, len(measures))
	names, values := make([]fn.When, len(measures)), make([]fn.When, len(measures))
	for i, m := range measures {
		if _, ok := format.CommonKind(measures[0].kind(), m.kind()); !ok {
			l.fail(c, "unpivot needs measures of one type, but %s is %s and %s is %s", measures[0].name, measures[0].kind(), m.name, m.kind())
		}
		present[i] = fn.If(fn.IsNotNull(m.value), fn.Int(i), fn.Constant(integer, nil))
		names[i], values[i] = fn.When{Test: fn.Int(i), Then: fn.Str(m.name)}, fn.When{Test: fn.Int(i), Then: m.value}
	}
	rows := program.NewExpand(d.rel, "measure", present)
	return l.distinct(c, d.on(rows).having(d.identifiers(), components{
		{name: s.actual(c.Items[0].Name).Text, role: format.Identifier, value: fn.Switch(rows.Column, fn.Null, names...)},
		measure(s.actual(c.Items[1].Name).Text, fn.Switch(rows.Column, fn.Null, values...)),
	}, d.viral()))
}
