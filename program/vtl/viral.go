package vtl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// checkCombinations reports a combination of values that a propagation describes twice.
func checkCombinations(v *syntax.Propagation, reporter *program.Reporter) {
	seen := map[string]bool{}
	for _, c := range v.Cases {
		var values []string
		for _, value := range c.Values {
			values = append(values, fmt.Sprint(value.Value == nil, value.Value))
		}
		slices.Sort(values)
		key := fmt.Sprintf("%q", values)
		if seen[key] {
			reporter.Errorf(c.Values[0].At, "%s describes this combination twice", v.Name)
		}
		seen[key] = true
	}
}

// compareValues orders two values of one kind.
func compareValues(a, b format.Value) int {
	if x, ok := a.(decimal.Decimal); ok {
		return x.Cmp(b.(decimal.Decimal))
	}
	return cmp.Compare(format.Text(a), format.Text(b))
}

// propagation returns the rule for a viral attribute: its own, that of its nearest value domain, or nil.
func (l *lowering) propagation(c component) *syntax.Propagation {
	for _, v := range l.propagations {
		if !v.OnDomain && v.Subject.Is(c.name) {
			return v
		}
	}
	for domain := c.domain; domain != nil; domain = domain.Parent {
		for _, v := range l.propagations {
			if v.OnDomain && v.Subject.Is(domain.Name) {
				return v
			}
		}
	}
	return nil
}

// combineViral returns the viral attributes of two aligned datasets.
func (l *lowering) combineViral(at syntax.Expr, left, right components) components {
	for _, c := range right {
		if i := left.index(c.name); i >= 0 {
			left[i].value = l.combine(at, left[i], c)
		} else {
			left = append(left, c)
		}
	}
	return left
}

// combine returns the value of a viral attribute for a pair of data points. With no rule, only an agreed value lasts.
func (l *lowering) combine(at syntax.Expr, a, b component) fn.Expr {
	l.sameKind(at, a, b)
	switch v := l.propagation(a); {
	case v == nil:
		return fn.Case(fn.Null, fn.When{Test: fn.IsNull(a.value), Then: b.value},
			fn.When{Test: fn.Or(fn.IsNull(b.value), fn.Eq(a.value, b.value)), Then: a.value})
	case v.Aggregate != "":
		l.checkAggregable(at, v, a)
		return vtlops.Across(v.Aggregate, a.value, b.value)
	default:
		return l.enumerated(v, a.kind())(a.value, b.value)
	}
}

func (l *lowering) checkAggregable(at syntax.Expr, v *syntax.Propagation, c component) {
	l.convert(at, c.value, aggregateKind(v.Aggregate), "the propagation "+v.Name.Text+" on "+c.name)
}

// enumerated returns the rule of a propagation that lists its cases. Those of two values come first.
func (l *lowering) enumerated(v *syntax.Propagation, kind format.Kind) func(a, b fn.Expr) fn.Expr {
	constant := func(e *syntax.Literal) fn.Expr {
		if e == nil {
			return fn.Constant(kind, nil)
		}
		return l.coerce(e, literal(e), kind, "the propagation "+v.Name.Text)
	}
	return func(a, b fn.Expr) fn.Expr {
		var pairs, singles []fn.When
		for _, c := range v.Cases {
			x, then := constant(c.Values[0]), constant(c.Result)
			if len(c.Values) == 1 {
				singles = append(singles, fn.When{Test: fn.Or(fn.Same(a, x), fn.Same(b, x)), Then: then})
				continue
			}
			y := constant(c.Values[1])
			pairs = append(pairs, fn.When{Test: fn.Or(fn.And(fn.Same(a, x), fn.Same(b, y)), fn.And(fn.Same(a, y), fn.Same(b, x))), Then: then})
		}
		return fn.Case(constant(v.Else), append(pairs, singles...)...)
	}
}

// reduceViral returns the viral attributes of each group or window.
func (l *lowering) reduceViral(at syntax.Expr, viral components, r vtlops.Reducer) components {
	reduced := make(components, len(viral))
	for i, c := range viral {
		switch v := l.propagation(c); {
		case v == nil:
			reduced[i] = c.holding(r.Agreed(c.value))
		case v.Aggregate != "":
			l.checkAggregable(at, v, c)
			reduced[i] = c.holding(r.Aggregate(v.Aggregate, c.value))
		default:
			reduced[i] = c.holding(r.Fold(c.value, l.enumerated(v, c.kind())))
		}
	}
	return reduced
}
