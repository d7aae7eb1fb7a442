package execute

import (
	"context"
	"fmt"
	"io"
	"iter"
	"unsafe"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// An Embedded is a session in this process.
type Embedded interface {
	Session
	// Provide lets the statements from here on call Go functions.
	Provide(functions map[string]*fn.GoFunc) error
	// WriteCSV writes a line for each row of a query of texts and exact numbers. It keeps the order of tables and of UNION ALL.
	WriteCSV(ctx context.Context, query string, w io.Writer) error
	// WriteParquet writes the rows of a query to a file.
	WriteParquet(ctx context.Context, query, path string) error
	// ExportArrow fills a C ArrowArrayStream with the rows of a query.
	ExportArrow(ctx context.Context, query string, stream unsafe.Pointer) error
}

// IsEmbedded reports whether the session is in this process.
func (e *Executor) IsEmbedded() bool {
	_, ok := e.session.(Embedded)
	return ok
}

// Export calls use with an embedded session and the SQL of q in it. Rows that are on a server come here first.
func (e *Executor) Export(ctx context.Context, q program.Query, use func(session Embedded, sql string) error) error {
	if session, ok := e.session.(Embedded); ok {
		return e.prepare(ctx, q, nil, nil, func(sql string) error { return use(session, sql) })
	}
	session, err := e.home(ctx)
	if err != nil {
		return err
	}
	home := New(session, nil)
	defer home.Close()

	scan := program.NewScan(&program.Table{Size: program.Size{Most: program.MaxRows}})
	columns := []Column{{"position", program.RowType}}
	here := program.Query{Rel: scan, Order: program.Ascending(scan.Read("position", "position", program.RowType))}
	for i, def := range q.Defs {
		c := Column{fmt.Sprint("c", i), def.Column.Type()}
		columns, here.Defs = append(columns, c), append(here.Defs, program.Define(def.Column.Name, scan.Read(c.Name, c.Name, c.Type)))
	}
	if scan.Table.From, err = session.Upload(ctx, columns, numbered(e.Rows(ctx, q))); err != nil {
		return err
	}
	return home.Export(ctx, here, use)
}

// WriteCSV writes a line for each row of a query of texts and exact numbers.
func (e *Executor) WriteCSV(ctx context.Context, q program.Query, w io.Writer) error {
	if e.IsEmbedded() && sqlgen.IsInOrder(q) {
		q.Order = nil
	}
	return e.Export(ctx, q, func(s Embedded, sql string) error { return s.WriteCSV(ctx, sql, w) })
}

// numbered puts before each row its position.
func numbered(rows iter.Seq2[[]format.Value, error]) iter.Seq2[[]format.Value, error] {
	return func(yield func([]format.Value, error) bool) {
		var position int64
		for row, err := range rows {
			if position++; !yield(append([]format.Value{decimal.NewFromInt(position)}, row...), err) {
				return
			}
		}
	}
}

// Keep makes a lasting table on a server, under each name, of the rows of a query.
func (e *Executor) Keep(ctx context.Context, names [][]string, queries []program.Query) error {
	session, ok := e.session.(Remote)
	if !ok {
		return errNoServer
	}
	var tables []Kept
	for i, q := range queries {
		q.Order = nil
		err := e.prepare(ctx, q, nil, nil, func(sql string) error {
			tables = append(tables, Kept{names[i], sql})
			return nil
		})
		if err != nil {
			return err
		}
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	if tables == nil {
		return nil
	} else if e.broken != nil {
		return e.broken
	}
	return session.Keep(ctx, tables)
}
