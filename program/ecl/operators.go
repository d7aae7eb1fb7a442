package ecl

import (
	"slices"

	"github.com/shopspring/decimal"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
)

func (l *lowering) prefix(e *prefixExpr, in *scope) value {
	switch e.operator {
	case "NOT":
		return boolean(fn.Not(l.condition(e.operand, in)))
	case "SET OF":
		return setType{as[scalarType](l, e.operand, in, "the type of a single value")}
	case "+":
		return l.number(e.operand, in)
	}
	x := l.number(e.operand, in)
	return computed(widest(x.typ), fn.Neg(x.expr), false)
}

// widest returns the type in which values of type t are computed with.
func widest(t scalarType) scalarType {
	return [...]scalarType{booleanType, integerType, decimalType, realType, stringType}[t.kind]
}

// computed returns the result of arithmetic, which wraps if it is an integer.
func computed(t scalarType, x fn.Expr, natural bool) scalar {
	if t.kind == integerKind {
		return scalar{typ: decimalType, expr: x, natural: natural}.to(t)
	}
	return scalar{typ: t, expr: x, natural: natural}
}

// unify promotes scalars to one type.
func (l *lowering) unify(at expr, xs []scalar) []scalar {
	if len(xs) == 0 {
		return xs
	}
	common := xs[0]
	for _, x := range xs[1:] {
		t, ok := promoted(common, x)
		if !ok {
			l.fail(at.span(), "%s and %s do not mix; cast one of them", describe(common), describe(x))
		}
		if isConstant(common) {
			common.expr = x.expr
		}
		common.typ, common.natural = t, common.natural && x.natural
	}
	unified := make([]scalar, len(xs))
	for i, x := range xs {
		unified[i] = x.to(common.typ)
	}
	return unified
}

// keys returns scalars in the form in which they are compared with each other.
func (l *lowering) keys(at expr, xs ...scalar) []fn.Expr {
	// Integers compare by value whatever their signs, and strings whatever their sizes.
	if kind := xs[0].typ.kind; slices.ContainsFunc(xs, func(x scalar) bool { return x.typ.kind != kind }) {
		xs = l.unify(at, xs)
	}
	keys := make([]fn.Expr, len(xs))
	for i, x := range xs {
		keys[i] = x.key()
	}
	return keys
}

func (l *lowering) compare(at expr, a scalar, r fn.Relation, b scalar) fn.Expr {
	keys := l.keys(at, a, b)
	return hpcc.Compare(keys[0], r, keys[1])
}

// mostJoined bounds the sum of two sets, which could otherwise double at each definition.
const mostJoined = 100_000

func (l *lowering) binary(e *binaryExpr, in *scope) value {
	switch e.operator {
	case "AND":
		return boolean(fn.And(l.condition(e.left, in), l.condition(e.right, in)))
	case "OR":
		return boolean(fn.Or(l.condition(e.left, in), l.condition(e.right, in)))
	case "IN":
		return boolean(l.isIn(e, in))
	case "BETWEEN":
		x, ends := l.scalar(e.left, in), e.right.(*setExpr).items
		return boolean(fn.And(
			l.compare(e, x, fn.GreaterOrEqual, l.scalar(ends[0], in)), l.compare(e, x, fn.LessOrEqual, l.scalar(ends[1], in))))
	case "=>", ":=":
		l.fail(e.at, "%q has no meaning here", e.operator)
	}
	left := l.eval(e.left, in)
	if e.operator == "+" || e.operator == "&" {
		switch left := left.(type) {
		case *dataset:
			right := l.eval(e.right, in)
			if r, ok := right.(*row); ok {
				right = l.single(r, e.right)
			}
			return l.appended(e, left, must[*dataset](l, e.right, right, "a dataset"))
		case set:
			right := as[set](l, e.right, in, "a set")
			if len(left)+len(right) > mostJoined {
				l.fail(e.at, "these sets together are over the limit of %d items", mostJoined)
			}
			return set(l.unify(e, slices.Concat(left, right)))
		}
	}
	if _, ok := left.(*record); ok {
		l.refuse(e.at, "an operator on records")
	}
	a, b := must[scalar](l, e.left, left, "a single value"), l.scalar(e.right, in)
	switch e.operator {
	case "=", "<>", "<", "<=", ">", ">=":
		return boolean(l.compare(e, a, fn.Relation(e.operator), b))
	case "!=":
		return boolean(l.compare(e, a, fn.NotEqual, b))
	case "<=>":
		return computed(integerType, fn.If(l.compare(e, a, fn.Less, b), fn.Int(-1), fn.If(l.compare(e, a, fn.Equal, b), fn.Int(0), fn.Int(1))), false)
	}
	if e.operator == "+" && max(a.typ.kind, b.typ.kind) == stringKind {
		parts := l.unify(e, []scalar{a, b})
		joined := text(fn.Concat(parts[0].content(), parts[1].content()))
		if a.typ.kind == b.typ.kind && a.typ.size > 0 && b.typ.size > 0 && a.typ.size+b.typ.size <= hpcc.LongestString {
			joined.typ.size = a.typ.size + b.typ.size
		}
		return joined
	}
	return l.arithmetic(e, l.needNumber(e.left, a), l.needNumber(e.right, b))
}

func (l *lowering) isIn(e *binaryExpr, in *scope) fn.Expr {
	x := l.scalar(e.left, in)
	if bareWord(e.right) == "ALL" {
		return fn.True
	}
	keys := l.keys(e, append([]scalar{x}, as[set](l, e.right, in, "a set")...)...)
	if !fn.CommonType(keys...).IsApproximate() {
		return fn.In(keys[0], keys[1:]...)
	}
	var tests []fn.Expr
	for _, key := range keys[1:] {
		tests = append(tests, hpcc.Compare(keys[0], fn.Equal, key))
	}
	return fn.Or(tests...)
}

func (l *lowering) arithmetic(e *binaryExpr, a, b scalar) scalar {
	t, _ := promoted(a, b)
	natural := a.natural && b.natural
	switch {
	case e.operator == "/" && t.kind == integerKind:
		t = realType
	case !slices.Contains([]string{"+", "-", "*", "/"}, e.operator) && t.kind != integerKind:
		t = integerType
	case t != unsignedType || e.operator == "-":
		t = widest(t)
	}
	if t.kind != integerKind || a.typ.kind != integerKind || b.typ.kind != integerKind {
		a, b = a.to(t), b.to(t)
	}
	switch x, y := a.expr, b.expr; e.operator {
	case "+":
		return computed(t, exactly(fn.Add, t, a, b), natural)
	case "-":
		return computed(t, exactly(fn.Sub, t, a, b), false)
	case "*":
		return computed(t, exactly(fn.Mul, t, a, b), natural)
	case "&", "|", "^":
		return computed(t, hpcc.Bitwise(e.operator, x, y), natural)
	case "<<", ">>":
		l.refuse(e.at, "the shift "+e.operator)
	}
	return computed(t, l.divide(e, t, a.expr, b.expr), natural)
}

// exactly applies an operation. Where the result would have too many digits to
// be exact, decimals are given up first, and an integer's low bytes are enough.
func exactly(operation func(a, b fn.Expr) fn.Expr, t scalarType, a, b scalar) fn.Expr {
	x, y := a.expr, b.expr
	if t.kind == integerKind && !operation(x, y).Type().IsExact() {
		x, y = a.to(integerType).expr, b.to(integerType).expr
	}
	for t.kind == decimalKind && !operation(x, y).Type().IsExact() {
		scale := max(x.Type().Scale(), y.Type().Scale()) - 1
		if scale < fn.SignificantDigits {
			return operation(a.expr, b.expr)
		}
		x, y = toScale(a.expr, scale), toScale(b.expr, scale)
	}
	return operation(x, y)
}

func toScale(x fn.Expr, scale int) fn.Expr {
	if x.Type().Scale() <= scale {
		return x
	}
	return fn.Round(x, fn.Int(scale))
}

func (l *lowering) divide(e *binaryExpr, t scalarType, x, y fn.Expr) fn.Expr {
	var result fn.Expr
	switch {
	case e.operator == "%":
		result = fn.Mod(x, y)
	case e.operator == "DIV":
		result = hpcc.Quotient(x, y)
	case t.kind == decimalKind:
		result = hpcc.DecimalQuotient(x, y)
	default:
		result = fn.Div(x, y)
	}
	if d, ok := fn.ValueOf[decimal.Decimal](y); ok && !d.IsZero() {
		return result
	}
	return fn.If(hpcc.Compare(y, fn.Equal, fn.Int(0)), l.undefined(e, t, result, "division by zero"), result)
}

// undefined returns what stands for a result that does not exist: 0, NaN, or the end of the run.
func (l *lowering) undefined(at expr, t scalarType, result fn.Expr, cause string) fn.Expr {
	switch option := l.main.divideByZero; {
	case option == "FAIL":
		return fn.Stop(result.Type(), fn.Str(at.span().String()+": "+cause))
	case option == "NAN" && t.kind == realKind:
		return fn.NullOf(result.Type())
	}
	return fn.Cast(fn.Int(0), result.Type())
}

// slice returns s[first..last]. With constant ends, it has a fixed size.
func slice(s scalar, first, last fn.Expr) scalar {
	part := text(hpcc.Slice(s.expr, first, last))
	from, fromKnown := fn.ValueOf[decimal.Decimal](first)
	to, toKnown := fn.ValueOf[decimal.Decimal](last)
	if size := to.IntPart() - from.IntPart() + 1; fromKnown && toKnown && from.IsPositive() && size > 0 && size <= hpcc.LongestString {
		part.typ.size = int(size)
	}
	return part
}

func (l *lowering) smallConstant(at expr, x fn.Expr) int {
	return int(constant[decimal.Decimal](l, at, fn.Position(x), "this number").IntPart())
}
