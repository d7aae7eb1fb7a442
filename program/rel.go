package program

import (
	"math"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Column is a reference to a value in each row of a relation. It is known by
// its address, and exactly one node defines it. Its name only labels the SQL.
type Column struct {
	Name string
	typ  format.Type
}

// NewColumn returns a column for a node to define.
func NewColumn(name string, t format.Type) *Column { return &Column{name, t} }

// Type implements functions.Expr.
func (c *Column) Type() format.Type { return c.typ }

// A Def defines a column as an expression.
type Def struct {
	Column *Column
	Expr   fn.Expr
}

// Define returns a new column that holds x.
func Define(name string, x fn.Expr) Def { return Def{NewColumn(name, x.Type()), x} }

// A SortKey orders rows by a value. Nulls come last in both directions.
type SortKey struct {
	Expr       fn.Expr
	Descending bool
}

// A Rel is a node of the plan: a set of rows, with no order.
type Rel interface {
	// Size returns what is known of the number of rows.
	Size() Size
}

// MaxRows is more rows than any relation is taken to have.
const MaxRows = 1e12

// A Size bounds a number of rows.
type Size struct {
	Most float64
	// Exact is set if there are exactly Most rows.
	Exact bool
}

// Size implements Rel for the nodes that embed it.
func (s sized) Size() Size { return Size(s) }

type sized Size

func atMost(rows float64) sized { return sized{Most: min(rows, MaxRows)} }

// Scan reads stored columns of a table.
type Scan struct {
	sized
	Table *Table
	// Stored gives each column's name in the table.
	Stored map[*Column]string
}

// NewScan returns a scan that has no columns yet.
func NewScan(table *Table) *Scan { return &Scan{sized(table.Size), table, map[*Column]string{}} }

// Read returns a stored column, or null if it has no name.
func (s *Scan) Read(name, stored string, t format.Type) fn.Expr {
	if stored == "" {
		return fn.NullOf(t)
	}
	column := NewColumn(name, t)
	s.Stored[column] = stored
	return column
}

// Values is rows of constants.
type Values struct {
	sized
	Columns []*Column
	Rows    [][]fn.Expr
}

// NewValues returns constant rows, with new columns of the given names and
// types. A type is widened to hold its values.
func NewValues(columns []*Column, rows [][]fn.Expr) *Values {
	unify(columns, rows)
	return &Values{sized{float64(len(rows)), true}, columns, rows}
}

// unify widens each column to hold its expression in every row, and casts those to it.
func unify(columns []*Column, rows [][]fn.Expr) {
	for i, column := range columns {
		for _, row := range rows {
			column.typ = format.Common(column.typ, row[i].Type())
		}
		for _, row := range rows {
			row[i] = fn.Cast(row[i], column.typ)
		}
	}
}

// Filter keeps the rows for which Test is true.
type Filter struct {
	sized
	Input Rel
	Test  fn.Expr
	// Apart asks for a statement of its own.
	Apart bool
}

// NewFilter returns the rows of input for which test is true.
func NewFilter(input Rel, test fn.Expr) Rel {
	if test == fn.True {
		return input
	}
	return &Filter{atMost(input.Size().Most), input, fn.Cast(test, fn.BooleanType), false}
}

// Extend adds columns to those of its input. A definition may use the ones before it.
type Extend struct {
	sized
	Input Rel
	Defs  []Def
}

// NewExtend returns input with more columns.
func NewExtend(input Rel, defs ...Def) Rel {
	if len(defs) == 0 {
		return input
	}
	return &Extend{sized(input.Size()), input, defs}
}

// Project has only the columns that it defines.
type Project struct {
	sized
	Input Rel
	Defs  []Def
}

// NewProject returns a row of new columns for each row of input.
func NewProject(input Rel, defs ...Def) *Project { return &Project{sized(input.Size()), input, defs} }

// Aggregate has one row for each combination of its keys, nulls included, and
// exactly one if there are no keys. It has only the columns that it defines.
type Aggregate struct {
	sized
	Input      Rel
	Keys, Defs []Def
	// Sets, if any, group the input several times, each by the keys at some
	// positions. The other keys are null in its rows, and fn.Grouping tells them from nulls in the data.
	Sets [][]int
	// Apart asks for a statement of its own, so that its memory is free again before the next starts.
	Apart bool
}

// GroupBySets sets Sets. The keys must be distinct columns.
func (a *Aggregate) GroupBySets(sets [][]int) {
	a.Sets, a.sized = sets, atMost((a.Input.Size().Most+1)*float64(len(sets)))
}

// NewAggregate groups input. Reduce adds what is computed for each group.
func NewAggregate(input Rel, keys ...Def) *Aggregate {
	if len(keys) == 0 {
		return &Aggregate{sized: sized{1, true}, Input: input}
	}
	return &Aggregate{sized: atMost(input.Size().Most), Input: input, Keys: keys}
}

// Reduce adds a column that holds an aggregate call.
func (a *Aggregate) Reduce(name string, aggregate fn.Expr) *Column {
	def := Define(name, aggregate)
	a.Defs = append(a.Defs, def)
	return def.Column
}

// Members returns the list of value for the rows of each group where the test is true.
func (a *Aggregate) Members(name string, value, where fn.Expr, order []fn.Expr) *fn.Members {
	return &fn.Members{
		Value: value, Where: where, Order: order, Most: a.Input.Size().Most,
		Reduce: func(aggregate fn.Expr) fn.Expr { return a.Reduce(name, aggregate) },
	}
}

// Window adds a column that is computed over the rows of each partition.
type Window struct {
	sized
	Input     Rel
	Def       Def
	Partition []fn.Expr
	Order     []SortKey
	// Extent, if set, is the part of the partition that an aggregate takes in.
	Extent *Extent
	// Head, if positive, says that no reader needs the rows after that many in the order. There is then no partition.
	Head int
}

// An Extent is the rows from one offset from the current row to another. Earlier rows are at negative offsets.
type Extent struct {
	// ByValue measures offsets in the value of the one sort key, not in rows.
	ByValue  bool
	From, To int
}

// Unbounded is the offset of the end of a partition, and -Unbounded that of its start.
const Unbounded = math.MaxInt

// NewWindow returns input with one more column, whose expression is a window call.
func NewWindow(input Rel, def Def, partition []fn.Expr, order []SortKey) *Window {
	return &Window{sized(input.Size()), input, def, partition, order, nil, 0}
}

// JoinKind says which rows a Join keeps.
type JoinKind uint8

// The kinds of join.
const (
	// Inner keeps the pairs that match.
	Inner JoinKind = iota
	// Left also keeps the rows on the left that match nothing.
	Left
	// Lookup is Left where no row has more than one match.
	Lookup
	// Full keeps the rows on both sides that match nothing.
	Full
)

// Join pairs the rows of two relations, which must have no column in common.
type Join struct {
	sized
	Kind        JoinKind
	Left, Right Rel
	On          fn.Expr
}

// NewJoin returns the pairs for which on is true.
func NewJoin(kind JoinKind, left, right Rel, on fn.Expr) *Join {
	size := sized(left.Size())
	if kind != Lookup {
		size = atMost((size.Most + 1) * (right.Size().Most + 1))
	}
	return &Join{size, kind, left, right, on}
}

// SameKeys is the condition that two lists of keys agree; null is a key like any other.
func SameKeys(left, right []fn.Expr) fn.Expr {
	tests := make([]fn.Expr, len(left))
	for i := range left {
		tests[i] = fn.Same(left[i], right[i])
	}
	return fn.And(tests...)
}

// Expand repeats each row once for each of Values that is not null, which it adds as Column.
type Expand struct {
	sized
	Input  Rel
	Column *Column
	Values []fn.Expr
	// Failures is set if Values are outcomes, and Builder.Failures says what becomes of them.
	Failures bool
}

// NewExpand returns an Expand whose column has the given name.
func NewExpand(input Rel, name string, values []fn.Expr) *Expand {
	column := NewColumn(name, fn.CommonType(values...))
	for i, value := range values {
		values[i] = fn.Cast(value, column.typ)
	}
	return &Expand{atMost(input.Size().Most * float64(len(values))), input, column, values, false}
}

// Union has the rows of all its inputs, and only the columns that it defines.
type Union struct {
	sized
	Columns []*Column
	Inputs  []Rel
	// Rows holds, for each input, an expression for each column.
	Rows [][]fn.Expr
}

// NewUnion appends inputs. Its columns are new, and are widened as in NewValues.
func NewUnion(columns []*Column, inputs []Rel, rows [][]fn.Expr) Rel {
	if len(inputs) == 0 {
		return NewValues(columns, nil)
	}
	unify(columns, rows)
	var most float64
	for _, input := range inputs {
		most += input.Size().Most
	}
	return &Union{atMost(most), columns, inputs, rows}
}

// A Query asks for values from each row of a relation.
type Query struct {
	Rel   Rel
	Defs  []Def
	Order []SortKey
}

// A Subquery is an expression that reads another relation. With a Needle, it is
// whether that is among the relation's values, which must not be null. Without,
// it is the value in the relation's only row.
type Subquery struct {
	Needle fn.Expr
	Rel    Rel
	Value  fn.Expr
}

// Type implements functions.Expr.
func (s *Subquery) Type() format.Type {
	if s.Needle != nil {
		return fn.BooleanType
	}
	return s.Value.Type()
}

// RowCount returns the number of rows in rel.
func RowCount(rel Rel) fn.Expr {
	size := rel.Size()
	if size.Exact {
		return fn.Int(int(size.Most))
	}
	all := NewAggregate(rel)
	return &Subquery{Rel: all, Value: all.Reduce("records", fn.CountWhere(fn.True, size.Most))}
}
