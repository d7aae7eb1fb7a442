package execute

import (
	"context"
	"errors"

	"github.com/editgo/edit-go/program"
)

// WriteParquet writes the rows of a query to a file, if the session can.
func (e *Executor) WriteParquet(ctx context.Context, q program.Query, path string) error {
	session, ok := e.session.(interface {
		WriteParquet(ctx context.Context, query, path string) error
	})
	if !ok {
		return errors.New("only the embedded engine writes Parquet")
	}
	return e.prepare(ctx, q, nil, nil, func(sql string) error { return session.WriteParquet(ctx, sql, path) })
}
