package edit

import (
	"context"
	"errors"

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
		return nil, in.failure(name, err)
	}
	f.Name = name
	return f, nil
}

func (in Input) infer(ctx context.Context, layout format.Layout) (*format.Format, error) {
	if in.held != nil || !in.isGiven() {
		return nil, errors.New("a format is inferred only from a file or from rows")
	}
	draft := infer.NewDraft(layout)
	use := func(ctx context.Context, _ string, reader importers.Reader) error { return draft.Add(ctx, reader) }
	r := &reading{format: &format.Format{Layout: layout}, use: use, progress: func(int64, int64) {}, maxUnpacked: DefaultMaxUnpacked}
	if err := r.input(ctx, in); err != nil {
		return nil, err
	}
	return draft.Format(), nil
}
