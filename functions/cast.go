package functions

import (
	"slices"

	"github.com/editgo/edit-go/format"
)

var (
	opCast   = &Op{SQL: "CAST({0} AS {type})"}
	opAsCode = &Op{SQL: "TRY_CAST({0} AS {type})"}
	opSame   = &Op{SQL: "{0}"}
)

// Cast returns x as type t, which must hold every value that x takes.
func Cast(x Expr, t format.Type) Expr {
	from := x.Type()
	if from == t {
		return x
	}
	if l, ok := x.(*Literal); ok && (t.Codes == nil || l.Value == nil) {
		return &Literal{l.Value, t}
	}
	if sameStorage(from, t) {
		return opSame.raw(t, x)
	}
	return opCast.raw(t, x)
}

// Uncast returns what x is a Cast of, or else x.
func Uncast(x Expr) Expr {
	if call, ok := x.(*Call); ok && (call.Op == opCast || call.Op == opSame) {
		return call.Args[0]
	}
	return x
}

func sameStorage(a, b format.Type) bool {
	return a.Kind.Numeric() && b.Kind.Numeric() && a.Storage() == b.Storage() && a.Scale() == b.Scale()
}

// CommonType returns the type that holds all of xs.
func CommonType(xs ...Expr) format.Type {
	var t format.Type
	for _, x := range xs {
		t = format.Common(t, x.Type())
	}
	return t
}

// unified returns xs cast to their common type.
func unified(xs ...Expr) ([]Expr, format.Type) {
	t := CommonType(xs...)
	return each(xs, func(x Expr) Expr { return Cast(x, t) }), t
}

func decoded(x Expr) Expr {
	if t := x.Type(); t.Codes != nil {
		return opCast.raw(t.Plain(), x)
	}
	return x
}

// IsDecoded reports whether x is the text of a value that is held as a code.
func IsDecoded(x Expr) bool {
	call, ok := x.(*Call)
	return ok && call.Op == opCast && call.typ.Codes == nil && call.Args[0].Type().Codes != nil
}

// Like returns x held the way that other is held, for a quick test of equality
// between them. It is null where x has a value that other never has.
func Like(x, other Expr) Expr {
	t := other.Type()
	if t.Codes == nil || t.Codes == x.Type().Codes {
		return x
	}
	return opAsCode.Of(t, x)
}

// isCode reports whether x is a string constant among the codes of coded.
func isCode(x, coded Expr) bool {
	s, ok := ValueOf[string](x)
	if codes := coded.Type().Codes; ok && codes != nil {
		_, found := slices.BinarySearch(codes.Values, s)
		return found
	}
	return false
}
