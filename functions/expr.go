// Package functions holds the typed expressions of a plan and the catalogue of
// functions that build them.
//
// Building an expression is also what types it. Each constructor bounds the
// digits of its result and inserts the casts that keep it exact, or makes it
// approximate past format.MaxDigits. Callers check kinds; constructors assume them.
package functions

import (
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// An Expr is a Literal, a Call, or a reference into a plan. Expressions are
// immutable, and one that is used twice is computed once.
type Expr interface{ Type() format.Type }

// The types that carry no bounds.
var (
	BooleanType = format.Type{Kind: format.Boolean}
	StringType  = format.Type{Kind: format.String}
)

// A Literal is a constant.
type Literal struct {
	Value format.Value
	typ   format.Type
}

// Type implements Expr.
func (l *Literal) Type() format.Type { return l.typ }

// The literals that need no constructor.
var (
	Null  Expr = &Literal{}
	True  Expr = &Literal{true, BooleanType}
	False Expr = &Literal{false, BooleanType}
)

// Constant returns a value of the given kind as a literal.
func Constant(kind format.Kind, value format.Value) Expr {
	switch v := value.(type) {
	case nil:
		return NullOf(format.Field{Kind: kind, Length: 1}.DeclaredType())
	case bool:
		return Bool(v)
	case decimal.Decimal:
		d, err := format.ParseNumber([]byte(v.String()), '.')
		if err != nil {
			return &Literal{v, format.Approximate(kind, format.Above(v.Abs().InexactFloat64()))}
		}
		return &Literal{v, d.Type(kind)}
	}
	return &Literal{value, format.Type{Kind: kind}}
}

// NullOf returns the null of a type.
func NullOf(t format.Type) Expr { return &Literal{typ: t} }

// Bool returns True or False.
func Bool(b bool) Expr {
	if b {
		return True
	}
	return False
}

// Int returns a whole number.
func Int(n int) Expr { return Constant(format.Integer, decimal.NewFromInt(int64(n))) }

// Str returns a string.
func Str(s string) Expr { return &Literal{s, StringType} }

// ValueOf returns the value of x if it is a literal that holds a T.
func ValueOf[T any](x Expr) (value T, ok bool) {
	if l, isLiteral := x.(*Literal); isLiteral {
		value, ok = l.Value.(T)
	}
	return value, ok
}

// IsNullLiteral reports whether x is a constant null.
func IsNullLiteral(x Expr) bool {
	l, ok := x.(*Literal)
	return ok && l.Value == nil
}

// isPresent reports whether x is a constant other than null.
func isPresent(x Expr) bool {
	l, ok := x.(*Literal)
	return ok && l.Value != nil
}

// Precedence is how tightly an infix operator binds in SQL.
type Precedence uint8

// The precedences, from the loosest. SQL that is Atomic never needs brackets.
const (
	Atomic Precedence = iota
	Disjunction
	Conjunction
	Negation
	Comparison
	Additive
	Multiplicative
	Unary
)

// An Op is an operation that an engine carries out: SQL, or else a Go function.
type Op struct {
	// SQL is a template in DuckDB's dialect. {0} is the first argument, {1...} the
	// second and all after it, and {0... OR } all of them with OR between. {type} is the type
	// of the result, {digits} its digits before the mark, and {} a brace. {over} is
	// where a window's OVER clause goes, if that is not at the end.
	SQL string
	// Name is set if another dialect may have to spell it as a whole, and not function by function.
	Name       string
	Precedence Precedence
	Go         *GoFunc
	// Stops is set if the operation may end the run.
	Stops bool
	// Picks is set if it is an aggregate that gives its first argument in a row that the others choose.
	Picks bool
	// Repeats is set if an argument that the template has twice must be written twice, and not named.
	Repeats bool
}

// A Call applies an operation to arguments.
type Call struct {
	Op   *Op
	Args []Expr

	typ   format.Type
	stops bool
}

// MayStop reports whether computing x may end the run. It must then be
// computed only where the expression around it asks for it.
func MayStop(x Expr) bool {
	call, ok := x.(*Call)
	return ok && call.stops
}

// Type implements Expr.
func (c *Call) Type() format.Type { return c.typ }

// With returns a call that has the type of c, and another operation and arguments.
func (c *Call) With(op *Op, args ...Expr) *Call { return &Call{op, args, c.typ, c.stops} }

// Of returns op applied to args, giving a value of type t. Arguments that are
// held as codes are passed as their text.
func (op *Op) Of(t format.Type, args ...Expr) Expr { return op.raw(t, each(args, decoded)...) }

// raw is Of for an operation that also works on codes.
func (op *Op) raw(t format.Type, args ...Expr) Expr {
	return &Call{op, args, t, op.Stops || slices.ContainsFunc(args, MayStop)}
}

func each(xs []Expr, f func(Expr) Expr) []Expr {
	mapped := make([]Expr, len(xs))
	for i, x := range xs {
		mapped[i] = f(x)
	}
	return mapped
}

func anyNull(xs ...Expr) bool { return slices.ContainsFunc(xs, IsNullLiteral) }

func allNull(a, b Expr) bool { return IsNullLiteral(a) && IsNullLiteral(b) }

// Placeholder returns a named value of type t that the caller of the SQL will bind.
func Placeholder(name string, t format.Type) Expr {
	return (&Op{Name: "parameter", SQL: "CAST(getvariable({0}) AS {type})"}).Of(t, Str(name))
}

// StopMark starts the engine's error text when Stop has ended a run.
const StopMark = "edit stops: "

var opStop = &Op{Name: "stop", SQL: "CAST(error({0}) AS {type})", Stops: true}

// Stop returns an expression of type t that ends the run with a message when it is computed.
func Stop(t format.Type, message ...Expr) Expr {
	return opStop.Of(t, Concat(append([]Expr{Str(StopMark)}, message...)...))
}
