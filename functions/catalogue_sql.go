package functions

import (
	"slices"

	"github.com/editgo/edit-go/format"
)

var (
	opCountDistinct = &Op{SQL: "count(DISTINCT {0})"}
	opDateFromText  = &Op{Name: "date from text", SQL: `TRY_CAST(regexp_extract({0}, '^\d\d\d\d-\d\d-\d\d$') AS {type})`}
	opLikeEscape    = &Op{Name: "like with escape", SQL: "({0} LIKE {1} ESCAPE {2})"}
	opLoneEscape    = &Op{SQL: "((length({0}) - length(rtrim({0}, {1}))) % 2 = 1)"}
)

// NoData is the Observer of rows that cannot be looked at.
func NoData(...Expr) []format.Value { return nil }

// CountDistinct counts the different values of x that are not null.
func CountDistinct(x Expr, most float64) Expr { return opCountDistinct.raw(CountType(most), x) }

// DateFromText returns the date that s spells as 2024-03-15, or null.
func DateFromText(s Expr) Expr { return opDateFromText.Of(format.Type{Kind: format.Date}, Trim(s)) }

// FitsPattern is SQL's LIKE with an escape character. A pattern that ends in a lone one stops the run, with a message that starts with place.
func FitsPattern(s, pattern Expr, escape, place string) Expr {
	pattern = Cast(pattern, StringType)
	stop := Stop(BooleanType, Str(place+": nothing follows the ESCAPE character in the pattern "), pattern)
	return If(opLoneEscape.Of(BooleanType, pattern, Str(escape)), stop, opLikeEscape.Of(BooleanType, Cast(s, StringType), pattern, Str(escape)))
}

// StandardSQL returns the functions that a query has beyond the catalogue's, or in their place.
func StandardSQL() []*Function {
	alike := func(name string) Param { return Param{Name: name, Alike: true} }
	return []*Function{
		{
			Name: "coalesce", Params: []Param{alike("x")}, Variadic: true,
			Build: func(args []Expr) Expr { return Coalesce(args...) },
		},
		{
			Name: "nullif", Params: []Param{alike("x"), alike("other")},
			Build: binary(func(x, other Expr) Expr { return If(Eq(x, other), Null, x) }),
		},
		{
			Name: "round", Params: numbers("x", "n"), Optional: 1,
			Build: func(args []Expr) Expr { return Round(args[0], append(args, Int(0))[1]) },
		},
		{Name: "trunc", Params: numbers("x"), Build: unary(Truncate)},
		{
			Name: "sign", Params: numbers("x"),
			Build: unary(func(x Expr) Expr {
				return Case(Null, When{Compare(x, Greater, Int(0)), Int(1)}, When{Compare(x, Less, Int(0)), Int(-1)}, When{IsNotNull(x), Int(0)})
			}),
		},
		{
			Name: "substring", Params: slices.Concat(texts("s"), numbers("from", "n")), Optional: 1,
			Build: func(args []Expr) Expr {
				if len(args) == 2 {
					return From(args[0], atLeast(Position(args[1]), 1))
				}
				return substring(args)
			},
		},
		{Name: "position", Params: texts("part", "s"), Build: sql(PositionType, "strpos({1}, {0})")},
	}
}
