package vtl

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// checkOperator finds the mistakes of an operator that show without a call: in its defaults
// and, if it takes only scalars, in its body.
func (l *lowering) checkOperator(o *syntax.Operator) {
	l.current = &outcome{calling: []*syntax.Operator{o}}
	body, onScalars := &scope{}, true
	for _, p := range o.Parameters {
		if p.Default != nil {
			l.conform(p.Default, l.eval(p.Default, &scope{}), p.Type, "the default of "+p.Name.Text)
		}
		if onScalars = onScalars && p.Type.Form == syntax.ScalarForm && p.Type.Keyword != "scalar"; onScalars {
			kind, _ := l.kindOf(p.Type)
			body.bound.add(p.Name.Text, fn.Placeholder(p.Name.Text, format.Field{Kind: kind}.DeclaredType()))
		}
	}
	if onScalars && !o.HasFreeNames {
		l.conformResult(o.Body, o, l.eval(o.Body, body))
	}
}

// conformResult holds the value of an operator's body to its declared type.
func (l *lowering) conformResult(at syntax.Expr, o *syntax.Operator, result value) value {
	if o.Returns == nil {
		return result
	}
	return l.conform(at, result, o.Returns, "the result of "+o.Name.Text)
}

func (l *lowering) userCall(e *syntax.UserCall, s *scope) value {
	o, ok := l.operators.find(e.Name)
	switch {
	case !ok:
		l.fail(e.Name, "there is no operator %s%s", e.Name, program.DidYouMean(e.Name.Text, l.operators.names()))
	case len(e.Args) > len(o.Parameters):
		l.fail(e, "%s has %d parameters, not %d", o.Name, len(o.Parameters), len(e.Args))
	case slices.Contains(l.current.calling, o):
		l.fail(e, "%s calls itself", o.Name)
	}
	if err := l.expansion.Add(o.Body.Span()); err != nil {
		l.fail(e, "%v", err)
	}
	body := *s
	body.bound, body.used = namespace[any]{}, nil
	for i, p := range o.Parameters {
		arg := p.Default
		if i < len(e.Args) && e.Args[i] != nil {
			arg = e.Args[i]
		}
		if arg == nil {
			l.fail(e, "%s needs a value for %s", o.Name, p.Name)
		}
		body.bound.add(p.Name.Text, l.argument(arg, p, o.Name.Text+"'s parameter "+p.Name.Text, s))
	}
	l.checkNamedComponents(o, &body)

	l.current.calling = append(l.current.calling, o)
	result := l.eval(o.Body, &body)
	l.current.calling = l.current.calling[:len(l.current.calling)-1]
	return l.conformResult(e, o, result)
}

// argument returns what a parameter is bound to: a value, or the name of a component, set or ruleset.
func (l *lowering) argument(arg syntax.Expr, p syntax.Parameter, what string, s *scope) any {
	name, isName := arg.(*syntax.Name)
	if isName {
		name = s.actual(name)
	}
	switch t := p.Type; {
	case t.Form == syntax.ScalarForm:
		return l.conform(arg, l.eval(arg, s), t, what)
	case t.Form == syntax.DatasetForm:
		// Inside the operator, the dataset goes by the parameter's name.
		return l.conform(arg, l.eval(arg, s), t, what).(*dataset).called(p.Name.Text)
	case t.Form == syntax.ComponentForm && s.data != nil:
		return l.componentArgument(arg, t, what, s)
	case !isName:
		l.fail(arg, "%s needs the name of a %s", what, t.Keyword)
	case t.Form == syntax.SetForm:
		kind, _ := l.kindOf(t.Element)
		l.convert(arg, fn.Constant(l.domain(name, s).Kind, nil), kind, what)
	case t.Form == syntax.RulesetForm:
		if !isOfType(l.ruleset(name, &scope{}), t) {
			l.fail(arg, "%s needs %s, which %s is not", what, t.At.Text(), name)
		}
	}
	return name
}

// componentArgument binds a parameter inside a clause. A component goes by name, so that the body can aggregate it.
func (l *lowering) componentArgument(arg syntax.Expr, t *syntax.Type, what string, s *scope) any {
	if name, ok := arg.(*syntax.Name); ok && !s.closed {
		bound, _ := s.bound.find(name)
		if _, isValue := bound.(fn.Expr); !isValue {
			if i := l.position(s.data, name, s); i >= 0 {
				if !l.fits(s.data.components[i], t) {
					l.fail(arg, "%s needs %s", what, t.At.Text())
				}
				return s.actual(name)
			}
		}
	}
	return l.conform(arg, l.eval(arg, s), t, what)
}

func isOfType(r *syntax.Ruleset, t *syntax.Type) bool {
	var signature []*syntax.Name
	if r.Subject != nil {
		signature = append(signature, r.Subject)
	}
	for _, v := range r.Variables {
		signature = append(signature, v.Name)
	}
	return t.Keyword == "ruleset" || strings.HasPrefix(sortOf(r), t.Keyword) &&
		(t.Signature == nil || slices.EqualFunc(t.Signature, signature, func(a, b *syntax.Name) bool { return a.Is(b.Text) }))
}

// checkNamedComponents holds the components that are passed by name to their types, in each dataset that is passed too.
func (l *lowering) checkNamedComponents(o *syntax.Operator, body *scope) {
	for _, p := range o.Parameters {
		name := body.actual(p.Name)
		if p.Type.Form != syntax.ComponentForm || name == p.Name {
			continue
		}
		for _, other := range o.Parameters {
			bound, _ := body.bound.find(other.Name)
			d, ok := bound.(*dataset)
			if ok && slices.ContainsFunc(d.matching(name), func(i int) bool { return !l.fits(d.components[i], p.Type) }) {
				l.fail(name, "%s's parameter %s needs %s", o.Name, p.Name, p.Type.At.Text())
			}
		}
	}
}

// sortOf returns the keyword of a ruleset's type.
func sortOf(r *syntax.Ruleset) string {
	sort, on := "datapoint", "_on_variables"
	if r.Subject != nil {
		sort = "hierarchical"
	}
	if r.OnDomains {
		on = "_on_valuedomains"
	}
	return sort + on
}

// conform returns v, which must have the type t.
func (l *lowering) conform(at syntax.Expr, v value, t *syntax.Type, what string) value {
	d, isDataset := v.(*dataset)
	switch {
	case isDataset && t.Form == syntax.DatasetForm:
		l.conformDataset(at, d, t, what)
		return d
	case isDataset:
		l.fail(at, "%s needs %s, not a dataset", what, t.At.Text())
	case t.Form == syntax.ComponentForm && t.Element == nil:
		return v
	case t.Form == syntax.ComponentForm:
		t = t.Element
	case t.Form != syntax.ScalarForm:
		l.fail(at, "%s needs %s, not a scalar", what, t.At.Text())
	}

	kind, domain := l.kindOf(t)
	var found hazards
	x := l.convert(at, l.defuse(v.(fn.Expr), &found), kind, what)
	if kind == number {
		x = vtlops.AsNumber(x)
	}
	allowed := []fn.Expr{l.inDomain(x, domain)}
	if t.NotNull {
		allowed = append(allowed, fn.IsNotNull(x))
	}
	if t.Condition != nil {
		allowed = append(allowed, l.about("value", x, t.Condition))
	}
	if t.Values != nil {
		xs := l.unify(t, what, append([]fn.Expr{x}, l.items(t.Values, &scope{})...)...)
		allowed = append(allowed, vtlops.In(xs[0], xs[1:]...))
	}
	return l.guard(at, l.arm(x, found), fn.Not(fn.And(allowed...)), what+" needs "+t.At.Text()+", not ", fn.Coalesce(fn.Text(x), fn.Str("null")))
}

// fits reports whether a component has the role and the kind that a type asks for.
func (l *lowering) fits(c component, t *syntax.Type) bool {
	role, hasRole := dictionary.RoleNamed(t.Keyword)
	kind, _ := l.kindOf(t.Element)
	_, ok := implicit(c.value, kind)
	return ok && (!hasRole || c.role == role || role == format.Attribute && c.role == format.ViralAttribute)
}

// conformDataset holds d to the named components of a type, and the rest to its counts.
func (l *lowering) conformDataset(at syntax.Expr, d *dataset, t *syntax.Type, what string) {
	var taken []int
	for _, c := range t.Components {
		if c.Name == nil {
			continue
		}
		positions := d.matching(c.Name)
		if positions == nil || !l.fits(d.components[positions[0]], c.Type) {
			l.failShape(at, "%s needs a dataset with %s %s", what, c.Type.At.Text(), c.Name)
		}
		taken = append(taken, positions[0])
	}
	rest := d.components.without(taken...)
	// A count of one is served before those that take all they can.
	for _, count := range []string{"_", "_+", "_*"} {
		for _, c := range t.Components {
			if c.Count != count {
				continue
			}
			fits := func(other component) bool { return l.fits(other, c.Type) }
			switch first := slices.IndexFunc(rest, fits); {
			case first < 0 && count != "_*":
				l.failShape(at, "%s needs a dataset with %s %s", what, c.Type.At.Text(), count)
			case count == "_":
				rest = rest.without(first)
			default:
				rest = slices.DeleteFunc(rest, fits)
			}
		}
	}
	for _, other := range rest {
		counted := func(c syntax.ComponentType) bool {
			role, _ := dictionary.RoleNamed(c.Type.Keyword)
			return c.Name == nil && c.Type.Keyword != "component" && role == other.role
		}
		if slices.ContainsFunc(t.Components, counted) {
			l.failShape(at, "%s needs %s, which leaves no place for %s", what, t.At.Text(), other.name)
		}
	}
}
