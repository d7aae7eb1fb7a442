package program

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Reading is what the loader makes of a text. All three are null for an empty or MISSING cell.
type Reading struct {
	Value fn.Expr
	// Mistyped and Overlong are the text if it is not of the field's type, or has too many digits.
	Mistyped, Overlong fn.Expr
}

// Reread adds to a frame the value that a text has as a cell of a field. The
// loader reads each distinct text once, with the layout and decimal mark of the
// input that origin names, or as a plain value where origin is null.
func (b *Builder) Reread(frame *Frame, text, origin fn.Expr, field format.Field, at Span) Reading {
	// The brackets keep the loader from trimming the key by which values find their way back.
	origin, key := fn.Concat(origin), frame.Let("text", fn.Concat(fn.Str("["), text, fn.Str("]")))
	texts := NewAggregate(NewFilter(frame.Rel, fn.IsNotNull(text)), Define("origin", origin), Define("text", text), Define("key", key))
	columns := Columns(texts.Keys)

	inputs := b.origins(frame.Rel, origin)
	scans := make([]*Scan, len(inputs))
	rels := make([]Rel, len(inputs))
	for i, input := range inputs {
		q := Query{Rel: NewFilter(texts, fn.Eq(columns[0], fn.Str(input))), Defs: DefineAll(columns[1:])}
		table := b.reread(q, input, field, at)
		scans[i] = &Scan{sized(table.Size), table, map[*Column]string{}}
		rels[i] = scans[i]
	}
	stack := NewStack(rels...)
	stored := func(name string, column func(value, key StoredField) (string, format.Type)) fn.Expr {
		return stack.Column(name, func(i int) fn.Expr {
			fields := scans[i].Table.Fields
			stored, t := column(fields[0], fields[1])
			x := scans[i].read(name, stored, t)
			return fn.Cast(x, t.Plain())
		})
	}
	keys := []fn.Expr{
		stack.Column("origin", func(i int) fn.Expr { return fn.Str(inputs[i]) }),
		stored("key", func(_, key StoredField) (string, format.Type) { return key.Column, key.Type }),
	}
	reading := Reading{
		stored(field.Name, func(f, _ StoredField) (string, format.Type) { return f.Column, f.Type }),
		stored("mistyped", func(f, _ StoredField) (string, format.Type) { return f.Mistyped, fn.StringType }),
		stored("overlong", func(f, _ StoredField) (string, format.Type) { return f.Overlong, fn.StringType }),
	}
	frame.Rel = NewJoin(Lookup, frame.Rel, stack.Union(), fn.And(fn.Eq(origin, keys[0]), fn.Eq(key, keys[1])))
	return reading
}

// origins returns the values that origin has, and at least one.
func (b *Builder) origins(rel Rel, origin fn.Expr) []string {
	if input, constant := fn.ValueOf[string](origin); constant {
		return []string{input}
	}
	distinct := NewAggregate(rel, Define("origin", origin))
	rows, _ := b.Fetch(distinct, distinct.Keys[0].Column)
	if len(rows) == 0 {
		return []string{""}
	}
	inputs := make([]string, len(rows))
	for i, row := range rows {
		inputs[i] = format.Text(row[0])
	}
	slices.Sort(inputs)
	return inputs
}

// reread loads the texts and keys of a query. With no data, it returns a table that stands for them.
func (b *Builder) reread(q Query, input string, field format.Field, at Span) *Table {
	if b.binding.Reread != nil && b.stopped == nil && !b.Failed() {
		table, err := b.binding.Reread(q, input, field)
		if err == nil {
			return table
		}
		b.stopped = fmt.Errorf("%s: %w", at, err)
	}
	return DeclaredTable(field.Name+"_values", &format.Format{Fields: []format.Field{field, {Name: "[text]", Kind: format.String}}})
}

// CheckReading adds to an inspection the findings of the loader on the cells of a field of d.
func (b *Builder) CheckReading(in *Inspection, d *Dataset, field format.Field, r Reading) {
	c := b.newConformity(d)
	c.readable(field, r.Mistyped)
	c.add(c.length, TooLong(field), fn.IsNull(r.Overlong), fn.Labelled{Label: field.Name, Value: r.Overlong})
	c.inspect(in)
}
