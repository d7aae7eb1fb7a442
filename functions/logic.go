package functions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

var (
	opAnd        = &Op{SQL: "{0... AND }", Precedence: Conjunction}
	opOr         = &Op{SQL: "{0... OR }", Precedence: Disjunction}
	opAllTrue    = &Op{Name: "all true", SQL: "({0... AND }) IS TRUE", Precedence: Comparison}
	opNot        = &Op{SQL: "NOT {0}", Precedence: Negation}
	opIsNull     = &Op{SQL: "{0} IS NULL", Precedence: Comparison}
	opIsNotNull  = &Op{SQL: "{0} IS NOT NULL", Precedence: Comparison}
	opIsTrue     = &Op{SQL: "{0} IS TRUE", Precedence: Comparison}
	opIsNotTrue  = &Op{SQL: "{0} IS NOT TRUE", Precedence: Comparison}
	opIsNotFalse = &Op{SQL: "{0} IS NOT FALSE", Precedence: Comparison}
	opCoalesce   = &Op{SQL: "coalesce({0...})"}

	opposites = map[*Op]*Op{
		opIsNull: opIsNotNull, opIsNotNull: opIsNull,
		opIsTrue: opIsNotTrue, opIsNotTrue: opIsTrue,
		opNotDistinct: opDistinct, opDistinct: opNotDistinct,
	}
)

// And is true if all of xs are, in three-valued logic.
func And(xs ...Expr) Expr { return connect(opAnd, True, False, xs) }

// AllTrue is true if all of xs are, and otherwise false. A dialect may spell it for speed over many.
func AllTrue(xs ...Expr) Expr { return opAllTrue.raw(BooleanType, xs...) }

// Or is true if any of xs is, in three-valued logic.
func Or(xs ...Expr) Expr { return connect(opOr, False, True, xs) }

// mostFlattened keeps a long chain from being copied at each operator, and x AND x from doubling.
const mostFlattened = 500

func connect(op *Op, neutral, decisive Expr, xs []Expr) Expr {
	var args []Expr
	for _, x := range xs {
		call, _ := x.(*Call)
		switch {
		case x == decisive:
			return x
		case call != nil && call.Op == op && len(call.Args) < mostFlattened:
			args = append(args, call.Args...)
		case x != neutral:
			args = append(args, Cast(x, BooleanType))
		}
	}
	switch len(args) {
	case 0:
		return neutral
	case 1:
		return args[0]
	}
	return op.raw(BooleanType, args...)
}

// Not negates x; unknown stays unknown.
func Not(x Expr) Expr {
	if b, ok := ValueOf[bool](x); ok {
		return Bool(!b)
	}
	if call, ok := x.(*Call); ok {
		if call.Op == opNot {
			return call.Args[0]
		}
		if opposite := opposites[call.Op]; opposite != nil {
			return opposite.raw(BooleanType, call.Args...)
		}
	}
	return opNot.raw(BooleanType, Cast(x, BooleanType))
}

// IsNull is true if x is null, and otherwise false.
func IsNull(x Expr) Expr {
	if l, ok := x.(*Literal); ok {
		return Bool(l.Value == nil)
	}
	return opIsNull.raw(BooleanType, x)
}

// IsNotNull is the opposite of IsNull.
func IsNotNull(x Expr) Expr { return Not(IsNull(x)) }

// IsTrue is true if x is true, and otherwise false.
func IsTrue(x Expr) Expr {
	if l, ok := x.(*Literal); ok {
		return Bool(l.Value == true)
	}
	return opIsTrue.raw(BooleanType, x)
}

// IsNotFalse is false if x is false, and otherwise true.
func IsNotFalse(x Expr) Expr {
	if l, ok := x.(*Literal); ok {
		return Bool(l.Value != false)
	}
	return opIsNotFalse.raw(BooleanType, x)
}

// Coalesce returns the first of xs that is not null.
func Coalesce(xs ...Expr) Expr {
	xs, t := unified(xs...)
	xs = slices.DeleteFunc(xs, IsNullLiteral)
	switch {
	case len(xs) == 0:
		return NullOf(t)
	case len(xs) == 1 || isPresent(xs[0]):
		return xs[0]
	}
	return opCoalesce.raw(t, xs...)
}

// A When is one branch of Case or Switch.
type When struct{ Test, Then Expr }

// If is then where test is true, and otherwise where it is false or unknown.
func If(test, then, otherwise Expr) Expr { return Case(otherwise, When{test, then}) }

// Case returns the result of the first branch whose test is true, or otherwise.
func Case(otherwise Expr, branches ...When) Expr {
	var open []When
	for _, b := range branches {
		if b.Test == True {
			otherwise = Cast(b.Then, ofKind(b.Then.Type(), otherwise))
			break
		}
		if b.Test == False || IsNullLiteral(b.Test) {
			otherwise = Cast(otherwise, ofKind(otherwise.Type(), b.Then))
			continue
		}
		open = append(open, b)
	}
	return choose(nil, open, otherwise)
}

// ofKind returns t with the kind that it has in common with other, so that
// dropping a branch does not change the kind of a result.
func ofKind(t format.Type, other Expr) format.Type {
	if t.Kind == format.Null {
		return other.Type().Plain()
	}
	t.Kind, _ = format.CommonKind(t.Kind, other.Type().Kind)
	return t
}

// Switch returns the result of the branch whose test equals x, a whole number or a boolean, or otherwise.
func Switch(x, otherwise Expr, branches ...When) Expr { return choose(x, branches, otherwise) }

func choose(subject Expr, branches []When, otherwise Expr) Expr {
	t := otherwise.Type()
	for _, b := range branches {
		t = format.Common(t, b.Then.Type())
	}
	if !slices.ContainsFunc(branches, func(b When) bool { return b.Then != otherwise && !allNull(b.Then, otherwise) }) {
		return Cast(otherwise, t)
	}
	var sql strings.Builder
	var args []Expr
	write := func(keyword string, x Expr) {
		fmt.Fprintf(&sql, "%s {%d} ", keyword, len(args))
		args = append(args, x)
	}
	if subject != nil {
		write("CASE", subject)
	} else {
		sql.WriteString("CASE ")
	}
	for _, b := range branches {
		write("WHEN", b.Test)
		if IsNullLiteral(b.Then) && !IsNullLiteral(otherwise) {
			sql.WriteString("THEN NULL ")
		} else {
			write("THEN", Cast(b.Then, t))
		}
	}
	if !IsNullLiteral(otherwise) {
		write("ELSE", Cast(otherwise, t))
	}
	return (&Op{SQL: sql.String() + "END"}).raw(t, args...)
}

// Strict returns result, but null where any of args is null.
func Strict(result Expr, args ...Expr) Expr {
	return If(And(each(args, IsNotNull)...), result, Null)
}
