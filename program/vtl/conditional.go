package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

const conditionalName = "if or case"

func (l *lowering) conditional(e *syntax.Conditional, s *scope) value {
	conditions := []value{l.eval(e.Conditions[0], s)}
	l.current.branches++
	defer func() { l.current.branches-- }()
	for _, condition := range e.Conditions[1:] {
		conditions = append(conditions, l.eval(condition, s))
	}
	results := make([]value, len(e.Results))
	for i, result := range e.Results {
		results[i] = l.eval(result, s)
	}

	tests := make([]fn.Expr, len(conditions))
	var rows *dataset // the data points that the conditions have in common
	for i, condition := range conditions {
		if isDataset(condition) != isDataset(conditions[0]) {
			l.fail(e.Conditions[i], "either all the conditions are datasets, or none is")
		}
		if d, ok := condition.(*dataset); ok {
			if l.onlyMeasure(e.Conditions[i], d, "a condition"); rows == nil {
				rows = d
			} else {
				l.sameIdentifiers(e.Conditions[i], conditionalName, rows, d)
				rows, d = l.align(e, program.Inner, rows, d)
			}
			condition = d.measures()[0].value
		}
		tests[i] = l.convert(e.Conditions[i], condition.(fn.Expr), boolean, "a condition")
	}
	if rows != nil {
		return l.chooseDataPoints(e, rows, tests, l.withOneName(e.Results, results))
	}
	if i := slices.IndexFunc(results, isDataset); i >= 0 {
		l.fail(e.Results[i], "this is a dataset, so the condition must be a dataset too")
	}
	return l.chooseValue(e, tests, results)
}

// chooseValue lowers a conditional on scalars or components. A test or result stops the run only where it is reached.
func (l *lowering) chooseValue(e *syntax.Conditional, tests []fn.Expr, results []value) fn.Expr {
	harmless := make([]fn.Expr, len(tests))
	for i, test := range tests {
		harmless[i] = l.defuse(test, &hazards{})
	}
	var found hazards
	choice, xs := firstTrue(harmless, ordinals(len(results))), make([]fn.Expr, len(results))
	for i, result := range results {
		if i < len(tests) {
			reached := fn.True
			if i > 0 {
				reached = fn.Compare(choice, fn.GreaterOrEqual, fn.Int(i))
			}
			l.defuseWhere(tests[i], reached, &found)
		}
		xs[i] = l.defuseWhere(result.(fn.Expr), fn.Eq(choice, fn.Int(i)), &found)
	}
	return l.arm(firstTrue(harmless, l.unify(e, conditionalName, xs...)), found)
}

// ordinals returns the first n whole numbers from 0.
func ordinals(n int) []fn.Expr {
	numbers := make([]fn.Expr, n)
	for i := range numbers {
		numbers[i] = fn.Int(i)
	}
	return numbers
}

// firstTrue returns the result of the first test that is true, or the last result.
func firstTrue(tests, results []fn.Expr) fn.Expr {
	kind, branches := fn.CommonType(results...).Kind, make([]fn.When, len(tests))
	for i, test := range tests {
		branches[i] = fn.When{Test: test, Then: results[i]}
	}
	return asKind(fn.Case(results[len(tests)], branches...), kind)
}

// asKind returns x, which may be an Integer or null, as the kind that it has in common with others.
func asKind(x fn.Expr, kind format.Kind) fn.Expr {
	t := x.Type()
	if t.Kind == format.Null {
		return fn.Constant(kind, nil)
	}
	t.Kind = kind
	return fn.Cast(x, t)
}

// chooseDataPoints lowers a conditional on datasets: each result gives the data points for which it is chosen.
func (l *lowering) chooseDataPoints(e *syntax.Conditional, rows *dataset, tests []fn.Expr, results []value) *dataset {
	first := slices.IndexFunc(results, isDataset)
	if first < 0 {
		l.fail(e, "the condition is a dataset, so at least one of the results must be a dataset too")
	}
	model := results[first].(*dataset)
	numbers := ordinals(len(results))
	choice := firstTrue(tests, numbers)
	l.sameIdentifiers(e, conditionalName, rows, model)
	rows = rows.having(rows.identifiers(), components{measure("choice", choice)})

	parts := make([]*dataset, len(results))
	for i, result := range results {
		d, ok := result.(*dataset)
		if !ok {
			parts[i] = filled(rows.where(fn.Eq(choice, numbers[i])), model, result.(fn.Expr))
			continue
		}
		l.sameComponents(e.Results[i], conditionalName, model, d)
		d, chosen := l.align(e, program.Inner, d, rows)
		parts[i] = d.where(fn.Eq(chosen.measures()[0].value, numbers[i]))
	}
	return l.merge(e, parts)
}

// filled returns the data points of rows with the measures of model, all of which hold x.
func filled(rows, model *dataset, x fn.Expr) *dataset {
	measures := model.measures()
	for i := range measures {
		measures[i].value = x
	}
	return rows.having(rows.identifiers(), measures)
}

// merge returns the union of the parts of a conditional, with the viral attributes of any of them.
func (l *lowering) merge(e syntax.Expr, parts []*dataset) *dataset {
	all := slices.Concat(parts[0].identifiers(), parts[0].measures())
	for _, part := range parts {
		for _, c := range part.viral() {
			if !all.has(c.name) {
				all = append(all, c)
			}
		}
	}
	whole := make([]*dataset, len(parts))
	for i, part := range parts {
		whole[i] = part.having()
	}
	for _, c := range all {
		xs := make([]fn.Expr, len(parts))
		for i, part := range parts {
			xs[i] = fn.Null
			if own := part.components.with(c.role); own.has(c.name) {
				xs[i] = own.named(c.name).value
			}
		}
		for i, x := range l.unify(e, conditionalName+" on "+c.name, xs...) {
			whole[i].components = append(whole[i].components, c.holding(x))
		}
	}
	return l.distinct(e, union(whole...))
}
