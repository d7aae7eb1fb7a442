package query

import (
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program/scan"
)

func (l *lowering) value(e sqlparser.Expr, s *scope) fn.Expr {
	if s.groups != nil && s.groups.computed {
		if key := s.groups.keys[l.signature(e, s)]; key != nil {
			return key
		}
	}
	switch e := e.(type) {
	case *sqlparser.ColName:
		return l.nameValue(e, s)
	case *sqlparser.ParenExpr:
		return l.value(e.Expr, s)
	case *sqlparser.AndExpr:
		return fn.And(l.condition(e.Left, s), l.condition(e.Right, s))
	case *sqlparser.OrExpr:
		return fn.Or(l.condition(e.Left, s), l.condition(e.Right, s))
	case *sqlparser.NotExpr:
		return fn.Not(l.condition(e.Expr, s))
	case *sqlparser.IsExpr:
		return negatedIf(e.Operator, l.is(e, s))
	case *sqlparser.ComparisonExpr:
		return negatedIf(e.Operator, l.comparison(e, s))
	case *sqlparser.RangeCond:
		xs := l.alikeValues(s, e.Left, e.From, e.To)
		return negatedIf(e.Operator, fn.And(fn.Compare(xs[0], fn.GreaterOrEqual, xs[1]), fn.Compare(xs[0], fn.LessOrEqual, xs[2])))
	case *sqlparser.UnaryExpr:
		x := l.operand(e.Expr, s, format.Number, e.Operator)
		if e.Operator == sqlparser.UMinusStr {
			return fn.Neg(x)
		}
		return x
	case *sqlparser.BinaryExpr:
		return l.binary(e, s)
	case *sqlparser.CaseExpr:
		return l.choice(e, s)
	case *sqlparser.FuncExpr:
		return l.Supported(l.span(e), l.call(e, s))
	case *sqlparser.ExistsExpr:
		return l.exists(e.Subquery, s)
	case *sqlparser.Subquery:
		return l.scalar(e, s)
	}
	return l.errorf(l.span(e), "one value is needed here, not a list")
}

func negatedIf(operator string, test fn.Expr) fn.Expr {
	if strings.Contains(operator, "not ") {
		return fn.Not(test)
	}
	return test
}

func (l *lowering) constant(token scan.Token) fn.Expr {
	switch {
	case token.Kind == scan.String:
		return fn.Str(token.Text)
	case token.Is("NULL"):
		return fn.Null
	case token.Kind == scan.Word:
		return fn.Bool(token.Is("TRUE"))
	}
	kind := format.Integer
	if strings.ContainsAny(token.Text, ".eE") {
		kind = format.Number
	}
	value, err := format.Parse(kind, token.Text)
	if err != nil {
		return l.errorf(token.Span, "this number is out of range")
	}
	return fn.Constant(kind, value)
}

// expect returns x, the value of e, if it is of the kind that user needs.
func (l *lowering) expect(e sqlparser.Expr, x fn.Expr, kind format.Kind, user string) fn.Expr {
	if _, ok := format.CommonKind(kind, x.Type().Kind); !ok {
		return l.errorf(l.span(e), "%s needs %s here, not %s", user, kind.Noun(), x.Type().Kind.Noun())
	}
	return x
}

// convert reads x, the value of e, as a date or period if it is a string constant and the kind is one of those.
func (l *lowering) convert(e sqlparser.Expr, x fn.Expr, kind format.Kind) fn.Expr {
	x, err := fn.Convert(x, kind)
	if err != nil {
		return l.errorf(l.span(e), "%v", err)
	}
	return x
}

func (l *lowering) operand(e sqlparser.Expr, s *scope, kind format.Kind, user string) fn.Expr {
	return l.expect(e, l.value(e, s), kind, user)
}

func (l *lowering) condition(e sqlparser.Expr, s *scope) fn.Expr {
	return l.operand(e, s, format.Boolean, "a condition")
}

// alike returns xs, the values of es, if they have a kind in common.
func (l *lowering) alike(es []sqlparser.Expr, xs []fn.Expr) []fn.Expr {
	var kind format.Kind
	time := fn.TimeKind(xs...)
	for i := range xs {
		xs[i] = l.convert(es[i], xs[i], time)
	}
	for i, x := range xs {
		if common, ok := format.CommonKind(kind, x.Type().Kind); ok {
			kind = common
		} else {
			xs[i] = l.errorf(l.span(es[i]), "this is %s, and what it goes with is %s", x.Type().Kind.Noun(), kind.Noun())
		}
	}
	return xs
}

func (l *lowering) values(es []sqlparser.Expr, s *scope) []fn.Expr {
	xs := make([]fn.Expr, len(es))
	for i, e := range es {
		xs[i] = l.value(e, s)
	}
	return xs
}

func (l *lowering) alikeValues(s *scope, es ...sqlparser.Expr) []fn.Expr {
	return l.alike(es, l.values(es, s))
}

func (l *lowering) is(e *sqlparser.IsExpr, s *scope) fn.Expr {
	switch {
	case strings.HasSuffix(e.Operator, "null"):
		return fn.IsNull(l.value(e.Expr, s))
	case strings.HasSuffix(e.Operator, "true"):
		return fn.IsTrue(l.condition(e.Expr, s))
	}
	return fn.IsTrue(fn.Not(l.condition(e.Expr, s)))
}

// comparison returns e without any NOT in its operator.
func (l *lowering) comparison(e *sqlparser.ComparisonExpr, s *scope) fn.Expr {
	operator := strings.TrimPrefix(e.Operator, "not ")
	switch operator {
	case sqlparser.InStr:
		return l.in(e, s)
	case sqlparser.LikeStr:
		return l.like(e, s)
	}
	xs := l.alikeValues(s, e.Left, e.Right)
	switch operator {
	case sqlparser.RegexpStr: // which stands for IS NOT DISTINCT FROM
		return fn.Same(xs[0], xs[1])
	case sqlparser.NotEqualStr:
		return fn.Compare(xs[0], fn.NotEqual, xs[1])
	}
	return fn.Compare(xs[0], fn.Relation(operator), xs[1])
}

func (l *lowering) in(e *sqlparser.ComparisonExpr, s *scope) fn.Expr {
	if subquery, ok := e.Right.(*sqlparser.Subquery); ok {
		return l.inSubquery(e.Left, subquery, s)
	}
	xs := l.alikeValues(s, append([]sqlparser.Expr{e.Left}, e.Right.(sqlparser.ValTuple)...)...)
	// fn.In ignores a null in the list, which in SQL makes a miss unknown.
	var nulls []fn.Expr
	for _, x := range xs[1:] {
		nulls = append(nulls, fn.IsNull(x))
	}
	return fn.Or(fn.In(xs[0], xs[1:]...), fn.If(fn.Or(nulls...), fn.Null, fn.False))
}

func (l *lowering) like(e *sqlparser.ComparisonExpr, s *scope) fn.Expr {
	args := []fn.Expr{l.operand(e.Left, s, format.String, "LIKE"), l.operand(e.Right, s, format.String, "LIKE")}
	if e.Escape == nil {
		return builtIn("like").Call(args, fn.NoData)
	}
	escape := l.leaf(e.Escape)
	if escape.Kind != scan.String || len(escape.Text) != 1 {
		return l.errorf(l.span(e.Escape), "ESCAPE takes one ASCII character, in quotes")
	}
	return fn.FitsPattern(args[0], args[1], escape.Text, l.span(e.Right).String())
}

var arithmetic = map[string]func(a, b fn.Expr) fn.Expr{"+": fn.Add, "-": fn.Sub, "*": fn.Mul, "/": fn.Div, "%": fn.Mod}

func (l *lowering) binary(e *sqlparser.BinaryExpr, s *scope) fn.Expr {
	a, b := l.value(e.Left, s), l.value(e.Right, s)
	number := func(operand sqlparser.Expr, x fn.Expr) fn.Expr {
		return l.expect(operand, x, format.Number, e.Operator)
	}
	switch isTime := fn.IsTime(a.Type().Kind); {
	case e.Operator == sqlparser.BitOrStr: // which stands for ||
		return fn.Strict(fn.Concat(a, b), a, b)
	case isTime && e.Operator == "+":
		return fn.Shift(a, number(e.Right, b))
	case isTime && e.Operator == "-" && b.Type().Kind.Numeric():
		return fn.Shift(a, fn.Neg(b))
	case isTime && e.Operator == "-":
		ends := l.alike([]sqlparser.Expr{e.Left, e.Right}, []fn.Expr{a, b})
		return fn.Elapsed(a, fn.Cast(ends[1], a.Type().Plain()))
	}
	return arithmetic[e.Operator](number(e.Left, a), number(e.Right, b))
}

func (l *lowering) choice(e *sqlparser.CaseExpr, s *scope) fn.Expr {
	var subject fn.Expr
	if e.Expr != nil {
		subject = l.value(e.Expr, s)
	}
	branches, results := make([]fn.When, len(e.Whens)), make([]sqlparser.Expr, len(e.Whens))
	for i, when := range e.Whens {
		if results[i] = when.Val; subject == nil {
			branches[i].Test = l.condition(when.Cond, s)
			continue
		}
		pair := l.alike([]sqlparser.Expr{e.Expr, when.Cond}, []fn.Expr{subject, l.value(when.Cond, s)})
		branches[i].Test = fn.Eq(pair[0], pair[1])
	}
	if e.Else != nil {
		results = append(results, e.Else)
	}
	values := append(l.alikeValues(s, results...), fn.Null)
	for i := range branches {
		branches[i].Then = values[i]
	}
	return fn.Case(values[len(branches)], branches...)
}
