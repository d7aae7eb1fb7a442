package edit

import (
	"context"

	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// rereader returns the Reread of a program.Binding.
func (r *run) rereader(ctx context.Context, inputs map[string]*load.Loaded) func(program.Query, string, format.Field) (*program.Table, error) {
	return func(q program.Query, input string, field format.Field) (*program.Table, error) {
		spelling := load.PlainSpelling
		if in := inputs[input]; in != nil && in.Spelling != nil {
			spelling = in.Spelling
		}
		loaded, err := spelling.Reread(ctx, r.executor.Rows(ctx, q), field, r.space)
		if err != nil {
			return nil, err
		}
		r.notes = append(r.notes, loaded.Notes...)
		loaded.Table.From, err = r.session.Attach(ctx, loaded.Data)
		return loaded.Table, err
	}
}
