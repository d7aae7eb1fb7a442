package load

import (
	"fmt"
	"strconv"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// describe joins the blocks into a table, with what the workers have learnt of it.
func (l *loader) describe(workers []*worker) *Loaded {
	types := make([]format.Type, vectorsPerColumn*len(l.columns)+1)
	for i := range types {
		types[i].Kind = format.String
	}
	fields := make([]program.StoredField, len(l.columns))
	for i, column := range l.columns {
		f := program.StoredField{Name: column.Name, Column: store.ColumnName(vectorsPerColumn * i), Complete: true}
		for _, w := range workers {
			c := w.converters[i]
			f.Type, f.Complete, f.Longest = format.Common(f.Type, c.observedType()), f.Complete && !c.hasEmpty, max(f.Longest, c.strings.Longest)
			f.LongestBytes = max(f.LongestBytes, c.strings.LongestBytes)
		}
		fields[i], types[vectorsPerColumn*i] = f, f.Type
	}

	data := store.NewTable(l.space, types, l.blocks)
	ifAny := func(vector int) string {
		if data.IsEmpty(vector) {
			return ""
		}
		return store.ColumnName(vector)
	}
	loaded := &Loaded{Data: data, Notes: l.notes(workers), Table: &program.Table{
		Size: program.Size{Most: float64(data.Rows), Exact: true}, Row: store.RowColumn, InOrder: true, Malformed: ifAny(len(types) - 1),
	}}
	for i, f := range fields {
		first := vectorsPerColumn * i
		f.Type, f.Mistyped, f.Overlong = data.Types[first], ifAny(first+mistypedVector), ifAny(first+overlongVector)
		if f.StatedMissing = ifAny(first + statedMissingVector); data.IsEmpty(first) {
			f.Column = ""
		}
		if !l.columns[i].unnamed || f.Column != "" {
			loaded.Table.Fields = append(loaded.Table.Fields, f)
		}
		if f.Type.IsApproximate() {
			loaded.Notes = append(loaded.Notes, Approximate(f.Name))
		}
	}
	var keys []int
	for _, key := range l.format.Keys {
		keys = append(keys, vectorsPerColumn*key)
	}
	loaded.Table.UniqueKeys = keys != nil && data.Distinct(keys)
	return loaded
}

// Approximate is the note on a field whose numbers no decimal holds.
func Approximate(field string) string {
	return fmt.Sprintf("the numbers in %s span more than %d digits, so they are approximate", field, format.MaxDigits)
}

func (l *loader) notes(workers []*worker) (notes []string) {
	if l.byPosition {
		notes = append(notes, "no header names the fields, so columns were taken by position")
	}
	empty := max(l.above-1, 0) - l.titles
	for _, w := range workers {
		empty += w.emptyRows
	}
	if l.titles > 0 {
		notes = append(notes, "skipped "+count(l.titles, "title row")+" above the header")
	}
	if empty > 0 {
		notes = append(notes, "skipped "+count(empty, "empty row"))
	}
	return notes
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
