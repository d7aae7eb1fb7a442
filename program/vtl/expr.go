package vtl

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A scope is what names stand for in an expression.
type scope struct {
	// bound has the parameters of an operator, the variables of a ruleset or the aliases of apply.
	// Each is a value, or the *syntax.Name of a component, a set or a ruleset.
	bound namespace[any]

	// data is the dataset whose components are being computed on, or nil.
	data *dataset
	// closed is set if its components can be reached only through bound.
	closed bool
	// frame is the rows of data. Analytic operators add columns to it.
	frame *program.Frame
	// analytic is set where an analytic operator may stand.
	analytic bool
	// groups is set where an aggregate must stand around each component that is not a key.
	groups *grouping
	// used, if set, gathers the bound components that are named.
	used *components
}

// inside returns the scope of the components of d.
func (s *scope) inside(d *dataset) *scope {
	return &scope{bound: s.bound, data: d, frame: &program.Frame{Rel: d.rel}}
}

// actual returns the name that was passed for a parameter, or else name itself.
func (s *scope) actual(name *syntax.Name) *syntax.Name {
	if name.Of != nil {
		plain := *name
		plain.Of = nil
		passed := *s.actual(&plain)
		passed.Of = name.Of
		return &passed
	}
	bound, _ := s.bound.find(name)
	if passed, ok := bound.(*syntax.Name); ok {
		return passed
	}
	return name
}

func (s *scope) notBound(name *syntax.Name) string {
	return fmt.Sprintf("%s is not in the signature%s", name, program.DidYouMean(name.Text, s.bound.names()))
}

func isDataset(v value) bool {
	_, ok := v.(*dataset)
	return ok
}

func (l *lowering) eval(e syntax.Expr, s *scope) value {
	switch e := e.(type) {
	case *syntax.Literal:
		return literal(e)
	case *syntax.Name:
		return l.name(e, s)
	case *syntax.Call:
		return l.call(e, s)
	case *syntax.UserCall:
		return l.userCall(e, s)
	case *syntax.In:
		return l.in(e, s)
	case *syntax.Cast:
		return l.cast(e, s)
	case *syntax.Conditional:
		return l.conditional(e, s)
	case *syntax.Membership:
		return l.membership(e, s)
	case *syntax.Aggregate:
		return l.aggregate(e, s)
	case *syntax.Analytic:
		return l.analytic(e, s)
	case *syntax.Eval:
		return l.routine(e, s)
	case *syntax.Clauses:
		return l.clause(l.dataset(e.Dataset, s, e.Clause.Keyword), e.Clause, s)
	case *syntax.Join:
		return l.join(e, s)
	case *syntax.Check:
		return l.check(e, s)
	case *syntax.RulesetCall:
		return l.rulesetCall(e, s)
	}
	panic(fmt.Sprintf("vtl: %T in a script", e))
}

func literal(e *syntax.Literal) fn.Expr {
	if e == nil || e.Value == nil {
		return fn.Null
	}
	return fn.Constant(e.Kind, e.Value)
}

// dataset evaluates an operand that must be a dataset.
func (l *lowering) dataset(e syntax.Expr, s *scope, operator string) *dataset {
	d, ok := l.eval(e, s).(*dataset)
	if !ok {
		l.fail(e, "%s needs a dataset here", operator)
	}
	return d
}

// scalar evaluates an operand that must be a scalar or a component.
func (l *lowering) scalar(e syntax.Expr, s *scope) fn.Expr {
	x, ok := l.eval(e, s).(fn.Expr)
	if !ok {
		l.fail(e, "a dataset cannot stand here")
	}
	return l.Supported(e.Span(), x)
}

// condition evaluates a test on components.
func (l *lowering) condition(e syntax.Expr, s *scope, operator string) fn.Expr {
	return l.convert(e, l.scalar(e, s), format.Boolean, operator)
}

// constant evaluates a scalar whose value shapes the plan. During analysis it may be no literal yet.
func (l *lowering) constant(e syntax.Expr, s *scope, kind format.Kind, operator string) fn.Expr {
	x := l.settle(l.convert(e, l.scalar(e, &scope{bound: s.bound}), kind, operator))
	if fn.IsNullLiteral(x) && l.HasData() {
		l.fail(e, "%s cannot take null here", operator)
	}
	return x
}

func (l *lowering) name(e *syntax.Name, s *scope) value {
	name := s.actual(e)
	if bound, ok := s.bound.find(e); ok && e.Of == nil && name == e && (s.data == nil || !isDataset(bound) || s.data.matching(e) == nil) {
		c, isComponent := bound.(component)
		if !isComponent {
			return bound
		}
		if s.used != nil && !s.used.has(c.name) {
			*s.used = append(*s.used, c)
		}
		return c.value
	}
	if s.data != nil && !s.closed {
		if i := l.position(s.data, e, s); i >= 0 {
			return l.componentValue(e, i, s)
		}
	}
	var found value
	if name.Of == nil {
		found = l.global(name)
	}
	switch {
	case found != nil && (s.data == nil || !isDataset(found)):
		return found
	case s.data == nil:
		l.unknownName(name)
	case s.closed:
		l.fail(e, "%s", s.notBound(e))
	case l.current.pivoted != nil:
		return fn.NullOf(*l.current.pivoted)
	}
	l.noComponent(s.data, name)
	return nil
}

func (l *lowering) componentValue(e *syntax.Name, i int, s *scope) fn.Expr {
	if s.groups == nil {
		return s.data.components[i].value
	}
	key := slices.Index(s.groups.positions, i)
	if key < 0 {
		l.fail(e, "%s has many values in a group, so it needs an aggregate around it, such as max(%[1]s)", e)
	}
	return s.groups.keys[key].value
}

func (l *lowering) call(e *syntax.Call, s *scope) value {
	switch e.Operator {
	case "union", "intersect", "setdiff", "symdiff":
		return l.set(e, s)
	case "exists_in":
		return l.existsIn(e, s)
	case "fill_time_series", "flow_to_stock", "stock_to_flow", "timeshift":
		return l.series(e, s)
	case "period_indicator":
		return l.periodIndicator(e, s)
	case "time_agg":
		return l.timeAgg(e, s)
	}
	return l.apply(e, e.Operator, operators[e.Operator], e.Args, s)
}
