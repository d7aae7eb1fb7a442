package functions

import (
	"math"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

var (
	opAdd      = &Op{SQL: "{0} + {1}", Precedence: Additive}
	opSub      = &Op{SQL: "{0} - {1}", Precedence: Additive}
	opMul      = &Op{SQL: "{0} * {1}", Precedence: Multiplicative}
	opDiv      = &Op{SQL: "{0} / {1}", Precedence: Multiplicative}
	opMod      = &Op{SQL: "{0} % {1}", Precedence: Multiplicative}
	opFloatMod = &Op{SQL: "({0} - {1} * trunc({2}))"}
	opNeg      = &Op{SQL: "-{0}", Precedence: Unary}
	opAbs      = &Op{SQL: "abs({0})"}
	opPow      = &Op{SQL: "pow({0}, {1})"}
	opNoZero   = &Op{SQL: "nullif({0}, 0)"}
	opFinite   = &Op{Name: "finite", SQL: "CASE WHEN isfinite({0}) THEN {0} END"}
)

// numeric gives the literal NULL a type to compute with.
func numeric(x Expr) Expr {
	if x.Type().Kind == format.Null {
		return Constant(format.Integer, nil)
	}
	return x
}

// Add returns a + b.
func Add(a, b Expr) Expr { return additive(opAdd, decimal.Decimal.Add, a, b) }

// Sub returns a - b.
func Sub(a, b Expr) Expr { return additive(opSub, decimal.Decimal.Sub, a, b) }

func additive(op *Op, fold func(x, y decimal.Decimal) decimal.Decimal, a, b Expr) Expr {
	a, b = numeric(a), numeric(b)
	ta, tb := a.Type(), b.Type()
	bound := ta.Bound() + tb.Bound()
	result := arithmetic(op, fold, a, b, bound, max(ta.Scale(), tb.Scale()))
	if t := result.Type(); t.IsApproximate() && t.IsDecimal() {
		x, sizeX := uncancelled(a)
		y, sizeY := uncancelled(b)
		return opCancelled.Of(t, floating(op, t.Kind, bound, x, y), floating(opAdd, t.Kind, bound, sizeX, sizeY))
	}
	return result
}

// uncancelled returns a term as a plain sum, and the size of all that it adds.
// A long sum is then rounded once, at its end.
func uncancelled(x Expr) (sum, size Expr) {
	if call, ok := x.(*Call); ok && call.Op == opCancelled {
		return call.Args[0], call.Args[1]
	}
	return x, Abs(x)
}

// Where wide decimals cancel, the error of their floats would become the leading
// digits, as in 1000000.1 - 1000000. So only the 15 places that a float has are kept.
var opCancelled = &Op{SQL: "CASE WHEN abs({0}) < {1} / 10 " +
	"THEN round({0}, 14 - CAST(floor(log10(greatest({1}, 1e-290))) AS INTEGER)) ELSE {0} END"}

// Mul returns a × b.
func Mul(a, b Expr) Expr {
	a, b = numeric(a), numeric(b)
	ta, tb := a.Type(), b.Type()
	return arithmetic(opMul, decimal.Decimal.Mul, a, b, ta.Bound()*tb.Bound(), ta.Scale()+tb.Scale())
}

// arithmetic applies op exactly if a result with that bound and scale fits a decimal.
func arithmetic(op *Op, fold func(x, y decimal.Decimal) decimal.Decimal, a, b Expr, bound float64, scale int) Expr {
	ta, tb := a.Type(), b.Type()
	kind, _ := format.CommonKind(ta.Kind, tb.Kind)
	if x, y, ok := exactConstants(a, b); ok {
		return Constant(kind, fold(x, y))
	}
	t := format.Exact(kind, format.Above(bound), scale)
	if !t.IsExact() || !ta.IsExact() || !tb.IsExact() {
		result := floating(op, kind, bound, a, b)
		if ta.IsDecimal() && tb.IsDecimal() {
			return Cast(result, format.Wide(kind, result.Type().Bound()))
		}
		return result
	}
	// Engines work at the width of the wider operand, and overflow there.
	if s := t.Storage(); s > max(ta.Storage(), tb.Storage()) {
		a = Cast(a, format.Digits(ta.Kind, t.Precision()-ta.Scale(), ta.Scale()))
	}
	return op.Of(t, a, b)
}

// Total returns the sum of xs, nested so that a long sum stays shallow.
func Total(xs ...Expr) Expr {
	const chain = 8
	if len(xs) > chain {
		return Add(Total(xs[:len(xs)/2]...), Total(xs[len(xs)/2:]...))
	}
	sum := xs[0]
	for _, x := range xs[1:] {
		sum = Add(sum, x)
	}
	return sum
}

// floating applies op in floating point. A result that could be infinite or NaN is null then.
func floating(op *Op, kind format.Kind, bound float64, args ...Expr) Expr {
	t := format.Approximate(kind, format.Above(bound))
	result := op.Of(t, each(args, Float)...)
	if math.IsInf(t.Bound(), 1) {
		return opFinite.Of(format.Approximate(kind, math.MaxFloat64), result)
	}
	return result
}

// Float returns the number x as an approximate one.
func Float(x Expr) Expr {
	t := numeric(x).Type()
	return Cast(x, format.Approximate(t.Kind, t.Bound()))
}

// Div returns a / b, which is approximate, or null if b is zero.
func Div(a, b Expr) Expr {
	a, b = numeric(a), numeric(b)
	least := 0.0 // the smallest magnitude of the divisor
	if d, ok := ValueOf[decimal.Decimal](b); ok {
		least = d.Abs().InexactFloat64()
	} else if b.Type().IsExact() {
		least = math.Pow10(-b.Type().Scale())
	}
	return floating(opDiv, format.Number, a.Type().Bound()/least, a, nonZero(b))
}

func nonZero(x Expr) Expr {
	if d, ok := ValueOf[decimal.Decimal](x); ok && !d.IsZero() {
		return x
	}
	return opNoZero.Of(x.Type(), x)
}

// Mod returns the remainder of a / b, with the sign of a, or null if b is zero.
// An approximate one is also null if a is so large that the digits which decide it are lost.
func Mod(a, b Expr) Expr {
	a, b = numeric(a), numeric(b)
	t := CommonType(a, b)
	if t.IsApproximate() {
		// A plain remainder would be 0.0999… for 0.3 and 0.1, which no float holds exactly.
		a, b = Significant(a), Float(b)
		quotient, limit := Div(a, b), Constant(format.Integer, decimal.New(1, SignificantDigits))
		return Case(opCancelled.Of(t, opFloatMod.Of(t, a, b, quotient), Abs(a)),
			When{Test: Or(Compare(Abs(a), GreaterOrEqual, limit), Compare(Abs(quotient), GreaterOrEqual, limit)), Then: NullOf(t)},
			When{Test: Eq(a, Mul(b, Round(quotient, Int(0)))), Then: Cast(Int(0), t)})
	}
	// The remainder of two decimals is a float unless their digits agree.
	return opCast.Of(t, opMod.Of(t, opCast.Of(t, a), nonZero(opCast.Of(t, b))))
}

// Neg returns -x.
func Neg(x Expr) Expr { return signed(opNeg, decimal.Decimal.Neg, x) }

// Abs returns the magnitude of x.
func Abs(x Expr) Expr { return signed(opAbs, decimal.Decimal.Abs, x) }

func signed(op *Op, fold func(decimal.Decimal) decimal.Decimal, x Expr) Expr {
	x = numeric(x)
	if d, ok := ValueOf[decimal.Decimal](x); ok {
		return &Literal{fold(d), x.Type()}
	}
	return op.Of(x.Type(), x)
}

// Pow returns x to the power n. It is exact where it is a product that fits a decimal.
func Pow(x, n Expr) Expr {
	const mostFactors = 128
	x = numeric(x)
	if factors, ok := intConstant(n); ok && factors > 0 && factors <= mostFactors && x.Type().IsExact() {
		if product := power(x, factors); product.Type().IsExact() {
			return asKind(product, format.Number)
		}
	}
	return Strict(floating(opPow, format.Number, math.Inf(1), x, n), x, n)
}

func power(x Expr, n int) Expr {
	if n == 1 {
		return x
	}
	half := power(x, n/2)
	if n%2 == 1 {
		return Mul(Mul(half, half), x)
	}
	return Mul(half, half)
}

func asKind(x Expr, kind format.Kind) Expr {
	t := x.Type()
	t.Kind = kind
	return Cast(x, t)
}

// intConstant returns the value of x if it is a constant whole number of modest size.
func intConstant(x Expr) (int, bool) {
	d, ok := ValueOf[decimal.Decimal](x)
	if !ok || !d.IsInteger() || d.Abs().GreaterThan(decimal.NewFromInt(math.MaxInt32)) {
		return 0, false
	}
	return int(d.IntPart()), true
}
