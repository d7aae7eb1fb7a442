package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

func isTime(kind format.Kind) bool {
	return kind == format.Date || kind == format.Period || kind == format.Interval
}

// implicit returns x as a kind that it is, or is cast to without being told. An Integer stays one as a Number.
func implicit(x fn.Expr, to format.Kind) (fn.Expr, bool) {
	switch from := x.Type().Kind; {
	case to == anything, from == to, from == integer && to == number, to == anyTime && isTime(from):
		return x, true
	case from == format.Null && to == anyTime:
		return fn.Constant(format.Date, nil), true
	case from == format.Null && to == number:
		return fn.Constant(integer, nil), true
	case from == format.Null:
		return fn.Constant(to, nil), true
	case from == boolean && to == text:
		return fn.Text(x), true
	case isTime(from) && to == format.Interval:
		return vtlops.AsInterval(x), true
	case to == duration:
		// The manuals write a period indicator as a plain string.
		if s, ok := fn.ValueOf[string](x); ok && from == text {
			d, err := format.Parse(duration, s)
			return fn.Constant(duration, d), err == nil
		}
	}
	return x, false
}

// convert is implicit for an operand that must have the kind.
func (l *lowering) convert(at syntax.Expr, x fn.Expr, to format.Kind, operator string) fn.Expr {
	converted, ok := implicit(x, to)
	if !ok {
		if to == anyTime {
			to = format.Interval
		}
		l.fail(at, "%s needs %s here, not %s", operator, to, x.Type().Kind)
	}
	return converted
}

// unify returns xs as the one kind that they can all be cast to implicitly.
func (l *lowering) unify(at syntax.Expr, operator string, xs ...fn.Expr) []fn.Expr {
	kind := format.Null
	for _, x := range xs {
		next := x.Type().Kind
		either := func(k format.Kind) bool { return kind == k || next == k }
		switch common, ok := format.CommonKind(kind, next); {
		case ok:
			kind = common
		case isTime(kind) && isTime(next):
			kind = format.Interval
		case either(text) && either(boolean):
			kind = text
		case either(text) && either(duration):
			kind = duration
		default:
			l.fail(at, "%s needs values of one type, not %s and %s", operator, kind, next)
		}
	}
	unified := make([]fn.Expr, len(xs))
	for i, x := range xs {
		unified[i] = l.convert(at, x, kind, operator)
	}
	return unified
}

// coerce is convert for a constant that stands for a value of an identifier, where a time is written as a string.
func (l *lowering) coerce(at syntax.Expr, x fn.Expr, to format.Kind, operator string) fn.Expr {
	if x.Type().Kind == text && (isTime(to) || to == duration) {
		return l.castTo(at, x, to)
	}
	if to == integer && x.Type().Kind == number && operator == "sub" {
		return x
	}
	return l.convert(at, x, to, operator)
}

func (l *lowering) domain(name *syntax.Name, s *scope) *dictionary.Domain {
	name = s.actual(name)
	domain, ok := l.domains.find(name)
	if !ok {
		l.fail(name, "there is no value domain %s%s", name, program.DidYouMean(name.Text, l.domains.names()))
	}
	return domain
}

// kindOf returns the kind of a scalar type, which is Null for any, and its value domain if it has one.
func (l *lowering) kindOf(t *syntax.Type) (format.Kind, *dictionary.Domain) {
	switch {
	case t == nil:
		return anything, nil
	case t.Domain == nil:
		return dictionary.KindNamed(t.Keyword), nil
	}
	domain := l.domain(t.Domain, &scope{})
	return domain.Kind, domain
}

// inDomain returns whether x, which has the domain's kind, is one of its values.
func (l *lowering) inDomain(x fn.Expr, domain *dictionary.Domain) fn.Expr {
	switch {
	case domain == nil:
		return fn.True
	case domain.Values != nil:
		values := make([]fn.Expr, len(domain.Values))
		for i, v := range domain.Values {
			values[i], _ = implicit(fn.Constant(domain.Kind, v), x.Type().Kind)
		}
		return vtlops.In(x, values...)
	case domain.Condition == "":
		return l.inDomain(x, domain.Parent)
	}
	condition := syntax.ParseCondition(&program.Source{Name: domain.Name, Text: domain.Condition}, l.Reporter)
	if condition == nil {
		panic(abandoned{})
	}
	return fn.And(l.inDomain(x, domain.Parent), l.about("X", x, condition))
}

// about evaluates a condition in which a name stands for x.
func (l *lowering) about(name string, x fn.Expr, condition syntax.Expr) fn.Expr {
	s := &scope{data: &dataset{}, closed: true}
	s.bound.add(name, x)
	l.current.branches++ // there is no frame to add columns to
	defer func() { l.current.branches-- }()
	return l.condition(condition, s, "a type")
}

// within reports whether a component's domain, if it is known, is the named one or a subset of it.
func within(domain *dictionary.Domain, name *syntax.Name) bool {
	for d := domain; d != nil; d = d.Parent {
		if name.Is(d.Name) {
			return true
		}
	}
	return false
}

func (l *lowering) in(e *syntax.In, s *scope) value {
	return l.apply(e, "in", operator{of(anything), 1, renamedMeasure, func(c *invocation) fn.Expr {
		var found fn.Expr
		if e.Set != nil {
			domain := l.domain(e.Set, s)
			x := c.alike(c.args[0], fn.Constant(domain.Kind, nil))[0]
			found = fn.Strict(l.inDomain(x, domain), x)
		} else {
			xs := c.alike(append(c.args, l.items(e.Items, s)...)...)
			found = vtlops.In(xs[0], xs[1:]...)
		}
		if e.Negated {
			return fn.Not(found)
		}
		return found
	}}, []syntax.Expr{e.Value}, s)
}

// items returns the members of a set, which have one type and are all different.
func (l *lowering) items(list []syntax.Expr, s *scope) []fn.Expr {
	var xs []fn.Expr
	kind, seen := format.Null, map[string]bool{}
	for _, item := range list {
		x := l.scalar(item, s)
		common, ok := format.CommonKind(kind, x.Type().Kind)
		if !ok {
			l.fail(item, "a set has values of one type, not %s and %s", kind, x.Type().Kind)
		}
		if constant, ok := x.(*fn.Literal); ok && constant.Value != nil {
			key := format.Text(constant.Value)
			if seen[key] {
				l.fail(item, "%s is in the set twice", item.Span().Text())
			}
			seen[key] = true
		}
		kind, xs = common, append(xs, x)
	}
	return slices.Clip(xs)
}
