package functions

import (
	"slices"

	"github.com/editgo/edit-go/format"
)

// A List is any number of values: single ones, and one for each record of a
// group. It is an argument of the list functions, and never part of a plan.
type List []Expr

// Members is the part of a List that has a value for each record of a group.
type Members struct {
	// Value and Where are computed for each record. Those where Where is true belong.
	Value, Where Expr
	// Order gives the records' positions in the list.
	Order []Expr
	// Most bounds the number of records in a group.
	Most float64
	// Reduce computes an aggregate of the records for each group, and returns a reference to it.
	Reduce func(aggregate Expr) Expr

	reduced map[*Op]Expr
}

// Type returns the type of m's values, as a list.
func (m *Members) Type() format.Type { return listOf(m.Value.Type()) }

// Type returns the common type of l's values, as a list.
func (l List) Type() format.Type {
	var t format.Type
	for _, x := range l {
		t = format.Common(t, x.Type().Plain())
	}
	return listOf(t)
}

func listOf(t format.Type) format.Type {
	t = t.Plain()
	t.List = true
	return t
}

// flatten returns one list of any mix of values and lists.
func flatten(xs ...Expr) List {
	var list List
	for _, x := range xs {
		if inner, ok := x.(List); ok {
			list = append(list, inner...)
		} else {
			list = append(list, x)
		}
	}
	return list
}

// reduce returns the aggregate that build makes of m's values, computing each op once.
func (m *Members) reduce(op *Op, build func(value Expr) Expr) Expr {
	if m.reduced == nil {
		m.reduced = map[*Op]Expr{}
	}
	if m.reduced[op] == nil {
		m.reduced[op] = m.Reduce(build(If(m.Where, m.Value, Null)))
	}
	return m.reduced[op]
}

// partials returns one value for each part of l, made by single or by members.
func (l List) partials(single func(Expr) Expr, members func(*Members) Expr) []Expr {
	return each(l, func(x Expr) Expr {
		if m, ok := x.(*Members); ok {
			return members(m)
		}
		return single(x)
	})
}

func orZero(x Expr) Expr { return Coalesce(x, Int(0)) }

// Sum adds the values that are not null, and is null if there are none.
func (l List) Sum() Expr {
	parts := l.partials(numeric, func(m *Members) Expr {
		sum := m.reduce(opSum, func(x Expr) Expr { return SumOf(x, m.Most) })
		if sum.Type().IsApproximate() {
			return floating(opSame, sum.Type().Kind, sum.Type().Bound(), sum)
		}
		return sum
	})
	if len(parts) == 1 {
		return parts[0]
	}
	return If(Or(each(parts, IsNotNull)...), Total(each(parts, orZero)...), Null)
}

// Count counts the values, nulls too.
func (l List) Count() Expr {
	return Total(l.partials(func(Expr) Expr { return Int(1) }, func(m *Members) Expr {
		return orZero(m.reduce(opCountRows, func(Expr) Expr { return CountWhere(m.Where, m.Most) }))
	})...)
}

// CountPresent counts the values that are not null.
func (l List) CountPresent() Expr {
	return Total(l.partials(func(x Expr) Expr { return If(IsNull(x), Int(0), Int(1)) }, func(m *Members) Expr {
		return orZero(m.reduce(opCount, func(x Expr) Expr { return CountOf(x, m.Most) }))
	})...)
}

var (
	opLeast    = &Op{SQL: "least({0...})"}
	opGreatest = &Op{SQL: "greatest({0...})"}
)

// Min returns the least value, skipping nulls.
func (l List) Min() Expr { return l.extreme(opLeast, opMin) }

// Max returns the greatest value, skipping nulls.
func (l List) Max() Expr { return l.extreme(opGreatest, opMax) }

func (l List) extreme(across, within *Op) Expr {
	parts, t := unified(l.partials(decoded, func(m *Members) Expr {
		return m.reduce(within, func(x Expr) Expr { return extremeOf(within, x) })
	})...)
	if len(parts) == 1 {
		return parts[0]
	}
	parts = each(parts, byStart)
	return fromStart(across.Of(parts[0].Type(), parts...), t)
}

// Identical reports whether all the values are equal; null equals null.
func (l List) Identical() Expr {
	present := l.CountPresent()
	return Or(Eq(present, Int(0)), And(Eq(present, l.Count()), Eq(l.Min(), l.Max())))
}

var (
	opArray        = &Op{Name: "list literal", SQL: "[{0...}]"}
	opArrayConcat  = &Op{SQL: "list_concat({0...})"}
	opArrayOf      = &Op{Name: "list of", SQL: "list({0}) FILTER (WHERE {1})"}
	opOrderedArray = &Op{Name: "ordered list of", SQL: "list({0} ORDER BY {2...}) FILTER (WHERE {1})"}
	opContains     = &Op{SQL: "list_contains({0}, {1})"}
	opAllDiffer    = &Op{Name: "all differ", SQL: "list_unique(list_zip({0...})) = len(list_zip({0...}))", Precedence: Comparison}
	opCountTuples  = &Op{Name: "count tuples", SQL: "count(DISTINCT row({1...})) FILTER (WHERE {0})"}
	opArrayText    = &Op{SQL: "concat('[', array_to_string({0}, ', '), ']')"}
)

// array returns the values, each passed through convert, as one SQL list.
func (l List) array(convert func(Expr) Expr, ordered bool) Expr {
	var arrays, singles []Expr
	flush := func() {
		if len(singles) > 0 {
			arrays, singles = append(arrays, opArray.Of(listOf(singles[0].Type()), singles...)), nil
		}
	}
	for _, x := range l {
		m, ok := x.(*Members)
		if !ok {
			singles = append(singles, convert(x))
			continue
		}
		flush()
		op, args := opArrayOf, []Expr{convert(m.Value), m.Where}
		if ordered && len(m.Order) > 0 {
			op, args = opOrderedArray, append(args, m.Order...)
		}
		arrays = append(arrays, m.Reduce(op.Of(listOf(args[0].Type()), args...)))
	}
	flush()
	// Joining also turns the null list of an empty group into an empty one.
	return opArrayConcat.Of(arrays[0].Type(), append(arrays, opArray.Of(arrays[0].Type()))...)
}

// comparing returns the conversion under which values of type t are compared.
func comparing(t format.Type) func(Expr) Expr {
	if t.IsApproximate() {
		return Significant
	}
	return func(x Expr) Expr { return Cast(x, t.Plain()) }
}

func (l List) hasMembers() bool {
	return slices.ContainsFunc(l, func(x Expr) bool { return x.Type().List })
}

// Contains reports whether x is among the values that are not null; unknown if x is null.
func (l List) Contains(x Expr) Expr {
	if !l.hasMembers() {
		return In(x, l...)
	}
	convert := comparing(append(List{x}, l...).Type())
	return opContains.Of(BooleanType, l.array(convert, false), convert(x))
}

// Unique reports whether no two positions agree in all the lists; null equals null.
func Unique(lists ...List) Expr {
	if m := sameRecords(lists); m != nil {
		args := []Expr{m.Where}
		for _, l := range lists {
			args = append(args, comparing(l.Type())(l[0].(*Members).Value))
		}
		return Eq(orZero(m.Reduce(opCountTuples.Of(CountType(m.Most), args...))), lists[0].Count())
	}
	arrays := make([]Expr, len(lists))
	for i, l := range lists {
		arrays[i] = l.array(comparing(l.Type()), len(lists) > 1)
	}
	return opAllDiffer.Of(BooleanType, arrays...)
}

// sameRecords returns the first list's members if every list is one value of those records.
func sameRecords(lists []List) *Members {
	first, _ := lists[0][0].(*Members)
	for _, l := range lists {
		if m, ok := l[0].(*Members); !ok || len(l) > 1 || m.Where != first.Where {
			return nil
		}
	}
	return first
}

func listText(l List) Expr {
	return opArrayText.Of(StringType, l.array(func(x Expr) Expr { return Concat(x) }, true))
}
