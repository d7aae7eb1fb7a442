package program

import (
	"github.com/shopspring/decimal"

	fn "github.com/editgo/edit-go/functions"
)

// A Frame is the rows that expressions are being built over. It gains columns
// as the expressions need them, and never gains or loses a row.
type Frame struct{ Rel Rel }

// Let returns x as a column, so that it is computed once. Constants and columns stay as they are.
func (f *Frame) Let(name string, x fn.Expr) fn.Expr {
	switch x.(type) {
	case *fn.Literal, *Column:
		return x
	}
	def := Define(name, x)
	f.Rel = NewExtend(f.Rel, def)
	return def.Column
}

// Attach adds the columns of the group, if any, whose keys agree with the given
// ones. Null is a key like any other.
func (f *Frame) Attach(groups *Aggregate, keys []fn.Expr) {
	left := make([]fn.Expr, len(keys))
	for i, key := range keys {
		left[i] = f.Let("key", key)
	}
	f.Rel = NewJoin(Lookup, f.Rel, groups, SameKeys(left, Columns(groups.Keys)))
}

// Position returns a whole number that puts the rows in the given order.
func (f *Frame) Position(order []SortKey) fn.Expr {
	return f.Over("position", fn.RowNumber(f.Rel.Size().Most), nil, order, nil)
}

// PositionUpTo is Position for a reader that keeps no row after the last. The frame may lose those.
func (f *Frame) PositionUpTo(order []SortKey, last fn.Expr) fn.Expr {
	const few = 10_000
	position := f.Position(order)
	if n, ok := fn.ValueOf[decimal.Decimal](last); ok && n.LessThanOrEqual(decimal.NewFromInt(few)) {
		f.Rel.(*Window).Head = int(n.IntPart())
	}
	return position
}

// Over returns a window call as a column. The extent may be nil.
func (f *Frame) Over(name string, call fn.Expr, partition []fn.Expr, order []SortKey, extent *Extent) fn.Expr {
	window := NewWindow(f.Rel, Define(name, call), partition, order)
	window.Extent, f.Rel = extent, window
	return window.Def.Column
}

// Columns returns the columns that defs define.
func Columns(defs []Def) []fn.Expr {
	columns := make([]fn.Expr, len(defs))
	for i, def := range defs {
		columns[i] = def.Column
	}
	return columns
}

// DefineAll returns a new column for each of xs, named after it if it is a column.
func DefineAll(xs []fn.Expr) []Def {
	defs := make([]Def, len(xs))
	for i, x := range xs {
		name := "key"
		if column, ok := x.(*Column); ok {
			name = column.Name
		}
		defs[i] = Define(name, x)
	}
	return defs
}

// Ascending returns sort keys that order by each of xs in turn.
func Ascending(xs ...fn.Expr) []SortKey {
	keys := make([]SortKey, len(xs))
	for i, x := range xs {
		keys[i].Expr = x
	}
	return keys
}
