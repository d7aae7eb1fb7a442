package execute

import (
	"context"
	"errors"
	"unsafe"

	"github.com/editgo/edit-go/program"
)

// ExportArrow fills a C ArrowArrayStream with the rows of a query, if the session can.
func (e *Executor) ExportArrow(ctx context.Context, q program.Query, stream unsafe.Pointer) error {
	session, ok := e.session.(interface {
		ExportArrow(ctx context.Context, query string, stream unsafe.Pointer) error
	})
	if !ok {
		return errors.New("only the embedded engine gives Arrow tables")
	}
	return e.prepare(ctx, q, nil, nil, func(sql string) error { return session.ExportArrow(ctx, sql, stream) })
}
