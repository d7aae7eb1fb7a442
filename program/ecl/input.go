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
