package script

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

type unpivotOperation struct {
	keys, fields  []token
	heading, cell variable
}

// A turned is the cells of one column, or of several, with a row for each.
type turned struct {
	program.Field
	rel program.Rel
	// place numbers the column among those that are turned.
	place, heading fn.Expr
	// text is set in place of Value if the loader has to read the cells as another type.
	text fn.Expr
}

func (u *unpivotOperation) transform(o *operating, inputs []*program.Dataset) *program.Dataset {
	d := inputs[0]
	keys, ok := o.fields(d, u.keys)
	if !ok {
		return nil
	}
	d.Position()
	columns := bundled(d.Rel, u.columns(o, d, keys))
	rels := make([]program.Rel, len(columns))
	for i, c := range columns {
		rels[i] = c.rel
	}
	stack := program.NewStack(rels...)
	keep(d, keys)
	d.Remap(func(name string, x fn.Expr) fn.Expr { return stack.Column(name, func(int) fn.Expr { return x }) })
	d.Order = append(d.Order, program.SortKey{Expr: stack.Column("column", func(i int) fn.Expr { return columns[i].place })})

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
		columns = append(columns, u.turn(turned{
			Field: f, rel: program.NewFilter(d.Rel, filled(f)), place: fn.Int(len(columns)), heading: fn.Constant(u.heading.kind, heading),
		}))
	}
	return columns
}

// turn sets what is needed to give the cells of a column the type that they are to have.
func (u *unpivotOperation) turn(c turned) turned {
	f := c.Field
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

// bundled returns columns with those that are texts of one origin, of which
// a sheet may have thousands, taken together in one pass over the records.
func bundled(records program.Rel, columns []turned) (all []turned) {
	var origins []fn.Expr
	texts := map[fn.Expr][]turned{}
	for _, c := range columns {
		if c.text == nil || !fn.IsNullLiteral(c.Unread) {
			all = append(all, c)
			continue
		}
		if texts[c.Origin] == nil {
			origins = append(origins, c.Origin)
		}
		texts[c.Origin] = append(texts[c.Origin], c)
	}
	for _, origin := range origins {
		all = append(all, bundle(records, texts[origin]))
	}
	return all
}

// bundle tags each text with its column, since a row is expanded by only one value.
func bundle(records program.Rel, columns []turned) turned {
	width := len(strconv.Itoa(len(columns)))
	tagged, legend := make([]fn.Expr, len(columns)), make([][]fn.Expr, len(columns))
	for i, c := range columns {
		tag := fn.Str(fmt.Sprintf("%0*d", width, i))
		tagged[i], legend[i] = fn.Strict(fn.Concat(tag, c.text), c.text), []fn.Expr{tag, c.place, c.heading}
	}
	tag, place, heading := program.NewColumn("tag", format.Type{}), program.NewColumn("column", format.Type{}), program.NewColumn("heading", format.Type{})
	tags := program.NewValues([]*program.Column{tag, place, heading}, legend)
	cells := program.NewExpand(records, "cell", tagged)
	return turned{
		Field: columns[0].Field, place: place, heading: heading, text: fn.From(cells.Column, fn.Int(width+1)),
		rel: program.NewJoin(program.Lookup, cells, tags, fn.Eq(fn.Left(cells.Column, fn.Int(width)), tag)),
	}
}
