package vtl

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// An operator is defined on scalars. On components and datasets it has the manual's typical behaviour.
type operator struct {
	// kinds has the kind of each parameter. Null takes any.
	kinds []format.Kind
	// datasets is how many of the first operands may be datasets.
	datasets int
	measures measureRule
	build    func(c *invocation) fn.Expr
}

// A measureRule says which measures an operator takes, and what it calls those that it makes.
type measureRule uint8

const (
	everyMeasure   measureRule = iota
	oneMeasure                 // under its name, unless its type changes
	timeMeasures               // every measure, with all the attributes
	renamedMeasure             // one, under the default name of its new type
)

// An invocation is an operator with scalar arguments, of which those omitted are nil.
type invocation struct {
	*lowering
	at   syntax.Expr
	name string
	args []fn.Expr
	// observe sees the rows that the arguments are computed for.
	observe fn.Observer
	hazards hazards
}

// or returns an argument, or its default.
func (c *invocation) or(i int, omitted fn.Expr) fn.Expr {
	if i >= len(c.args) || c.args[i] == nil {
		return omitted
	}
	return c.args[i]
}

// needs returns where an argument counts, given those before it.
func (c *invocation) needs(i int) fn.Expr {
	switch {
	case i == 1 && c.name == "and":
		return fn.Not(fn.IsTrue(fn.Not(c.args[0])))
	case i == 1 && c.name == "or":
		return fn.Not(fn.IsTrue(c.args[0]))
	case i == 1 && c.name == "nvl":
		return fn.IsNull(c.args[0])
	}
	return fn.True
}

// unless returns x, and has the invocation end the run where bad is true.
func (c *invocation) unless(bad, x fn.Expr, message string, details ...fn.Expr) fn.Expr {
	c.warn(&c.hazards, c.at, bad, message, details...)
	return x
}

// apply lowers an operator at whichever level its operands have.
func (l *lowering) apply(e syntax.Expr, name string, op operator, operands []syntax.Expr, s *scope) value {
	name = strings.TrimPrefix(name, "unary ")
	values := make([]value, len(operands))
	for i, operand := range operands {
		if operand == nil {
			continue
		}
		if values[i] = l.eval(operand, s); isDataset(values[i]) && i >= op.datasets {
			l.fail(operand, "%s cannot take a dataset here", name)
		}
	}
	invoke := func(frame *program.Frame, pick func(i int) (x fn.Expr, of string)) fn.Expr {
		c := &invocation{lowering: l, at: e, name: name, args: make([]fn.Expr, len(operands)), observe: l.observer(frame)}
		for i, operand := range operands {
			if operand != nil {
				x, of := pick(i)
				c.args[i] = l.once(frame, l.convert(operand, l.defuseWhere(x, c.needs(i), &c.hazards), op.kinds[i], name+of))
			}
		}
		x := op.build(c)
		return l.arm(x, c.hazards)
	}
	if !slices.ContainsFunc(values, isDataset) {
		return invoke(s.frame, func(i int) (fn.Expr, string) { return values[i].(fn.Expr), "" })
	}

	result, measures := l.pair(e, name, op, operands, l.withOneName(operands, values))
	frame := &program.Frame{Rel: result.rel}
	made := result.measures()
	for m, c := range made {
		x := invoke(frame, func(i int) (fn.Expr, string) {
			if measures[i] == nil {
				return values[i].(fn.Expr), ""
			}
			return measures[i].named(c.name).value, " on " + c.name
		})
		from, to := c.kind(), x.Type().Kind
		changed := from != to && (op.measures == oneMeasure || len(made) == 1 && from == format.Boolean)
		if made[m] = measure(c.name, x); op.measures == renamedMeasure || changed && from != format.Null {
			made[m] = defaultMeasure(x)
		}
	}
	attributes := result.viral()
	if op.measures == timeMeasures {
		attributes = result.components.with(format.Attribute, format.ViralAttribute)
	}
	return l.distinct(e, result.on(frame.Rel).having(result.identifiers(), made, attributes))
}

// observer returns the observer of a frame, or of the one row of scalars.
func (l *lowering) observer(frame *program.Frame) fn.Observer {
	if frame == nil {
		return func(aggregates ...fn.Expr) []format.Value {
			return l.Observer(&program.Frame{Rel: program.OneRow()})(aggregates...)
		}
	}
	return l.Observer(frame)
}

// once makes a column of an operand that may stop the run even when defused, as
// a call of Go may, unless it is in a branch that may not be taken.
func (l *lowering) once(frame *program.Frame, x fn.Expr) fn.Expr {
	switch {
	case !fn.MayStop(x) || l.current.branches > 0:
		return x
	case frame == nil:
		return l.settle(x)
	}
	return frame.Let("operand", x)
}

// pair joins the one or two operands that are datasets. It returns their
// identifiers, the first one's measures and the viral attributes, and each operand's measures.
func (l *lowering) pair(e syntax.Expr, name string, op operator, operands []syntax.Expr, values []value) (*dataset, []components) {
	var result *dataset
	measures := make([]components, len(values))
	for i, v := range values {
		d, ok := v.(*dataset)
		if !ok {
			continue
		}
		if op.measures == oneMeasure || op.measures == renamedMeasure {
			l.onlyMeasure(operands[i], d, name)
		}
		if measures[i] = l.someMeasures(operands[i], d, name); result == nil {
			result = d
			continue
		}
		left, right := result.identifiers(), d.identifiers()
		switch {
		case !result.measures().matches(measures[i]):
			l.failShape(e, "%s needs datasets with the same measures, not %s and %s", name, result.measures(), measures[i])
		case name == "nvl":
			l.sameIdentifiers(e, name, result, d)
			l.sameComponents(e, name, result, d)
		case !left.covers(right) && !right.covers(left):
			l.fail(e, "%s needs one dataset to have all the identifiers of the other, but they have %s and %s", name, left, right)
		}
		if result, d = l.align(e, program.Inner, result, d); len(right) > len(left) {
			left = d.identifiers()
		}
		measures[i] = d.measures()
		result = result.having(left, result.measures(), l.combineViral(e, result.viral(), d.viral()))
	}
	return result, measures
}

func (l *lowering) sameIdentifiers(at syntax.Expr, operator string, a, b *dataset) {
	if !a.identifiers().matches(b.identifiers()) {
		l.fail(at, "%s needs datasets with the same identifiers, not %s and %s", operator, a.identifiers(), b.identifiers())
	}
}

// sameComponents holds two datasets to the same names in the same roles, whatever their types.
func (l *lowering) sameComponents(at syntax.Expr, operator string, a, b *dataset) {
	if !a.components.matches(b.components) {
		l.failShape(at, "%s needs datasets with the same components, not %s and %s", operator, a.components, b.components)
	}
	for _, c := range a.components {
		if other := b.components.named(c.name); c.role != other.role {
			l.fail(at, "%s is %s in one operand and %s in another", c.name, roleNouns[c.role], roleNouns[other.role])
		}
	}
}

// align returns two datasets over one relation: the pairs of their data points that agree on the common identifiers.
func (l *lowering) align(at syntax.Expr, kind program.JoinKind, left, right *dataset) (_, _ *dataset) {
	ids := left.identifiers()
	same := ids.matches(right.identifiers()) &&
		!slices.ContainsFunc(right.identifiers(), func(c component) bool { return c.value != ids.named(c.name).value })
	switch {
	case same && extends(left.rel, right.rel):
		return left, right.on(left.rel)
	case same && extends(right.rel, left.rel):
		return left.on(right.rel), right
	}
	right = right.fresh()
	rel := program.NewJoin(kind, left.rel, right.rel, l.agree(at, ids, right.identifiers()))
	return left.on(rel), right.on(rel)
}

// extends reports whether rel is base with more columns. It looks only so far, to keep long chains linear.
func extends(rel, base program.Rel) bool {
	const furthest = 4096
	for range furthest {
		if rel == base {
			return true
		}
		switch node := rel.(type) {
		case *program.Extend:
			rel = node.Input
		case *program.Window:
			rel = node.Input
		default:
			return false
		}
	}
	return false
}

// agree returns the condition that the components which two lists have in common are equal.
func (l *lowering) agree(at syntax.Expr, left, right components) fn.Expr {
	var tests []fn.Expr
	for _, c := range right {
		if i := left.index(c.name); i >= 0 {
			l.sameKind(at, left[i], c)
			tests = append(tests, fn.Eq(left[i].value, c.value))
		}
	}
	return fn.And(tests...)
}

// sameKind holds two namesakes to one type, or to two types of number.
func (l *lowering) sameKind(at syntax.Expr, a, b component) {
	if _, ok := format.CommonKind(a.kind(), b.kind()); !ok {
		l.fail(at, "%s is %s in one operand and %s in another", a.name, a.kind(), b.kind())
	}
}
