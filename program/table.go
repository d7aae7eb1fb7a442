package program

import (
	"iter"
	"math"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Table is an input as an engine holds it, with what is known of its
// contents. Checks that those facts already settle are left out of the plan.
type Table struct {
	Name string
	// From is the SQL that reads the table. If it is empty, Name is.
	From string
	Size Size
	// Fields has the format's fields in order, then the carried columns.
	Fields []StoredField
	// Row names the column of record positions, if there is one.
	Row string
	// InOrder is set if From gives the records in the order of Row, on an engine that keeps any order.
	InOrder bool
	// Unordered is set if the records have no order, as on a server.
	Unordered bool
	// Malformed names the column, if any, that has the text of each record with too few or too many cells.
	Malformed string
	// UniqueKeys is set if no two records are known to share the format's keys.
	UniqueKeys bool
	// Stretches, if the table was loaded, part its records by how their files spell values.
	Stretches []Stretch
}

// A StoredField is one field of a Table.
type StoredField struct {
	Name string
	// Column names the column of values.
	Column string
	Type   format.Type
	// Mistyped and Overlong name the columns, if any, that have the text of
	// cells that are not of the field's type, and of numbers with too many digits.
	Mistyped, Overlong string
	// StatedMissing names the column, if any, that is not null where a mandatory value is missing on purpose.
	StatedMissing string
	// Complete is set if no cell is empty.
	Complete bool
	// Longest bounds the characters of a string.
	Longest int
	// LongestBytes bounds its bytes, or is 0 if that is not known.
	LongestBytes int
}

// Columns returns the name and type of each column that the table has.
func (t *Table) Columns() iter.Seq2[string, format.Type] {
	return func(yield func(string, format.Type) bool) {
		more := true
		add := func(name string, t format.Type) { more = more && (name == "" || yield(name, t)) }
		add(t.Row, fn.CountType(t.Size.Most))
		add(t.Malformed, fn.StringType)
		for _, f := range t.Fields {
			add(f.Column, f.Type)
			add(f.Mistyped, fn.StringType)
			add(f.Overlong, fn.StringType)
			add(f.StatedMissing, fn.StringType)
		}
	}
}

// declaredTable returns the table that a format describes when there is no data.
func declaredTable(name string, f *format.Format) *Table {
	t := &Table{Name: name, Size: Size{Most: MaxRows}}
	for _, field := range f.Fields {
		t.Fields = append(t.Fields, StoredField{Name: field.Name, Column: field.Name, Type: field.DeclaredType(), Longest: math.MaxInt})
	}
	return t
}
