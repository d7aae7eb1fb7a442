package ecl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// DATASET([rows], record), DATASET(row), DATASET(n, transform) or DATASET('name', record, form)
func (l *lowering) datasetForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 1, many)
	if rows, ok := args[0].(*setExpr); ok {
		return l.listed(rows, args[1:], in)
	}
	first := l.eval(args[0], in)
	if r, ok := first.(*row); ok {
		return l.single(r, args[0])
	}
	l.arguments(e, 2, many)
	if items, ok := first.(set); ok {
		layout := l.layoutOf(args[1], in)
		rows := make([]fields, len(items))
		for i, item := range items {
			rows[i] = l.completed(args[0], fields{{scalar: item}}, layout)
		}
		return l.inline(layout, rows)
	}
	if must[scalar](l, args[0], first, "rows or the name of an input").typ.isNumber() {
		return l.project(l.counting(args[0], in), args[1], in)
	}
	return l.input(e, in)
}

// single returns the dataset of one row.
func (l *lowering) single(r *row, at expr) (d *dataset) {
	l.within(&context{detached: l.context.detached}, func() {
		d = l.inline(withoutValues(r.fields), []fields{l.rowFields(r, at)})
	})
	return d
}

// mostCounted bounds DATASET(n, transform), whose rows are written out in the plan.
const mostCounted = 100_000

// counting returns a dataset of so many rows, with no fields.
func (l *lowering) counting(n expr, in *scope) *dataset {
	rows := l.smallConstant(n, l.whole(n, in))
	if rows > mostCounted {
		l.refuse(n.span(), "a DATASET of over 100,000 counted rows")
	}
	return l.inline(nil, make([]fields, max(rows, 0)))
}

func (l *lowering) listed(list *setExpr, args []expr, in *scope) *dataset {
	var layout fields
	if len(args) > 0 && !slices.Contains(hints, keyword(args[0])) {
		layout = l.layoutOf(args[0], in)
	}
	rows := make([]fields, len(list.items))
	for i, item := range list.items {
		if rows[i] = l.fixedRow(item, layout, in); layout == nil {
			layout = withoutValues(rows[i])
		}
	}
	if layout == nil {
		l.fail(list.at, "a DATASET with no rows needs a record")
	}
	return l.inline(layout, rows)
}

// fixedRow is rowValues for a row of an inline dataset, which cannot depend on the rows of another.
func (l *lowering) fixedRow(e expr, layout fields, in *scope) (values fields) {
	l.within(&context{detached: l.context.detached}, func() { values = l.rowValues(e, layout, in) })
	return values
}

// rowValues returns the fields of {values}, a single value, a row or a TRANSFORM. Only the last two need no layout.
func (l *lowering) rowValues(e expr, layout fields, in *scope) fields {
	var given fields
	if list, ok := e.(*recordExpr); ok {
		for _, m := range list.members {
			if m.value == nil || m.name.Text != "" {
				l.fail(m.name.Span, "a row lists only values, by position")
			}
			given = append(given, field{scalar: l.scalar(m.value, in)})
		}
		return l.completed(e, given, layout)
	}
	switch v := l.eval(e, in).(type) {
	case *transform:
		var skip fn.Expr
		if given, skip = l.transformed(v); skip != fn.False {
			l.refuse(e.span(), "SKIP outside PROJECT")
		}
	case *row:
		given = l.rowFields(v, e)
	default:
		return l.completed(e, fields{{scalar: must[scalar](l, e, v, "a row")}}, layout)
	}
	if layout == nil {
		return given
	}
	return l.completed(e, given, layout)
}

// completed casts values by position to a layout, and adds the defaults of the fields after them.
func (l *lowering) completed(at expr, given, layout fields) fields {
	if layout == nil {
		l.fail(at.span(), "these values need a record to say what they are")
	}
	if len(given) > len(layout) {
		l.fail(at.span(), "this row has %d values, and its record has %d fields", len(given), len(layout))
	}
	all := slices.Clone(layout)
	for i, f := range all {
		if i < len(given) {
			all[i].scalar = given[i].to(f.typ)
		} else if f.expr == nil {
			l.fail(at.span(), "this row has no value for %s, which has no default", f.name)
		}
	}
	return all
}

// inline returns a dataset of given rows.
func (l *lowering) inline(layout fields, rows []fields) *dataset {
	d, columns, cells := gather(layout, rows)
	position, allConstant := program.NewColumn("position", fn.Int(0).Type()), true
	for i := range cells {
		cells[i] = append(cells[i], fn.Int(i+1))
		allConstant = allConstant && !slices.ContainsFunc(cells[i], func(x fn.Expr) bool { return !isConstant(scalar{expr: x}) })
	}
	if d.order, d.counted = program.Ascending(position), true; allConstant {
		d.Rel = program.NewValues(append(columns, position), cells)
	} else {
		d.Rel = program.NewUnion(append(columns, position), slices.Repeat([]program.Rel{program.OneRow()}, len(rows)), cells)
	}
	return d
}

// input reads the input that a logical file name stands for.
func (l *lowering) input(e *callExpr, in *scope) *dataset {
	written := l.constantText(e.args[0], in, "the name of an input")
	name := strings.TrimPrefix(written, "~")
	if name == "" {
		l.fail(e.args[0].span(), "an input needs a name")
	}
	layout := l.layoutOf(e.args[1], in)
	input := program.Input{Name: name, Format: &format.Format{Name: name}, Aliases: []string{written}}
	if i := strings.LastIndex(name, "::"); i >= 0 {
		input.Aliases = append(input.Aliases, name[i+2:])
	}
	for _, f := range layout {
		input.Format.Fields = append(input.Format.Fields, format.Field{Name: strings.ToLower(f.name), Kind: f.typ.planKind()})
	}
	for _, option := range e.args[2:] {
		switch word := keyword(option); word {
		case "THOR", "FLAT", "PRELOAD", "__COMPRESSED__":
		case "OPT":
			input.Optional = true
		case "CSV":
			l.csvLayout(&input.Format.Layout, argumentsOf(option), in)
		default:
			l.refuse(option.span(), "the file form or option "+option.span().Text())
		}
	}
	return l.force(l.reading(e, input, layout)).(*dataset)
}

func (l *lowering) csvLayout(layout *format.Layout, options []expr, in *scope) {
	*layout = format.Layout{Header: format.HeaderNo, Separator: ',', Decimal: '.'}
	for _, option := range slices.DeleteFunc(slices.Clone(options), func(e expr) bool { return e == nil }) {
		var texts []string
		for _, arg := range argumentsOf(option) {
			if list, ok := arg.(*setExpr); ok {
				for _, item := range list.items {
					texts = append(texts, l.constantText(item, in, "this option"))
				}
			} else if arg != nil && keyword(option) != "HEADING" {
				texts = append(texts, l.constantText(arg, in, "this option"))
			}
		}
		understood := false
		switch args := argumentsOf(option); keyword(option) {
		case "HEADING":
			if layout.Skip, understood = 1, len(args) < 2; len(args) == 1 {
				layout.Skip = max(l.smallConstant(args[0], l.whole(args[0], in)), 0)
			}
		case "SEPARATOR":
			// With no separator a line is one field, and no text file has the unit separator.
			spellings := map[string]string{`\,`: ",", "": "\x1f"}
			understood = len(texts) == 1 && layout.Set("SEPARATOR", cmp.Or(spellings[texts[0]], texts[0])) == nil
		case "QUOTE":
			understood = slices.Contains(texts, `"`)
		case "TERMINATOR":
			understood = strings.Trim(strings.Join(texts, ""), "\r\n") == ""
		case "MAXLENGTH", "ASCII", "UTF8":
			understood = true
		}
		if !understood {
			l.refuse(option.span(), "the CSV option "+option.span().Text())
		}
	}
}

// reading returns the binding of an input, which is read once however often it is named.
func (l *lowering) reading(e *callExpr, input program.Input, layout fields) *binding {
	i := slices.IndexFunc(l.inputs, func(other program.Input) bool { return strings.EqualFold(other.Name, input.Name) })
	if i < 0 {
		l.inputs = append(l.inputs, input)
	} else if first := l.inputs[i]; !l.checking && !sameFormat(first.Format, input.Format) {
		l.fail(e.at, "the input %s is read elsewhere with another record or form", input.Name)
	} else {
		input.Name, l.inputs[i].Optional = first.Name, first.Optional && input.Optional
	}
	return &binding{input: input.Name, compute: func() value {
		read, table := l.Unchecked(input)
		d := &dataset{Frame: read.Frame, order: read.Order, counted: read.Order != nil}
		for i, f := range layout {
			d.fields = append(d.fields, field{f.name, l.cell(read, read.Fields[i], table.Fields[i], f.typ)})
		}
		return d
	}}
}

func sameFormat(a, b *format.Format) bool {
	return a.Layout.Header == b.Layout.Header && a.Layout.Separator == b.Layout.Separator && a.Layout.Skip == b.Layout.Skip &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b format.Field) bool { return a.Name == b.Name && a.Kind == b.Kind })
}

// cell casts a field of an input. What the loader has learnt spares most of the work.
func (l *lowering) cell(d *program.Dataset, f program.Field, stored program.StoredField, t scalarType) scalar {
	s := scalar{typ: widest(t), expr: f.Value}
	switch {
	case t.kind == stringKind:
		if s.trimmed = true; stored.Longest <= t.size {
			s.typ = t
		}
	case t.kind == integerKind || t.kind == realKind && f.Value.Type().IsExact():
		s.typ = decimalType // it may be wider than any integer
	}
	if t == unsignedType && l.hasData() {
		// Without this, every later step would take it for a number of 20 digits.
		least := l.Observer(&d.Frame)(fn.MinOf(f.Value))
		n, _ := append(least, nil)[0].(decimal.Decimal)
		s.natural = least != nil && !n.IsNegative()
	}
	if !stored.Complete || !fn.IsNullLiteral(f.Unread) {
		s = s.orBlank()
	}
	if fn.IsNullLiteral(f.Unread) {
		return s.to(t)
	}
	return choose([]fn.Expr{fn.IsNull(f.Unread)}, []scalar{s.to(t), text(f.Unread).to(t)})
}
