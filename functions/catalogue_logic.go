package functions

import "github.com/editgo/edit-go/format"

var logicFunctions = []*Function{
	{
		Name: "between", Optional: 2,
		Params: append([]Param{{Name: "x", Alike: true}, {Name: "low", Alike: true}, {Name: "high", Alike: true}},
			params(format.Boolean, "lowClosed", "highClosed")...),
		Doc:   "Whether x is from low to high. Each end is included unless its flag is false.",
		Build: between,
		Examples: []Example{
			{"between('b', 'a', 'c')", "true"}, {"between(1, 1, 2, FALSE, TRUE)", "false"}, {"between(5, NULL, 3)", "null"},
		},
	},
	{
		Name: "in", Params: []Param{{Name: "x", Alike: true}, {Name: "list", Alike: true, List: true}}, Variadic: true,
		Doc:      "Whether x is in the list, whose nulls are ignored.",
		Build:    func(args []Expr) Expr { return flatten(args[1:]...).Contains(args[0]) },
		Examples: []Example{{"in(2, 1, 2.0)", "true"}, {"in('c', 'a', NULL)", "false"}, {"in(NULL, 1)", "null"}},
	},
	{
		Name: "isNull", Params: []Param{{Name: "x"}}, Doc: "Whether x is null. It is never null itself.",
		Build:    unary(IsNull),
		Examples: []Example{{"isNull(1 / 0)", "true"}},
	},
	{
		Name: "isTrue", Params: params(format.Boolean, "b"), Doc: "Whether b is true. It is never null.",
		Build:    unary(IsTrue),
		Examples: []Example{{"isTrue(1 / 0 > 1)", "false"}},
	},
	{
		Name: "nvl", Params: []Param{{Name: "x", Alike: true}, {Name: "other", Alike: true}},
		Doc:      "x, or other if x is null.",
		Build:    func(args []Expr) Expr { return Coalesce(args...) },
		Examples: []Example{{"nvl(1 / 0, 7)", "7"}},
	},
	{
		Name: "if", Params: []Param{{Name: "c", Kind: format.Boolean}, {Name: "a", Alike: true}, {Name: "b", Alike: true}},
		Doc:      "a if c is true, b if it is false, and null if it is null.",
		Build:    func(args []Expr) Expr { return Case(Null, When{args[0], args[1]}, When{Not(args[0]), args[2]}) },
		Examples: []Example{{"if(1 > 2, NULL, 'b')", "b"}, {"if(NULL, 1, 2)", "null"}},
	},
}

func between(args []Expr) Expr {
	x, low, high := args[0], args[1], args[2]
	closed := append(args[3:len(args):len(args)], True, True)
	inside := And(
		If(closed[0], Compare(x, GreaterOrEqual, low), Compare(x, Greater, low)),
		If(closed[1], Compare(x, LessOrEqual, high), Compare(x, Less, high)))
	return Strict(inside, args[1:]...)
}
