package functions

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// A Relation is one of the six ways to compare two values.
type Relation string

// The relations, as SQL and most rule languages spell them.
const (
	Equal          Relation = "="
	NotEqual       Relation = "<>"
	Less           Relation = "<"
	LessOrEqual    Relation = "<="
	Greater        Relation = ">"
	GreaterOrEqual Relation = ">="
)

var (
	opNotDistinct = &Op{Name: "same", SQL: "{0} IS NOT DISTINCT FROM {1}", Precedence: Comparison}
	opEqual       = &Op{SQL: "{0} = {1}", Precedence: Comparison}
	opDistinct    = &Op{SQL: "{0} IS DISTINCT FROM {1}", Precedence: Comparison}
	opInPacked    = &Op{Name: "in packed", SQL: "{0} IN (SELECT unnest(string_split({1}, '|')))", Precedence: Comparison}
	opWithin      = &Op{Name: "within", SQL: "{0} BETWEEN {1} AND {2}", Precedence: Comparison}
	opIn          = &Op{SQL: "{0} IN ({1...})", Precedence: Comparison}
)

// holds reports whether r is true of two values whose order is -1, 0 or 1.
func (r Relation) holds(order int) bool {
	return slices.Contains([][]Relation{
		{Less, LessOrEqual, NotEqual},
		{Equal, LessOrEqual, GreaterOrEqual},
		{Greater, GreaterOrEqual, NotEqual},
	}[order+1], r)
}

func (r Relation) op() *Op {
	return &Op{Name: string(r), SQL: "{0} " + string(r) + " {1}", Precedence: Comparison}
}

// mirrored returns the relation that holds with the sides swapped.
func (r Relation) mirrored() Relation {
	switch r {
	case Less:
		return Greater
	case Greater:
		return Less
	case LessOrEqual:
		return GreaterOrEqual
	case GreaterOrEqual:
		return LessOrEqual
	}
	return r
}

// Compare returns whether a and b are in the relation; unknown if either is null.
func Compare(a Expr, r Relation, b Expr) Expr {
	if anyNull(a, b) {
		return NullOf(BooleanType)
	}
	if x, y, ok := exactConstants(a, b); ok {
		return Bool(r.holds(x.Cmp(y)))
	}
	if a.Type().IsExact() && b.Type().IsExact() && !CommonType(a, b).IsExact() {
		// No decimal holds both, but one holds their whole parts and one their fractions.
		wholeA, wholeB := Truncate(a), Truncate(b)
		return If(Compare(wholeA, Equal, wholeB), Compare(fraction(a), r, fraction(b)), Compare(wholeA, r, wholeB))
	}
	if x := cmp.Or(compareUnrounded(a, r, b), compareUnrounded(b, r.mirrored(), a)); x != nil {
		return x
	}
	op := r.op()
	if r != Equal && r != NotEqual {
		a, b = byStart(a), byStart(b)
	} else if isCode(b, a) || isCode(a, b) {
		return op.raw(BooleanType, a, b)
	}
	return op.raw(BooleanType, Comparable(a, b)...)
}

// Eq is Compare for equality.
func Eq(a, b Expr) Expr { return Compare(a, Equal, b) }

// Same is true if a equals b or both are null, and otherwise false.
func Same(a, b Expr) Expr {
	switch {
	case IsNullLiteral(b):
		return IsNull(a)
	case IsNullLiteral(a):
		return IsNull(b)
	}
	return opNotDistinct.raw(BooleanType, Comparable(a, b)...)
}

// Equating returns a test that is true where x is. Each Same that it joins with And becomes Eq if neverNull holds of an operand.
func Equating(x Expr, neverNull func(Expr) bool) Expr {
	switch call, ok := x.(*Call); {
	case ok && call.Op == opAnd:
		return And(each(call.Args, func(x Expr) Expr { return Equating(x, neverNull) })...)
	case ok && call.Op == opNotDistinct && slices.ContainsFunc(call.Args, neverNull):
		return call.With(opEqual, call.Args...)
	}
	return x
}

// Comparable returns xs in a form that SQL compares rightly. If any is
// approximate, all are taken to 14 significant digits.
func Comparable(xs ...Expr) []Expr {
	switch t := CommonType(xs...); {
	case t.IsApproximate():
		return each(xs, Significant)
	case t.IsExact() && t.Storage() != format.Decimal128:
		return xs
	}
	xs, _ = unified(xs...)
	return xs
}

// In returns whether x equals any of list, whose nulls are ignored; unknown if x is null.
func In(x Expr, list ...Expr) Expr {
	list = slices.DeleteFunc(slices.Clone(list), IsNullLiteral)
	if len(list) == 0 || IsNullLiteral(x) {
		return Strict(False, x)
	}
	all := append([]Expr{x}, list...)
	var found Expr
	if CommonType(all...).IsApproximate() {
		found = Or(each(list, func(item Expr) Expr { return Eq(x, item) })...)
	} else if packed, ok := pack(list); ok {
		found = opInPacked.Of(BooleanType, x, packed)
	} else {
		found = opIn.Of(BooleanType, Comparable(all...)...)
	}
	if slices.ContainsFunc(list, func(item Expr) bool { return !isPresent(item) }) {
		return Strict(IsTrue(found), x)
	}
	return found
}

// pack joins a long list of string constants into one, which an engine parses many times faster.
func pack(list []Expr) (packed Expr, ok bool) {
	const long = 64
	if len(list) < long {
		return nil, false
	}
	texts := make([]string, len(list))
	for i, item := range list {
		if texts[i], ok = ValueOf[string](item); !ok || item.Type().Kind != format.String || strings.Contains(texts[i], "|") {
			return nil, false
		}
	}
	return Str(strings.Join(texts, "|")), true
}

var opUnpacked = &Op{SQL: "string_split({0}, '|')"}

// Texts returns some strings as one SQL list.
func Texts(texts []string) Expr {
	list := make([]Expr, len(texts))
	for i, text := range texts {
		list[i] = Str(text)
	}
	if packed, ok := pack(list); ok {
		return opUnpacked.Of(listOf(StringType), packed)
	}
	return opArray.Of(listOf(StringType), list...)
}

func exactConstants(a, b Expr) (x, y decimal.Decimal, ok bool) {
	x, okA := ValueOf[decimal.Decimal](a)
	y, okB := ValueOf[decimal.Decimal](b)
	return x, y, okA && okB && a.Type().IsExact() && b.Type().IsExact()
}
