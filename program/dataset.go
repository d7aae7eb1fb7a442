package program

import (
	"iter"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// RowType is the type of a record's position in its input.
var RowType = fn.CountType(MaxRows)

// A Field is a field of a dataset at one point in a program.
type Field struct {
	format.Field
	Value fn.Expr
	// Unread is the original text of a cell that could not be read, and otherwise null.
	Unread fn.Expr
	// Carried is set for a column that the format does not name. Rules do not see it.
	Carried bool
	// Origin, unless nil or null, numbers the spelling of the cell's file, for Builder.Reread.
	Origin fn.Expr
}

// NewField returns a field that holds a computed value.
func NewField(name string, value fn.Expr) Field {
	return Field{Field: format.Field{Name: name, Kind: value.Type().Kind}, Value: value, Unread: fn.Null}
}

// Text returns the cell as it is written to a text file.
func (f Field) Text() fn.Expr { return fn.Coalesce(fn.FullText(f.Value), f.Unread) }

// A Dataset is a relation with the names, keys and order that users know it by.
type Dataset struct {
	Name string
	Frame
	Fields []Field
	// Keys are the positions of the fields that identify a record.
	Keys []int
	// Row is the record's position in its input, or null.
	Row   fn.Expr
	Order []SortKey
	// Unique, if not empty, lists values on which no two records are known to agree.
	Unique []fn.Expr
	// Open is set if a run may have carried columns that analysis cannot know.
	Open     bool
	Verdicts *Verdicts
}

// Clone returns a dataset that changes to d do not affect.
func (d *Dataset) Clone() *Dataset {
	clone := *d
	clone.Fields = slices.Clone(d.Fields)
	return &clone
}

// Index returns the position of the named field, in any letter case, or -1.
func (d *Dataset) Index(name string) int {
	for i := range d.Fields { // by position, since a field is costly to copy
		if f := &d.Fields[i]; !f.Carried && strings.EqualFold(f.Name, name) {
			return i
		}
	}
	return -1
}

// Names returns the names of the fields that rules see.
func (d *Dataset) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, f := range d.Fields {
			if !f.Carried && !yield(f.Name) {
				return
			}
		}
	}
}

// Values returns the values of the fields at the given positions.
func (d *Dataset) Values(fields []int) []fn.Expr {
	values := make([]fn.Expr, len(fields))
	for i, field := range fields {
		values[i] = d.Fields[field].Value
	}
	return values
}

// KeyText returns the fields at the given positions as a finding's KEYS shows them.
func (d *Dataset) KeyText(fields []int) fn.Expr {
	labelled := make([]fn.Labelled, len(fields))
	for i, field := range fields {
		labelled[i] = fn.Labelled{Label: d.Fields[field].Name, Value: d.Fields[field].Text()}
	}
	return fn.Listing(labelled...)
}

// UniqueOn reports whether no two records can agree on the fields at the given positions.
func (d *Dataset) UniqueOn(fields []int) bool {
	values := d.Values(fields)
	return len(d.Unique) > 0 && !slices.ContainsFunc(d.Unique, func(x fn.Expr) bool { return !slices.Contains(values, x) })
}

// Sort puts the records in a new order; those that tie keep the old one.
func (d *Dataset) Sort(keys []SortKey) {
	d.Order = slices.Concat(keys, d.Order)
	for i, key := range keys {
		d.Order[i].Expr = fn.Sortable(key.Expr)
	}
}

// Position returns a positive whole number that puts the records in their order.
func (d *Dataset) Position() fn.Expr {
	if len(d.Order) != 1 || d.Order[0].Descending || d.Order[0].Expr.Type().Kind != format.Integer {
		d.Order = Ascending(d.Frame.Position(d.Order))
	}
	return d.Order[0].Expr
}

// Append adds a record at the end for each row of rel, in the given order. It has
// the values given for fields at some positions, and is null in the others.
func (d *Dataset) Append(rel Rel, order []SortKey, values map[int]fn.Expr) {
	position, created := d.Position(), Frame{rel}
	last := fn.Int(int(position.Type().Bound()))
	createdPosition := fn.Add(last, created.Position(order))

	stack := NewStack(d.Rel, created.Rel)
	merge := func(name string, before, after fn.Expr) fn.Expr {
		return stack.Column(name, func(i int) fn.Expr { return []fn.Expr{before, after}[i] })
	}
	for i := range d.Fields {
		f := &d.Fields[i]
		f.Value, f.Unread = merge(f.Name, f.Value, values[i]), merge(f.Name+"_unread", f.Unread, nil)
		if f.Origin != nil {
			f.Origin = merge(f.Name+"_origin", f.Origin, constantOrNull(f.Origin))
		}
	}
	d.Row = merge("record", d.Row, nil)
	d.Order = Ascending(merge("position", position, createdPosition))
	d.Unique, d.Verdicts = nil, d.Verdicts.Moved(stack, 0)
	d.Rel = stack.Union()
}

func constantOrNull(x fn.Expr) fn.Expr {
	if _, ok := x.(*fn.Literal); ok {
		return x
	}
	return fn.Null
}

// Query asks for cell(field) of every field, with the records in order.
func (d *Dataset) Query(cell func(Field) fn.Expr) Query {
	q := Query{Rel: d.Rel, Order: d.Order}
	for _, f := range d.Fields {
		q.Defs = append(q.Defs, Define(f.Name, cell(f)))
	}
	return q
}
