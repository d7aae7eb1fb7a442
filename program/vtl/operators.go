package vtl

import (
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/vtlops"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// The kinds, as the table of operators spells them.
const (
	anything = format.Null
	boolean  = format.Boolean
	integer  = format.Integer
	number   = format.Number
	text     = format.String
	duration = format.Duration
	// anyTime takes a date, a period or an interval as it is.
	anyTime format.Kind = 255
)

func of(kinds ...format.Kind) []format.Kind { return kinds }

func unary(f func(x fn.Expr) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr { return f(c.args[0]) }
}

func binary(f func(a, b fn.Expr) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr { return f(c.args[0], c.args[1]) }
}

func variadic(f func(xs ...fn.Expr) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr { return f(c.args...) }
}

// builtIn returns the build of an operator that is a function of the catalogue.
func builtIn(name string) func(*invocation) fn.Expr {
	f := vtlops.BuiltIn(name)
	return func(c *invocation) fn.Expr { return f(c.args...) }
}

var operators = map[string]operator{
	"unary +": {of(number), 1, everyMeasure, func(c *invocation) fn.Expr { return c.args[0] }},
	"unary -": {of(number), 1, everyMeasure, unary(fn.Neg)},
	"+":       {of(number, number), 2, everyMeasure, binary(fn.Add)},
	"-":       {of(number, number), 2, everyMeasure, binary(fn.Sub)},
	"*":       {of(number, number), 2, everyMeasure, binary(fn.Mul)},
	"/":       {of(number, number), 2, everyMeasure, divide},
	"mod":     {of(number, number), 2, everyMeasure, modulo},
	"abs":     {of(number), 1, everyMeasure, unary(fn.Abs)},
	"ceil":    {of(number), 1, everyMeasure, unary(fn.Ceiling)},
	"floor":   {of(number), 1, everyMeasure, unary(fn.Floor)},
	"round":   {of(number, integer), 1, everyMeasure, toDigits(fn.Whole, fn.Round)},
	"trunc":   {of(number, integer), 1, everyMeasure, toDigits(fn.Truncate, vtlops.TruncateTo)},
	"exp":     {of(number), 1, everyMeasure, total(builtIn("exp"))},
	"power":   {of(number, number), 1, everyMeasure, total(binary(fn.Pow))},
	"ln":      {of(number), 1, everyMeasure, logarithm},
	"log":     {of(number, number), 1, everyMeasure, logarithm},
	"sqrt":    {of(number), 1, everyMeasure, squareRoot},
	"random":  {of(number, integer), 1, everyMeasure, random},

	"||":               {of(text, text), 2, everyMeasure, binary(vtlops.Concat)},
	"trim":             {of(text), 1, everyMeasure, unary(fn.Trim)},
	"ltrim":            {of(text), 1, everyMeasure, builtIn("ltrim")},
	"rtrim":            {of(text), 1, everyMeasure, builtIn("rtrim")},
	"upper":            {of(text), 1, everyMeasure, builtIn("upper")},
	"lower":            {of(text), 1, everyMeasure, builtIn("lower")},
	"substr":           {of(text, integer, integer), 1, everyMeasure, substring},
	"replace":          {of(text, text, text), 1, everyMeasure, replace},
	"length":           {of(text), 1, renamedMeasure, unary(fn.Length)},
	"instr":            {of(text, text, integer, integer), 1, renamedMeasure, locate},
	"string_distance":  {of(text, text), 2, renamedMeasure, distance},
	"match_characters": {of(text, text), 1, renamedMeasure, match},

	"=":       comparison(fn.Equal),
	"<>":      comparison(fn.NotEqual),
	"<":       comparison(fn.Less),
	"<=":      comparison(fn.LessOrEqual),
	">":       comparison(fn.Greater),
	">=":      comparison(fn.GreaterOrEqual),
	"between": {of(anything, anything, anything), 1, renamedMeasure, between},
	"isnull":  {of(anything), 1, renamedMeasure, unary(fn.IsNull)},
	"nvl":     {of(anything, anything), 2, everyMeasure, func(c *invocation) fn.Expr { return fn.Coalesce(c.alike(c.args...)...) }},

	"and":       {of(boolean, boolean), 2, oneMeasure, variadic(fn.And)},
	"or":        {of(boolean, boolean), 2, oneMeasure, variadic(fn.Or)},
	"xor":       {of(boolean, boolean), 2, oneMeasure, func(c *invocation) fn.Expr { return fn.Compare(c.args[0], fn.NotEqual, c.args[1]) }},
	"unary not": {of(boolean), 1, oneMeasure, unary(fn.Not)},

	"current_date": {nil, 0, everyMeasure, func(*invocation) fn.Expr { return fn.Today() }},
	"datediff":     {of(anyTime, anyTime), 0, everyMeasure, dateDifference},
	"dateadd":      {of(anyTime, integer, anything), 1, timeMeasures, dateAdd},
	"getyear":      {of(anyTime), 0, everyMeasure, unary(vtlops.Year)},
	"getmonth":     {of(anyTime), 0, everyMeasure, unary(vtlops.Month)},
	"dayofmonth":   {of(anyTime), 0, everyMeasure, unary(vtlops.DayOfMonth)},
	"dayofyear":    {of(anyTime), 0, everyMeasure, unary(vtlops.DayOfYear)},
	"daytoyear":    {of(integer), 0, everyMeasure, daysTo(vtlops.YearsAndDays)},
	"daytomonth":   {of(integer), 0, everyMeasure, daysTo(vtlops.MonthsAndDays)},
	"yeartoday":    {of(duration), 0, everyMeasure, unary(vtlops.Days)},
	"monthtoday":   {of(duration), 0, everyMeasure, unary(vtlops.Days)},
}

func below(x fn.Expr, least int) fn.Expr { return fn.Compare(x, fn.Less, fn.Int(least)) }

func divide(c *invocation) fn.Expr {
	a, b := c.args[0], c.args[1]
	return c.unless(fn.Eq(b, fn.Int(0)), fn.Div(a, b), "division by zero")
}

func modulo(c *invocation) fn.Expr {
	a, b := c.args[0], c.args[1]
	r := vtlops.Mod(a, b)
	if !r.Type().IsApproximate() {
		return r
	}
	return c.unless(fn.And(fn.IsNull(r), fn.IsNotNull(a), fn.IsNotNull(b)), r, "mod needs more digits than an approximate number has: ", a)
}

// toDigits returns the build of round or trunc, which give an integer unless they are told the decimals.
func toDigits(whole func(x fn.Expr) fn.Expr, to func(x, decimals fn.Expr) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr {
		if decimals := c.or(1, nil); decimals != nil {
			return vtlops.AsNumber(to(c.args[0], decimals))
		}
		return whole(c.args[0])
	}
}

// total makes an operator stop the run where it would give null for values that are not.
func total(build func(*invocation) fn.Expr) func(*invocation) fn.Expr {
	return func(c *invocation) fn.Expr {
		x := vtlops.AsNumber(build(c))
		if x.Type().IsExact() {
			return x
		}
		bad := []fn.Expr{fn.IsNull(x)}
		for _, arg := range c.args {
			bad = append(bad, fn.IsNotNull(arg))
		}
		return c.unless(fn.And(bad...), x, "the result of "+c.name+" is too large, or is no real number")
	}
}

func logarithm(c *invocation) fn.Expr {
	ln := func(x fn.Expr) fn.Expr {
		return c.unless(fn.Compare(x, fn.LessOrEqual, fn.Int(0)), vtlops.BuiltIn("ln")(x), c.name+" needs positive numbers, not ", x)
	}
	base := c.or(1, nil)
	if base == nil {
		return ln(c.args[0])
	}
	return c.unless(fn.Eq(base, fn.Int(1)), fn.Div(ln(c.args[0]), ln(base)), "the base of a logarithm cannot be 1")
}

func squareRoot(c *invocation) fn.Expr {
	x := c.args[0]
	return c.unless(below(x, 0), vtlops.BuiltIn("sqrt")(x), "sqrt cannot take the negative number ", x)
}

func random(c *invocation) fn.Expr {
	return c.unless(below(c.args[1], 0), vtlops.Random(c.args[0], c.args[1]), "the index of random cannot be negative")
}

// atLeast returns an argument that has a lower limit, or its default.
func (c *invocation) atLeast(i, least int, what string) fn.Expr {
	x := c.or(i, fn.Int(least))
	return c.unless(below(x, least), x, what+" of "+c.name+" must be at least ", fn.Int(least))
}

func substring(c *invocation) fn.Expr {
	start := c.atLeast(1, 1, "the start")
	if c.or(2, nil) == nil {
		return fn.From(c.args[0], fn.Position(start))
	}
	return vtlops.Substring(c.args[0], start, c.atLeast(2, 0, "the length"))
}

func replace(c *invocation) fn.Expr {
	return vtlops.BuiltIn("replace")(c.args[0], c.args[1], c.or(2, fn.Str("")))
}

func locate(c *invocation) fn.Expr {
	return vtlops.Locate(c.args[0], c.args[1], c.atLeast(2, 1, "the start"), c.atLeast(3, 1, "the occurrence"))
}

func distance(c *invocation) fn.Expr {
	method, a, b := c.at.(*syntax.Call).Option, c.args[0], c.args[1]
	x := vtlops.Distance(method, a, b)
	if method != "hamming" {
		return x
	}
	return c.unless(fn.Compare(fn.Length(a), fn.NotEqual, fn.Length(b)), x, "the Hamming distance needs strings of the same length")
}

func match(c *invocation) fn.Expr {
	x, mistake := vtlops.Matches(c.args[0], c.args[1])
	if mistake != "" {
		c.fail(c.at, "%s", mistake)
	}
	if _, isConstant := c.args[1].(*fn.Literal); isConstant {
		return x
	}
	return c.unless(fn.And(fn.IsNull(x), fn.IsNotNull(c.args[0]), fn.IsNotNull(c.args[1])), x, "this is not a regular expression: ", c.args[1])
}

func comparison(r fn.Relation) operator {
	return operator{of(anything, anything), 2, renamedMeasure, func(c *invocation) fn.Expr {
		xs := c.alike(c.args...)
		return vtlops.Compare(xs[0], r, xs[1])
	}}
}

func between(c *invocation) fn.Expr {
	xs := c.alike(c.args...)
	return fn.Strict(fn.And(vtlops.Compare(xs[0], fn.GreaterOrEqual, xs[1]), vtlops.Compare(xs[0], fn.LessOrEqual, xs[2])), xs[1:]...)
}

func (c *invocation) alike(xs ...fn.Expr) []fn.Expr { return c.unify(c.at, c.name, xs...) }
