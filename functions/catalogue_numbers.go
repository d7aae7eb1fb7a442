package functions

import (
	"math"

	"github.com/editgo/edit-go/format"
)

var (
	opExp  = &Op{SQL: "exp({0})"}
	opLn   = &Op{SQL: "CASE WHEN {0} > 0 THEN ln({0}) END"}
	opLog  = &Op{SQL: "CASE WHEN {0} > 0 THEN log10({0}) END"}
	opSqrt = &Op{SQL: "CASE WHEN {0} >= 0 THEN sqrt({0}) END"}
)

// logBound is above the logarithm of any float, large or small.
const logBound = 746

var numberFunctions = []*Function{
	{
		Name: "abs", Params: numbers("x"), Doc: "The magnitude of x.",
		Build:    unary(Abs),
		Examples: []Example{{"abs(-2.5)", "2.5"}},
	},
	{
		Name: "ceiling", Params: numbers("x"), Doc: "The least whole number that is not below x.",
		Build:    unary(Ceiling),
		Examples: []Example{{"ceiling(3.2)", "4"}, {"ceiling(-1 / 2)", "0"}},
	},
	{
		Name: "floor", Params: numbers("x"), Doc: "The greatest whole number that is not above x.",
		Build:    unary(Floor),
		Examples: []Example{{"floor(-3.2)", "-4"}, {"floor(0.3 / 0.1)", "3"}},
	},
	{
		Name: "round", Params: numbers("x", "n"), Doc: "x rounded to n decimals, halves away from zero. n may be negative.",
		Build:    binary(Round),
		Examples: []Example{{"round(1.005, 2)", "1.01"}, {"round(-2.01 / 2, 2)", "-1.01"}, {"round(1250, -2)", "1300"}},
	},
	{
		Name: "mod", Params: numbers("x", "n"), Doc: "The remainder of x / n, with the sign of x; null if n is 0, or if either is approximate and x or x / n is 1e14 or more.",
		Build:    binary(Mod),
		Examples: []Example{{"mod(-7, 3)", "-1"}, {"mod(5.5, 2)", "1.5"}, {"mod(5, 0)", "null"}},
	},
	{
		Name: "pow", Params: numbers("x", "n"), Doc: "x to the power n; exact if n is a constant positive whole number.",
		Build:    binary(Pow),
		Examples: []Example{{"pow(2, 64)", "18446744073709551616"}, {"pow(4, -0.5)", "0.5"}, {"pow(-8, 0.5)", "null"}},
	},
	{
		Name: "sqrt", Params: numbers("x"), Doc: "The square root of x; null if x is negative.",
		Build: unary(func(x Expr) Expr {
			return floating(opSqrt, format.Number, math.Sqrt(x.Type().Bound()), x)
		}),
		Examples: []Example{{"sqrt(2.25)", "1.5"}, {"sqrt(-1)", "null"}},
	},
	{
		Name: "exp", Params: numbers("x"), Doc: "e to the power x; null if that is too large for a float.",
		Build: unary(func(x Expr) Expr {
			return floating(opExp, format.Number, math.Exp(x.Type().Bound()), x)
		}),
		Examples: []Example{{"exp(1)", "2.718281828459"}, {"exp(1000)", "null"}},
	},
	{
		Name: "ln", Params: numbers("x"), Doc: "The natural logarithm of x; null unless x is positive.",
		Build:    unary(func(x Expr) Expr { return floating(opLn, format.Number, logBound, x) }),
		Examples: []Example{{"ln(exp(2))", "2"}, {"ln(0)", "null"}},
	},
	{
		Name: "log", Params: numbers("x"), Doc: "The logarithm of x to base 10; null unless x is positive.",
		Build:    unary(func(x Expr) Expr { return floating(opLog, format.Number, logBound, x) }),
		Examples: []Example{{"log(0.001)", "-3"}},
	},
}
