package script

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type unpivotOperation struct {
	keys, fields  []token
	heading, cell variable
}

// A turned is a column that becomes records.
type turned struct {
	program.Field
	heading, filled fn.Expr
	// text is set in place of Value if the loader has to read the cells as another type.
	text fn.Expr
}

func (u *unpivotOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	keys, ok := o.fields(d, u.keys)
	if !ok {
		return nil
	}
	columns := u.columns(o, d, keys)
	d.Position()
	rels := make([]program.Rel, len(columns))
	for i, c := range columns {
		rels[i] = program.NewFilter(d.Rel, c.filled)
	}
	stack := program.NewStack(rels...)
	keep(d, keys)
	d.Remap(func(name string, x fn.Expr) fn.Expr { return stack.Column(name, func(int) fn.Expr { return x }) })
	d.Order = append(d.Order, program.SortKey{Expr: stack.Column("column", fn.Int)})

	heading := program.NewField("", stack.Column(u.heading.name.Text, func(i int) fn.Expr { return columns[i].heading }))
	cell := program.NewField("", stack.Column(u.cell.name.Text, func(i int) fn.Expr { return columns[i].Value }))
	cell.Unread = stack.Column("unread", func(i int) fn.Expr { return columns[i].Unread })
	text := stack.Column("text", func(i int) fn.Expr { return columns[i].text })
	origin := stack.Column("origin", func(i int) fn.Expr { return columns[i].Origin })
	heading.Field, cell.Field = u.heading.field(), u.cell.field()
	d.Name, d.Rel, d.Open = o.output.Text, stack.Union(), false

	reading := program.Reading{Value: fn.Null, Mistyped: fn.Null, Overlong: fn.Null}
	if !fn.IsNullLiteral(text) {
		reading = o.Reread(&d.Frame, text, origin, cell.Field, u.cell.name.Span)
	}
	heading.Value = typed(heading.Value, heading.Kind)
	cell.Value = d.Let(cell.Name, typed(fn.Coalesce(cell.Value, reading.Value), cell.Kind))
	cell.Unread = d.Let(cell.Name+"_unread", fn.Coalesce(cell.Unread, reading.Mistyped, reading.Overlong))
	d.Rel = program.NewFilter(d.Rel, filled(cell)) // a MISSING cell is an empty one
	if !o.add(d, u.heading.name, heading) || !o.add(d, u.cell.name, cell) {
		return nil
	}
	setKeys(d, others(d, len(d.Fields)-1))
	records := d.Frame
	o.CheckReading(o.InspectRecords(d, &records), d, cell.Field, reading)
	return d
}

func (v variable) field() format.Field { return format.Field{Name: v.name.Text, Kind: v.kind} }

// typed returns x, which may be a bare null or a whole number, as a value of a kind.
func typed(x fn.Expr, kind format.Kind) fn.Expr {
	value, _ := fn.Fit(x, format.Field{Kind: kind})
	return value
}

func filled(f program.Field) fn.Expr { return fn.Or(fn.IsNotNull(f.Value), fn.IsNotNull(f.Unread)) }

// columns returns the columns of d that become records.
func (u *unpivotOperation) columns(o *operating, d *program.Dataset, keys []int) (columns []turned) {
	// FIELDS may name carried columns, which only a run can find.
	all, names := d.Clone(), u.fields
	for i := range all.Fields {
		all.Fields[i].Carried = false
	}
	if d.Open && !o.HasData() && names != nil {
		names = slices.DeleteFunc(slices.Clone(names), func(name token) bool {
			_, err := format.Parse(u.heading.kind, name.Text)
			return err == nil && d.Index(name.Text) < 0
		})
	}
	positions, ok := o.measures(all, names, keys)
	if !ok {
		return nil
	}
	for _, i := range positions {
		f := d.Fields[i]
		heading, err := format.Parse(u.heading.kind, f.Name)
		if err != nil && f.Caption != "" {
			if byCaption, captionErr := format.Parse(u.heading.kind, f.Caption); captionErr == nil {
				heading, err = byCaption, nil
			}
		}
		if err != nil {
			o.Errorf(u.heading.name.Span, "a heading of %s cannot be a value of %s: %v; add its column to KEYS, or list the others in FIELDS",
				d.Name, u.heading.name.Text, err)
			continue
		}
		columns = append(columns, u.turn(f, fn.Constant(u.heading.kind, heading)))
	}
	return columns
}

func (u *unpivotOperation) turn(f program.Field, heading fn.Expr) turned {
	c := turned{Field: f, heading: heading, filled: filled(f)}
	switch kind, ok := format.CommonKind(f.Kind, u.cell.kind); {
	case f.Carried || f.Kind == format.String && u.cell.kind != format.String:
		c.Value, c.text = nil, fn.Cast(f.Value, fn.StringType)
	case u.cell.kind == format.String:
		c.Value, c.Unread = f.Text(), nil
	case !ok || kind != u.cell.kind:
		c.Value, c.text, c.Origin = nil, fn.FullText(f.Value), nil
	}
	return c
}
