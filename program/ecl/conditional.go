package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
)

// skipped is the value of SKIP, which goes with a branch of any type.
type skipped struct{}

func (l *lowering) skip(e expr) value {
	c := l.context
	if c.guard == nil {
		l.fail(e.span(), "SKIP can stand only in a TRANSFORM")
	}
	c.reads++
	c.skips = append(c.skips, c.guard)
	return skipped{}
}

// IF(condition, a [, b])
func (l *lowering) ifForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, 3)
	return l.branches(e, []fn.Expr{l.condition(args[0], in)}, args[1:], in)
}

// MAP(condition => value, … [, other])
func (l *lowering) mapForm(e *callExpr, in *scope) value {
	return l.pairs(e, l.arguments(e, 1, many), func(test expr) fn.Expr { return l.condition(test, in) }, in)
}

// CASE(x, key => value, … [, other])
func (l *lowering) caseForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, many)
	x := l.scalar(args[0], in)
	return l.pairs(e, args[1:], func(key expr) fn.Expr { return l.compare(key, x, fn.Equal, l.scalar(key, in)) }, in)
}

// CHOOSE(i, value, …, other)
func (l *lowering) chooseForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, many)
	i, tests := l.whole(args[0], in), make([]fn.Expr, len(args)-2)
	for n := range tests {
		tests[n] = fn.Eq(i, fn.Int(n+1))
	}
	return l.branches(e, tests, args[1:], in)
}

func (l *lowering) pairs(e *callExpr, args []expr, test func(expr) fn.Expr, in *scope) value {
	var tests []fn.Expr
	results := slices.Clone(args)
	for i, arg := range args {
		if pair, ok := arg.(*binaryExpr); ok && pair.operator == "=>" {
			tests, results[i] = append(tests, test(pair.left)), pair.right
		} else if i < len(args)-1 {
			l.fail(arg.span(), `expected a test, "=>" and a value`)
		}
	}
	return l.branches(e, tests, results, in)
}

// branches returns the result of the first test that holds, or else the result after theirs.
func (l *lowering) branches(e *callExpr, tests []fn.Expr, results []expr, in *scope) value {
	c, guard := l.context, l.context.guard
	defer func() { c.guard = guard }()
	values, reached := make([]value, len(results)), make([]fn.Expr, len(results))
	var sample value = skipped{}
	none := fn.True
	for i, result := range results {
		if reached[i] = none; i < len(tests) {
			reached[i], none = fn.And(none, tests[i]), fn.And(none, fn.Not(tests[i]))
		}
		if guard != nil {
			c.guard = fn.And(guard, reached[i])
		}
		if values[i] = l.eval(result, in); !isSkip(values[i]) && isSkip(sample) {
			sample = values[i]
		}
	}
	switch sample := sample.(type) {
	case skipped:
		return sample
	case *dataset:
		parts := make([]*dataset, len(values))
		for i, v := range values {
			parts[i] = must[*dataset](l, results[i], v, "a dataset").where(reached[i])
		}
		return l.appended(e, parts...)
	case scalar:
		if len(results) == len(tests) {
			l.fail(e.at, "%s needs a last value, for when no test holds", keyword(e))
		}
		scalars := make([]scalar, len(values))
		for i, v := range values {
			if scalars[i] = sample; !isSkip(v) {
				scalars[i] = must[scalar](l, results[i], v, "a single value")
			}
		}
		return choose(tests, l.unify(e, scalars))
	}
	return l.settled(e, reached, values, sample)
}

func isSkip(v value) bool {
	_, ok := v.(skipped)
	return ok
}

// settled chooses among values that the plan cannot choose among, such as actions and sets.
func (l *lowering) settled(e *callExpr, reached []fn.Expr, values []value, sample value) value {
	isSettled := !slices.ContainsFunc(reached, func(x fn.Expr) bool { return x != fn.True && x != fn.False })
	if _, isAction := sample.(action); isAction && isSettled {
		return action(func(taken bool) {
			for i, v := range values {
				l.perform(e, v, taken && reached[i] == fn.True)
			}
		})
	}
	if i := slices.Index(reached, fn.True); i >= 0 {
		return values[i]
	}
	if l.checking {
		return sample // the test may be a parameter
	}
	l.refuse(e.at, keyword(e)+" that gives "+describe(sample)+" by a test that is not constant")
	return nil
}

// choose is branches for scalars of one type.
func choose(tests []fn.Expr, values []scalar) scalar {
	result, form := values[0], func(s scalar) fn.Expr { return s.expr }
	for _, v := range values {
		result.trimmed, result.natural = result.trimmed && v.trimmed, result.natural && v.natural
	}
	if !result.trimmed {
		form = scalar.content
	}
	whens := make([]fn.When, len(tests))
	for i, test := range tests {
		whens[i] = fn.When{Test: test, Then: form(values[i])}
	}
	return result.with(fn.Case(form(values[len(tests)]), whens...))
}
