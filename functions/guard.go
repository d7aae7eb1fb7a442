package functions

import "slices"

// AndThen is And, but an operand that may stop the run is computed only where none before it is false.
func AndThen(xs ...Expr) Expr { return And(guarded(xs, False, Not)...) }

// OrElse is Or, but an operand that may stop the run is computed only where none before it is true.
func OrElse(xs ...Expr) Expr { return Or(guarded(xs, True, IsTrue)...) }

// guarded uses CASE, since an engine computes the operands of AND and OR in any order, or all of them.
func guarded(xs []Expr, decisive Expr, decides func(Expr) Expr) []Expr {
	operands := slices.Clone(xs)
	var before []When
	for i, x := range xs {
		if MayStop(x) {
			operands[i] = Case(x, before...)
		}
		before = append(before, When{decides(x), decisive})
	}
	return operands
}
