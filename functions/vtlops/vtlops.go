// Package vtlops holds the operations that VTL has beyond the catalogue, or defines otherwise.
// As in package functions, callers check kinds and constructors assume them.
package vtlops

import (
	"math"
	"slices"
	"sync"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

var catalogue = sync.OnceValue(func() map[string]*fn.Function {
	byName := map[string]*fn.Function{}
	for _, family := range fn.Catalogue() {
		for _, f := range family.Functions {
			byName[f.Name] = f
		}
	}
	return byName
})

// BuiltIn returns the constructor of a function of the catalogue.
func BuiltIn(name string) func(args ...fn.Expr) fn.Expr {
	return func(args ...fn.Expr) fn.Expr { return catalogue()[name].Call(args, fn.NoData) }
}

// AsNumber returns an Integer or a Number as a Number.
func AsNumber(x fn.Expr) fn.Expr {
	t := x.Type()
	t.Kind = format.Number
	return fn.Cast(x, t)
}

// Mod returns the remainder of a / b with the sign of b, or a if b is zero.
func Mod(a, b fn.Expr) fn.Expr {
	zero, r := fn.Int(0), fn.Mod(a, b)
	otherSign := fn.Compare(fn.Compare(r, fn.Less, zero), fn.NotEqual, fn.Compare(b, fn.Less, zero))
	return fn.If(fn.Eq(b, zero), a, fn.If(fn.And(fn.Compare(r, fn.NotEqual, zero), otherSign), fn.Add(r, b), r))
}

// TruncateTo returns x without its digits past so many decimals, which may be negative.
func TruncateTo(x, decimals fn.Expr) fn.Expr {
	to := func(n int) fn.Expr {
		if t := x.Type(); t.IsExact() && n >= t.Scale() {
			return x
		}
		unit := func(exponent int) fn.Expr { return fn.Constant(format.Number, decimal.New(1, int32(exponent))) }
		return fn.Mul(fn.Truncate(fn.Mul(x, unit(n))), unit(-n))
	}
	decimals = fn.Clamp(decimals, -format.MaxDigits, format.MaxDigits)
	if n, ok := fn.ValueOf[decimal.Decimal](decimals); ok {
		return to(int(n.IntPart()))
	}
	t := x.Type()
	if !t.IsExact() {
		unit := fn.Pow(fn.Int(10), decimals)
		return fn.Div(fn.Truncate(fn.Mul(x, unit)), unit)
	}
	var branches []fn.When
	for n := -t.WholeDigits(); n < t.Scale(); n++ {
		branches = append(branches, fn.When{Test: fn.Int(n), Then: to(n)})
	}
	return fn.Strict(fn.Switch(fn.Clamp(decimals, -t.WholeDigits(), t.Scale()), x, branches...), decimals)
}

// The top 53 bits of a digest are a fraction that is the same on every machine.
var opRandom = &fn.Op{Name: "random", SQL: "((md5_number_lower({0} || '/' || {1}) >> 11) / 9007199254740992)"}

// Random returns the number from 0 up to 1 that is at an index in the sequence of a seed.
func Random(seed, index fn.Expr) fn.Expr {
	return opRandom.Of(format.Approximate(format.Number, 1), fn.Text(seed), fn.Text(index))
}

// Sortable returns a value that SQL puts in the order of x.
func Sortable(x fn.Expr) fn.Expr {
	if x.Type().Kind == format.Duration {
		return Days(x)
	}
	return fn.Sortable(x)
}

// Compare is functions.Compare, but durations compare by their length.
func Compare(a fn.Expr, r fn.Relation, b fn.Expr) fn.Expr {
	if a.Type().Kind == format.Duration {
		a, b = Days(a), Days(b)
	}
	return fn.Compare(a, r, b)
}

// In returns whether x is among some values; unknown if x is null.
func In(x fn.Expr, values ...fn.Expr) fn.Expr {
	t := x.Type()
	if t.Kind == format.Duration {
		lengths := make([]fn.Expr, len(values))
		for i, value := range values {
			lengths[i] = Days(value)
		}
		return fn.In(Days(x), lengths...)
	}
	if constant, ok := x.(*fn.Literal); ok && constant.Value != nil && !t.IsApproximate() && areConstants(values) {
		return fn.Bool(slices.ContainsFunc(values, func(value fn.Expr) bool {
			return !fn.IsNullLiteral(value) && format.Text(value.(*fn.Literal).Value) == format.Text(constant.Value)
		}))
	}
	if t.Codes == nil {
		return fn.In(x, values...)
	}
	// The test is made once for each code that x has, and the shorter list of codes is left to the engine.
	listed := map[string]bool{}
	for _, value := range values {
		text, ok := fn.ValueOf[string](value)
		if !ok {
			return fn.In(x, values...)
		}
		listed[text] = true
	}
	var inside, outside []fn.Expr
	for _, code := range t.Codes.Values {
		if test := fn.Constant(t.Kind, code); listed[code] {
			inside = append(inside, test)
		} else {
			outside = append(outside, test)
		}
	}
	if len(outside) < len(inside) {
		return fn.Not(amongCodes(x, outside))
	}
	return amongCodes(x, inside)
}

func areConstants(xs []fn.Expr) bool {
	return !slices.ContainsFunc(xs, func(x fn.Expr) bool {
		_, isLiteral := x.(*fn.Literal)
		return !isLiteral
	})
}

func amongCodes(x fn.Expr, codes []fn.Expr) fn.Expr {
	const fewest = 8 // that are worth decoding x for
	if len(codes) == 0 || len(codes) >= fewest {
		return fn.In(x, codes...)
	}
	tests := slices.Clone(codes)
	for i, code := range codes {
		tests[i] = fn.Eq(x, code)
	}
	return fn.Or(tests...)
}

func wholeBelow(bound float64) format.Type { return format.Exact(format.Integer, bound, 0) }

var anyFloat = format.Approximate(format.Number, math.MaxFloat64)
