package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/infer"
)

// Infer reads all of an input and drafts a format of the given name that its
// cells fit. Codes such as 007 stay strings. The layout settles what the file
// leaves ambiguous, and becomes part of the format.
func Infer(ctx context.Context, name string, in Input, layout format.Layout) (*format.Format, error) {
	f, err := in.infer(ctx, layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.describe(name), err)
	}
	f.Name = name
	return f, nil
}

func (in Input) infer(ctx context.Context, layout format.Layout) (*format.Format, error) {
	if in.table != nil || !in.isGiven() {
		return nil, errors.New("a format is inferred only from a file or from rows")
	}
	var draft *format.Format
	use := func(ctx context.Context, _ string, reader importers.Reader) error {
		for continued := false; ; continued = true {
			part, err := infer.Format(ctx, reader, layout)
			if err != nil {
				return err
			}
			if draft == nil {
				draft = part
			} else {
				widen(draft, part, continued)
			}
			if continuer, ok := reader.(importers.Continuer); !ok || !continuer.Continue() {
				return nil
			}
		}
	}
	r := &reading{format: &format.Format{Layout: layout}, use: use, progress: func(int64, int64) {}, maxUnpacked: DefaultMaxUnpacked}
	err := r.input(ctx, in)
	return draft, err
}

// widen makes a draft fit another part of its input too. Only a file that goes
// on may add fields, since earlier files would lack their columns.
func widen(draft, part *format.Format, mayAdd bool) {
	for _, other := range part.Fields {
		if i := draft.Index(other.Name); i >= 0 {
			f := &draft.Fields[i]
			kind, ok := format.CommonKind(f.Kind, other.Kind)
			if f.Kind, f.Missing = kind, slices.Compact(slices.Sorted(slices.Values(slices.Concat(f.Missing, other.Missing)))); !ok {
				f.Kind, f.Missing = format.String, nil
			}
		} else if mayAdd {
			draft.Fields = append(draft.Fields, other)
		}
	}
}
