package vtl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A dataset is components over the rows of a relation. It does not change once it is made.
type dataset struct {
	// name is that of the result or input, also after clauses. Other expressions have none.
	name       string
	rel        program.Rel
	components components
	// row is each data point's position in its input, or nil.
	row fn.Expr
}

// A component is one column of a dataset.
type component struct {
	name   string
	role   format.Role
	value  fn.Expr
	domain *dictionary.Domain
	// aliases are those of the operands that it comes from, inside a join.
	aliases []string
}

type components []component

func (c component) kind() format.Kind { return c.value.Type().Kind }

// holding returns c with another value.
func (c component) holding(value fn.Expr) component {
	c.value = value
	return c
}

func measure(name string, value fn.Expr) component { return component{name: name, value: value} }

// defaultNames has the name of the measure that an operator makes when it changes a type.
var defaultNames = map[format.Kind]string{
	format.String: "string_var", format.Number: "num_var", format.Integer: "int_var", format.Boolean: "bool_var",
	format.Date: "date_var", format.Period: "time_period_var", format.Interval: "time_var", format.Duration: "duration_var",
	format.Null: "null_var",
}

func defaultMeasure(value fn.Expr) component { return measure(defaultNames[value.Type().Kind], value) }

func (cs components) with(roles ...format.Role) components {
	var found components
	for _, c := range cs {
		if slices.Contains(roles, c.role) {
			found = append(found, c)
		}
	}
	return found
}

func (cs components) values() []fn.Expr {
	values := make([]fn.Expr, len(cs))
	for i, c := range cs {
		values[i] = c.value
	}
	return values
}

func (cs components) names() []string {
	names := make([]string, len(cs))
	for i, c := range cs {
		names[i] = c.name
	}
	return names
}

func (cs components) String() string { return cmp.Or(strings.Join(cs.names(), ", "), "none") }

// index returns the position of the namesake of another dataset's component, or -1.
func (cs components) index(name string) int {
	if i := slices.IndexFunc(cs, func(c component) bool { return c.name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(cs, func(c component) bool { return strings.EqualFold(c.name, name) })
}

// named returns a component that is known to be there.
func (cs components) named(name string) component { return cs[cs.index(name)] }

func (cs components) has(name string) bool { return cs.index(name) >= 0 }

// covers reports whether cs has a namesake of each of others.
func (cs components) covers(others components) bool {
	return !slices.ContainsFunc(others, func(c component) bool { return !cs.has(c.name) })
}

func (cs components) matches(others components) bool {
	return len(cs) == len(others) && cs.covers(others)
}

// without returns cs less the components at some positions.
func (cs components) without(positions ...int) components {
	var rest components
	for i, c := range cs {
		if !slices.Contains(positions, i) {
			rest = append(rest, c)
		}
	}
	return rest
}

// over returns cs with each value replaced by the column that is defined for it.
func (cs components) over(defs []program.Def) components {
	moved := make(components, len(cs))
	for i, c := range cs {
		moved[i] = c.holding(defs[i].Column)
	}
	return moved
}

func (cs components) defs() []program.Def {
	defs := make([]program.Def, len(cs))
	for i, c := range cs {
		defs[i] = program.Define(c.name, c.value)
	}
	return defs
}

// listing returns the components as a finding shows them.
func (cs components) listing() fn.Expr {
	labelled := make([]fn.Labelled, len(cs))
	for i, c := range cs {
		labelled[i] = fn.Labelled{Label: c.name, Value: c.value}
	}
	return fn.Listing(labelled...)
}

func (d *dataset) identifiers() components { return d.components.with(format.Identifier) }
func (d *dataset) measures() components    { return d.components.with(format.Measure) }
func (d *dataset) viral() components       { return d.components.with(format.ViralAttribute) }

func (d *dataset) String() string { return cmp.Or(d.name, "the dataset") }

// having returns a dataset of the same rows with other components.
func (d *dataset) having(parts ...components) *dataset {
	return &dataset{rel: d.rel, row: d.row, components: slices.Concat(parts...)}
}

// on returns d over a relation that has the columns of its own.
func (d *dataset) on(rel program.Rel) *dataset {
	moved := *d
	moved.rel = rel
	return &moved
}

func (d *dataset) called(name string) *dataset {
	renamed := *d
	renamed.name = name
	return &renamed
}

func (d *dataset) where(test fn.Expr) *dataset { return d.on(program.NewFilter(d.rel, test)) }

// settled returns d with a name, and with a column for each component that is computed.
func (d *dataset) settled(name string) *dataset {
	result := d.having(d.components)
	var defs []program.Def
	for i, c := range d.components {
		switch c.value.(type) {
		case *fn.Literal, *program.Column:
		default:
			defs = append(defs, program.Define(c.name, c.value))
			result.components[i].value = defs[len(defs)-1].Column
		}
	}
	result.name, result.rel = name, program.NewExtend(d.rel, defs...)
	return result
}

// fresh returns d with columns of its own, to be joined to a relation that may share its source.
func (d *dataset) fresh() *dataset {
	defs := d.components.defs()
	return &dataset{name: d.name, rel: program.NewProject(d.rel, defs...), components: d.components.over(defs)}
}

// shared returns d as the plan knows datasets, in the order of its identifiers.
func (d *dataset) shared() *program.Dataset {
	out := &program.Dataset{Name: d.name, Frame: program.Frame{Rel: d.rel}, Row: fn.NullOf(program.RowType)}
	for i, c := range d.components {
		field := program.NewField(c.name, c.value)
		if field.Role = c.role; c.role == format.Identifier {
			out.Keys = append(out.Keys, i)
		}
		out.Fields = append(out.Fields, field)
	}
	out.Order = program.Ascending(out.Values(out.Keys)...)
	return out
}

// union returns the rows of all the parts, which have the first one's components in any order.
func union(parts ...*dataset) *dataset {
	if len(parts) == 1 {
		return parts[0]
	}
	result := &dataset{}
	columns := make([]*program.Column, len(parts[0].components))
	for i, c := range parts[0].components {
		columns[i] = program.NewColumn(c.name, format.Type{})
		result.components = append(result.components, c.holding(columns[i]))
	}
	inputs, rows := make([]program.Rel, len(parts)), make([][]fn.Expr, len(parts))
	for i, part := range parts {
		inputs[i] = part.rel
		for j, c := range result.components {
			if part.components[j].name != c.name {
				j = part.components.index(c.name)
			}
			rows[i] = append(rows[i], part.components[j].value)
		}
	}
	result.rel = program.NewUnion(columns, inputs, rows)
	return result
}

// matching returns the positions of the components that a name may stand for.
func (d *dataset) matching(name *syntax.Name) (positions []int) {
	exact := false
	for i, c := range d.components {
		switch {
		case !name.Is(c.name) || exact && c.name != name.Text:
		case name.Of != nil && !slices.ContainsFunc(c.aliases, name.Of.Is) && !name.Of.Is(d.name):
		case !exact && c.name == name.Text:
			positions, exact = []int{i}, true
		default:
			positions = append(positions, i)
		}
	}
	return positions
}

// position returns where the named component is in d, or -1.
func (l *lowering) position(d *dataset, name *syntax.Name, s *scope) int {
	name = s.actual(name)
	positions := d.matching(name)
	if len(positions) == 0 {
		return -1
	}
	if first := d.components[positions[0]]; len(positions) > 1 && first.aliases != nil {
		l.fail(name, "%s is in several operands; say which, as in %s#%s", name, first.aliases[0], first.name)
	} else if len(positions) > 1 {
		l.fail(name, "%s has several components %s that differ in letter case; spell one exactly", d, name)
	}
	return positions[0]
}

// find is position for a component that must be there with one of the roles, if any are given.
func (l *lowering) find(d *dataset, name *syntax.Name, s *scope, roles ...format.Role) int {
	i := l.position(d, name, s)
	if i < 0 {
		l.noComponent(d, s.actual(name))
	}
	if c := d.components[i]; roles != nil && !slices.Contains(roles, c.role) {
		l.fail(name, "%s is %s, and here it must be %s", c.name, roleNouns[c.role], roleNouns[roles[0]])
	}
	return i
}

// findAll is find for names of which no two may be the same.
func (l *lowering) findAll(d *dataset, names []*syntax.Name, s *scope, roles ...format.Role) []int {
	var positions []int
	for _, name := range names {
		i := l.find(d, name, s, roles...)
		if slices.Contains(positions, i) {
			l.fail(name, "%s is listed twice", name)
		}
		positions = append(positions, i)
	}
	return positions
}

// expecting returns d with those of the names that it lacks, as measures that a pivot may yet make.
func (l *lowering) expecting(d *dataset, s *scope, names ...*syntax.Name) *dataset {
	for _, name := range names {
		if t := l.current.pivoted; t != nil && l.position(d, name, s) < 0 {
			d = d.on(d.rel)
			d.components = append(slices.Clip(d.components), measure(s.actual(name).Text, fn.NullOf(*t)))
		}
	}
	return d
}

func (l *lowering) noComponent(d *dataset, name *syntax.Name) {
	l.failShape(name, "%s has no component %s%s", d, name, program.DidYouMean(name.Text, slices.Values(d.components.names())))
}

var roleNouns = map[format.Role]string{
	format.Identifier: "an identifier", format.Measure: "a measure", format.Attribute: "an attribute", format.ViralAttribute: "a viral attribute",
}

// onlyMeasure returns the measure of a dataset that must have exactly one.
func (l *lowering) onlyMeasure(at syntax.Expr, d *dataset, operator string) component {
	measures := d.measures()
	if len(measures) != 1 {
		l.failShape(at, "%s needs a dataset with exactly one measure, and %s has %s", operator, d, measures)
	}
	return measures[0]
}

// someMeasures returns the measures of a dataset that must have some.
func (l *lowering) someMeasures(at syntax.Expr, d *dataset, operator string) components {
	measures := d.measures()
	if len(measures) == 0 && l.current.pivoted == nil {
		l.fail(at, "%s needs a dataset with a measure, and %s has none", operator, d)
	}
	return measures
}

// distinct returns d, in which no two components may have the same name.
func (l *lowering) distinct(at syntax.Expr, d *dataset) *dataset {
	seen := make(map[string]bool, len(d.components))
	for _, c := range d.components {
		if seen[c.name] {
			l.fail(at, "the result would have two components named %s; rename or drop one", c.name)
		}
		seen[c.name] = true
	}
	return d
}
