package infer

import (
	"context"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A Draft finds a format that each cell of some sources fits. It states no
// lengths or keys, which data cannot show.
//
// A column with no heading, or with that of another, gets no field: the loader carries it along.
type Draft struct {
	layout format.Layout
	// format is nil until a source is added. A field that has had no value is of the kind Null.
	format *format.Format
}

// NewDraft starts a draft for sources that are opened with the given layout and no fields.
func NewDraft(layout format.Layout) *Draft { return &Draft{layout: layout} }

// Add reads all of a source. Only the first adds fields, since it would lack the columns of later ones.
func (d *Draft) Add(ctx context.Context, reader importers.Reader) error {
	isFirst := d.format == nil
	for more := true; more; {
		part, err := readPart(ctx, reader, d.layout)
		if err != nil {
			return err
		}
		if d.format == nil {
			d.format = &format.Format{Layout: part.Layout}
		}
		for _, field := range part.Fields {
			if i := d.format.Index(field.Name); i >= 0 {
				widen(&d.format.Fields[i], field)
			} else if isFirst {
				d.format.Fields = append(d.format.Fields, field)
			}
		}
		continuer, ok := reader.(importers.Continuer)
		more = ok && continuer.Continue()
	}
	return nil
}

// widen makes a field fit the values of another too.
func widen(f *format.Field, other format.Field) {
	kind, ok := format.CommonKind(f.Kind, other.Kind)
	if !ok {
		kind = format.String
	}
	f.Kind, f.Missing = kind, slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Missing, other.Missing))))
}

// Format returns the format, which has no name. A source must have been added.
func (d *Draft) Format() *format.Format {
	f := &format.Format{Layout: d.format.Layout, Fields: slices.Clone(d.format.Fields)}
	for i, field := range f.Fields {
		if field.Kind == format.Null || field.Kind == format.String {
			f.Fields[i].Kind, f.Fields[i].Missing = format.String, nil
		}
	}
	return f
}
