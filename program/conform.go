package program

import (
	"fmt"
	"math"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// Conform adds to FormatErrors the checks that hold a computed dataset to a
// format, as an input is held to its own. It reports a field that is missing or
// of another kind, and returns whether there is none.
func (b *Builder) Conform(d *Dataset, f *format.Format, at Span) bool {
	d = d.WithOptional(f)
	for _, field := range d.Fields {
		if f.Closed && f.Index(field.Name) < 0 {
			b.Errorf(at, "%s has the field %s, which %s does not allow", d.Name, field.Name, f.Name)
		}
	}
	fits := true
	for _, wanted := range f.Fields {
		switch i := d.Index(wanted.Name); {
		case i < 0:
			b.Errorf(at, "%s has no field %q, which %s needs%s", d.Name, wanted.Name, f.Name, DidYouMean(wanted.Name, d.Names()))
			fits = false
		default:
			if _, ok := format.CommonKind(d.Fields[i].Kind, wanted.Kind); !ok {
				b.Errorf(at, "%s is %s in %s, but %s in %s", wanted.Name, d.Fields[i].Kind.Noun(), d.Name, wanted.Kind.Noun(), f.Name)
				fits = false
			}
		}
	}
	if !fits {
		return false
	}

	held := d.Clone()
	held.Keys, held.Unique = nil, nil
	for _, key := range f.Keys {
		held.Keys = append(held.Keys, held.Index(f.Fields[key].Name))
	}
	c, none := b.newConformity(held), fn.NullOf(fn.StringType)
	for i, wanted := range f.Fields {
		field := &held.Fields[held.Index(wanted.Name)]
		// A cell that could not be read has had its finding.
		stored, unread := StoredField{Longest: math.MaxInt}, field.Unread
		field.Field, stored.Complete = wanted, true
		c.field(field, stored, false, none, none, none)
		if wanted.Mandatory || slices.Contains(f.Keys, i) {
			given := fn.Or(fn.IsNotNull(field.Value), fn.IsNotNull(field.Unread), fn.IsNotNull(unread))
			c.add(c.mandatory, fmt.Sprintf("%s is empty", field.Name), given, fn.Labelled{Label: field.Name, Value: fn.Null})
		}
	}
	b.inspectConformity(c, d, false)
	return true
}

// WithOptional returns a copy of d with a null field for each optional one of a format that it lacks.
func (d *Dataset) WithOptional(f *format.Format) *Dataset {
	d = d.Clone()
	for _, wanted := range f.Fields {
		if wanted.Optional && d.Index(wanted.Name) < 0 {
			d.Fields = append(d.Fields, NewField(wanted.Name, fn.NullOf(wanted.DeclaredType())))
		}
	}
	return d
}
