package edit

import (
	"context"

	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// rereader returns the Reread of a program.Binding.
func (r *run) rereader(ctx context.Context) func(program.Query, format.Field, any) (*program.Table, error) {
	return func(q program.Query, field format.Field, spelling any) (*program.Table, error) {
		loaded, err := load.Reread(ctx, r.executor.Rows(ctx, q), field, spelling, r.space)
		if err != nil {
			return nil, err
		}
		r.notes = append(r.notes, loaded.Notes...)
		return loaded.Table, r.attach(ctx, loaded)
	}
}
