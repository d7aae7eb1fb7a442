package program

import (
	"fmt"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Stretch is the records of a table, up to a last ROW, that spell their values alike.
type Stretch struct {
	Last int
	// Spelling is comparable, and only the loader knows more of it.
	Spelling any
}

// origin returns the Field.Origin of the cells of a table.
func (b *Builder) origin(t *Table, row fn.Expr) fn.Expr {
	if len(t.Stretches) == 0 {
		return fn.Null
	}
	branches := make([]fn.When, len(t.Stretches))
	for i, s := range t.Stretches {
		if !slices.Contains(b.spellings, s.Spelling) {
			b.spellings = append(b.spellings, s.Spelling)
		}
		branches[i] = fn.When{Test: fn.Compare(row, fn.LessOrEqual, fn.Int(s.Last)), Then: fn.Int(slices.Index(b.spellings, s.Spelling) + 1)}
	}
	last := len(branches) - 1
	return fn.Case(branches[last].Then, branches[:last]...)
}

// A Reading is what the loader makes of a text. All three are null for an empty or MISSING cell.
type Reading struct {
	Value fn.Expr
	// Mistyped and Overlong are the text if it is not of the field's type, or has too many digits.
	Mistyped, Overlong fn.Expr
}

// Reread adds to a frame the value that a text has as a cell of a field. The
// loader reads each distinct text once, with the layout and decimal mark of the
// file that origin numbers, or as a plain value where origin is null.
func (b *Builder) Reread(frame *Frame, text, origin fn.Expr, field format.Field, at Span) Reading {
	if origin == nil {
		origin = fn.Null
	}
	// The brackets keep the loader from trimming the key by which values find their way back.
	origin, key := frame.Let("origin", fn.Coalesce(origin, fn.Int(0))), frame.Let("text", fn.Concat(fn.Str("["), text, fn.Str("]")))
	texts := NewAggregate(NewFilter(frame.Rel, fn.IsNotNull(text)), Define("origin", origin), Define("text", text), Define("key", key))
	columns := Columns(texts.Keys)

	origins := b.origins(frame.Rel, origin)
	scans := make([]*Scan, len(origins))
	rels := make([]Rel, len(origins))
	for i, n := range origins {
		q := Query{Rel: NewFilter(texts, fn.Eq(columns[0], fn.Int(n))), Defs: DefineAll(columns[1:])}
		table := b.reread(q, n, field, at)
		scans[i] = NewScan(table)
		rels[i] = scans[i]
	}
	stack := NewStack(rels...)
	stored := func(name string, column func(value, key StoredField) (string, format.Type)) fn.Expr {
		return stack.Column(name, func(i int) fn.Expr {
			fields := scans[i].Table.Fields
			stored, t := column(fields[0], fields[1])
			x := scans[i].Read(name, stored, t)
			return fn.Cast(x, t.Plain())
		})
	}
	keys := []fn.Expr{
		stack.Column("origin", func(i int) fn.Expr { return fn.Int(origins[i]) }),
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
func (b *Builder) origins(rel Rel, origin fn.Expr) []int {
	if n, constant := fn.ValueOf[decimal.Decimal](origin); constant {
		return []int{int(n.IntPart())}
	}
	distinct := NewAggregate(rel, Define("origin", origin))
	rows, _ := b.Fetch(distinct, distinct.Keys[0].Column)
	origins := make([]int, max(len(rows), 1))
	for i, row := range rows {
		origins[i] = format.Int(row[0])
	}
	slices.Sort(origins)
	return origins
}

// reread loads the texts and keys of a query. With no data, it returns a table that stands for them.
func (b *Builder) reread(q Query, origin int, field format.Field, at Span) *Table {
	if b.binding.Reread != nil && b.stopped == nil && !b.Failed() {
		table, err := b.binding.Reread(q, field, append([]any{nil}, b.spellings...)[origin])
		if err == nil {
			return table
		}
		b.stopped = fmt.Errorf("%s: %w", at, err)
	}
	return declaredTable(field.Name+"_values", &format.Format{Fields: []format.Field{field, {Name: "[text]", Kind: format.String}}})
}

// CheckReading adds to an inspection the findings of the loader on the cells of a field of d.
func (b *Builder) CheckReading(in *Inspection, d *Dataset, field format.Field, r Reading) {
	c := b.newConformity(d)
	c.readable(field, r.Mistyped)
	c.add(c.length, TooLong(field), fn.IsNull(r.Overlong), fn.Labelled{Label: field.Name, Value: r.Overlong})
	c.inspect(in)
}
