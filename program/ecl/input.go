package ecl

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/hpcc"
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
	dropsBlanks := false
	for _, option := range e.args[2:] {
		switch word := keyword(option); word {
		case "THOR", "FLAT", "PRELOAD", "__COMPRESSED__":
		case "OPT":
			input.Optional = true
		case "CSV":
			input.Format.Layout, dropsBlanks = l.csvLayout(argumentsOf(option), in)
			for i, f := range layout {
				// Blanks at the end make no difference to a string of fixed size.
				input.Format.Fields[i].Verbatim = f.typ == stringType || f.typ.kind == stringKind && !dropsBlanks
			}
		default:
			l.refuse(option.span(), "the file form or option "+option.span().Text())
		}
	}
	return l.force(l.reading(e, input, layout, dropsBlanks)).(*dataset)
}

// reading returns the binding of an input, which is read once however often it is named.
func (l *lowering) reading(e *callExpr, input program.Input, layout fields, dropsBlanks bool) *binding {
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
		d := &dataset{Frame: read.Frame, order: read.Order, counted: table.Row != ""}
		for i, f := range layout {
			cell := read.Fields[i]
			if cell.Field = input.Format.Fields[i]; cell.Verbatim && dropsBlanks {
				cell.Value = hpcc.DropBlanks(cell.Value)
			}
			d.fields = append(d.fields, field{f.name, l.cell(read, cell, table.Fields[i], f.typ)})
		}
		return d
	}}
}

func sameFormat(a, b *format.Format) bool {
	return a.Layout.Header == b.Layout.Header && a.Layout.Separator == b.Layout.Separator && a.Layout.Skip == b.Layout.Skip &&
		bytes.Equal(a.Layout.Quotes, b.Layout.Quotes) &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b format.Field) bool { return a.Name == b.Name && a.Kind == b.Kind && a.Verbatim == b.Verbatim })
}

// cell casts a field of an input. What the loader has learnt spares most of the work.
func (l *lowering) cell(d *program.Dataset, f program.Field, stored program.StoredField, t scalarType) scalar {
	s := scalar{typ: widest(t), expr: f.Value}
	switch {
	case t.kind == stringKind:
		fits := stored.Longest <= t.size/utf8.UTFMax || 0 < stored.LongestBytes && stored.LongestBytes <= t.size
		if s.trimmed = !f.Verbatim; fits && s.trimmed {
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
