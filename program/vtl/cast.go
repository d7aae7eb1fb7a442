package vtl

import (
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/functions/vtlops/mask"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

func (l *lowering) cast(e *syntax.Cast, s *scope) value {
	kind, domain := l.kindOf(e.To)
	return l.apply(e, "cast", operator{of(anything), 1, oneMeasure, func(c *invocation) fn.Expr {
		x := l.explicit(c, c.args[0], kind, e.Mask)
		if domain == nil {
			return x
		}
		return c.unless(fn.Not(l.inDomain(x, domain)), x, domain.Name+" does not have the value ", x)
	}}, []syntax.Expr{e.Value}, s)
}

// castTo is a cast with no mask that the script does not spell out.
func (l *lowering) castTo(at syntax.Expr, x fn.Expr, to format.Kind) fn.Expr {
	c := &invocation{lowering: l, at: at, observe: fn.NoData}
	x = l.explicit(c, l.defuse(x, &c.hazards), to, nil)
	return l.arm(x, c.hazards)
}

// explicit returns x as another kind, by the manual's table of conversions.
func (l *lowering) explicit(c *invocation, x fn.Expr, to format.Kind, pattern *syntax.Literal) fn.Expr {
	from := x.Type().Kind
	if from == format.Null {
		return fn.Constant(to, nil)
	}
	// A conversion gives null for a value that it cannot convert.
	whole := func(converted fn.Expr, reason ...fn.Expr) fn.Expr {
		details := append([]fn.Expr{x, fn.Str(`"`)}, reason...)
		return c.unless(fn.And(fn.IsNull(converted), fn.IsNotNull(x)), converted, "cannot cast to "+to.String()+`: "`, details...)
	}
	m := l.mask(pattern, from, to)
	switch {
	case to == from || to == anything:
		return x
	case to == text && m == nil:
		return vtlops.Write(x, nil)
	case to == text:
		return whole(vtlops.Write(x, m))
	case from == text && to == boolean:
		return fn.Eq(vtlops.BuiltIn("lower")(fn.Trim(x)), fn.Str("true"))
	case from == text:
		return whole(vtlops.Read(x, to, m, c.observe), pitfalls(x, to)...)
	case from == integer && to == number:
		return vtlops.AsNumber(x)
	case from.Numeric() && to == boolean:
		return fn.Compare(x, fn.NotEqual, fn.Int(0))
	case from == boolean && to.Numeric():
		return asKind(fn.Case(fn.Null, fn.When{Test: x, Then: fn.Int(1)}, fn.When{Test: fn.Not(x), Then: fn.Int(0)}), to)
	case isTime(from) && to == format.Interval:
		return vtlops.AsInterval(x)
	case isTime(from) && to == format.Period:
		return whole(vtlops.AsPeriod(x))
	case isTime(from) && to == format.Date:
		return whole(fn.If(fn.Eq(vtlops.FirstDay(x), vtlops.LastDay(x)), vtlops.FirstDay(x), fn.Null))
	case from == number && to == integer:
		l.fail(c.at, "a Number cannot be cast to Integer; use round, trunc, floor or ceil")
	}
	l.fail(c.at, "%s cannot be cast to %s", from, to)
	return nil
}

// pitfalls returns the ends of a message on a text that is not of a kind.
func pitfalls(text fn.Expr, kind format.Kind) (reasons []fn.Expr) {
	if constant, ok := fn.ValueOf[string](text); ok {
		return []fn.Expr{fn.Str(kind.Because(constant))}
	}
	for _, p := range kind.Pitfalls() {
		reasons = append(reasons, fn.If(fn.Matches(text, p.Pattern), fn.Str(": "+p.Reason), fn.Str("")))
	}
	return reasons
}

// mask returns the mask of a cast, or nil if it has none.
func (l *lowering) mask(pattern *syntax.Literal, from, to format.Kind) *mask.Mask {
	if pattern == nil {
		return nil
	}
	if (from == text) == (to == text) {
		l.fail(pattern, "only a cast between a String and another type takes a mask")
	}
	if from == text {
		from = to
	}
	m, err := mask.New(from, pattern.Value.(string))
	if err != nil {
		l.fail(pattern, "%v", err)
	}
	return m
}
