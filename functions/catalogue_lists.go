package functions

import "github.com/editgo/edit-go/format"

var (
	numberList = []Param{{Name: "list", Kind: format.Number, List: true}}
	alikeList  = []Param{{Name: "list", Alike: true, List: true}}
	anyList    = []Param{{Name: "list", List: true}}
)

// pooled returns the Build of a function of one list, made of all its arguments.
func pooled(f func(List) Expr) func([]Expr) Expr {
	return func(args []Expr) Expr { return f(flatten(args...)) }
}

var listFunctions = []*Function{
	{
		Name: "sum", Params: numberList, Variadic: true, Doc: "The sum, skipping nulls; null if nothing is left.",
		Build:    pooled(List.Sum),
		Examples: []Example{{"sum(0.1, NULL, 0.2)", "0.3"}, {"sum(NULL)", "null"}},
	},
	{
		Name: "min", Params: alikeList, Variadic: true, Doc: "The least value, skipping nulls.",
		Build:    pooled(List.Min),
		Examples: []Example{{"min(2, NULL, 1.5)", "1.5"}},
	},
	{
		Name: "max", Params: alikeList, Variadic: true, Doc: "The greatest value, skipping nulls.",
		Build:    pooled(List.Max),
		Examples: []Example{{"max('a', 'b')", "b"}},
	},
	{
		Name: "mean", Params: numberList, Variadic: true, Doc: "The mean, skipping nulls.",
		Build:    pooled(List.Mean),
		Examples: []Example{{"mean(1, NULL, 2)", "1.5"}},
	},
	{
		Name: "missingMean", Params: numberList, Variadic: true, Doc: "The mean, reading null as 0.",
		Build:    pooled(func(l List) Expr { return Div(orZero(l.Sum()), l.Count()) }),
		Examples: []Example{{"missingMean(1, NULL, 2)", "1"}},
	},
	{
		Name: "median", Params: numberList, Variadic: true, Doc: "The middle value, or the mean of the middle two, skipping nulls.",
		Build:    pooled(List.Median),
		Examples: []Example{{"median(9, 0.1, NULL, 0.2, 0)", "0.15"}},
	},
	{
		Name: "stddev", Params: numberList, Variadic: true, Doc: "The standard deviation, dividing by n − 1 and skipping nulls.",
		Build:    pooled(List.StandardDeviation),
		Examples: []Example{{"stddev(1, 3, NULL, 5)", "2"}, {"stddev(1)", "null"}},
	},
	{
		Name: "mad", Params: numberList, Variadic: true, Doc: "The median distance from the median, not scaled, skipping nulls.",
		Build:    pooled(List.MedianDeviation),
		Examples: []Example{{"mad(1, 2, 4, 9)", "1.5"}},
	},
	{
		Name: "count", Params: anyList, Variadic: true, Doc: "How many values there are, nulls included.",
		Build:    pooled(List.Count),
		Examples: []Example{{"count(1, NULL)", "2"}},
	},
	{
		Name: "countMissing", Params: anyList, Variadic: true, Doc: "How many of the values are null.",
		Build:    pooled(func(l List) Expr { return Sub(l.Count(), l.CountPresent()) }),
		Examples: []Example{{"countMissing('a', NULL, 1 / 0)", "2"}},
	},
	{
		Name: "identicalInList", Params: alikeList, Variadic: true, Doc: "Whether all the values are equal. Null equals null.",
		Build:    pooled(List.Identical),
		Examples: []Example{{"identicalInList(1, 1.0)", "true"}, {"identicalInList(1, NULL)", "false"}},
	},
	{
		Name: "uniqueInList", Params: alikeList, Variadic: true, Doc: "Whether no two values are equal. Null equals null.",
		Build:    pooled(func(l List) Expr { return Unique(l) }),
		Examples: []Example{{"uniqueInList(1, 2, NULL)", "true"}, {"uniqueInList(1, NULL, NULL)", "false"}},
	},
	{
		Name: "isIdentical", Params: anyList, Variadic: true, Doc: "Whether each list, taken alone, has only equal values.",
		Build: func(args []Expr) Expr {
			return And(each(args, func(x Expr) Expr { return flatten(x).Identical() })...)
		},
		Examples: []Example{{"isIdentical(1, 2)", "true"}},
	},
	{
		Name: "isUnique", Params: anyList, Variadic: true, Doc: "Whether no two positions agree in all the lists.",
		Build: func(args []Expr) Expr {
			lists := make([]List, len(args))
			for i, x := range args {
				lists[i] = flatten(x)
			}
			return Unique(lists...)
		},
		Examples: []Example{{"isUnique(1, 1)", "true"}},
	},
}
