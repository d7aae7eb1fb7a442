// Package execute runs a plan on a database, which it reaches through a small interface.
package execute

import (
	"context"
	"errors"
	"iter"
	"strings"
	"sync"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// A Session is one run's connection to a database.
type Session interface {
	Dialect() *sqlgen.Dialect
	// Storage says what tables its statements may make.
	Storage() sqlgen.Storage
	// Exec runs statements, at once if there are several. It is given several only if its Storage is Shared.
	Exec(ctx context.Context, statements ...string) error
	// Query starts a query. Each call of next returns a row, and nil after the
	// last. Other calls on the session may come before stop.
	Query(ctx context.Context, query string) (next func() ([]format.Value, error), stop func(), err error)
	// Describe returns how to read data that the engine holds.
	Describe(ctx context.Context, at Place) (*Held, error)
	// Upload returns SQL that can follow FROM, and gives some rows for as long as the session lasts.
	Upload(ctx context.Context, columns []Column, rows iter.Seq2[[]format.Value, error]) (from string, err error)
	// Close drops the session's temporary tables.
	Close()
}

// An Executor answers the queries of one plan. It is safe for concurrent use.
type Executor struct {
	mu        sync.Mutex
	session   Session
	storage   sqlgen.Storage
	generator *sqlgen.Generator
	home      func(context.Context) (Embedded, error)
	// reading has a way to stop each query whose rows are being read.
	reading map[*func()]bool
	// broken is ErrClosed once no more can be run.
	broken error
}

// ErrClosed is the error for reading a result that has been closed.
var ErrClosed = errors.New("the result is closed")

// New takes over a session. If that is on a server, home must start one in this process.
func New(session Session, home func(context.Context) (Embedded, error)) *Executor {
	storage := session.Storage()
	return &Executor{session: session, storage: storage, generator: sqlgen.NewGenerator(session.Dialect(), storage), home: home, reading: map[*func()]bool{}}
}

// Dialect returns the SQL that the session takes.
func (e *Executor) Dialect() *sqlgen.Dialect { return e.session.Dialect() }

// SideBySide reports whether the session can run several statements at once.
func (e *Executor) SideBySide() bool { return e.storage.Shared != "" }

// Describe is the session's. It is for the start of a run, when nothing else uses the executor.
func (e *Executor) Describe(ctx context.Context, at Place) (*Held, error) {
	return e.session.Describe(ctx, at)
}

// Upload is the session's, and is for the start of a run too.
func (e *Executor) Upload(ctx context.Context, columns []Column, rows iter.Seq2[[]format.Value, error]) (string, error) {
	return e.session.Upload(ctx, columns, rows)
}

// Close ends the session.
func (e *Executor) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for stop := range e.reading {
		(*stop)()
	}
	e.broken = ErrClosed
	if drops := e.generator.Cleanup(); len(drops) > 0 {
		_ = e.session.Exec(context.Background(), strings.Join(drops, ";")) // at worst they go with the engine
	}
	e.session.Close()
}

// prepare makes the tables that q reads, and calls use with its SELECT. After a failure, other queries can still run.
func (e *Executor) prepare(ctx context.Context, q program.Query, kept []program.Query, progress func(done, total int), use func(sql string) error) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.broken != nil {
		return e.broken
	}
	script, err := e.generator.Script(q, kept...)
	if session, ok := e.session.(Embedded); ok && err == nil {
		err = session.Provide(e.generator.GoFuncs())
	}
	if err != nil {
		e.generator.Undo(script, 0)
		return err
	}
	for i, wave := range script.Setup {
		if progress != nil {
			progress(i, len(script.Setup))
		}
		if err := e.session.Exec(ctx, wave...); err != nil {
			e.generator.Undo(script, i)
			return err
		}
	}
	return use(script.Select)
}

// Rows runs a query.
func (e *Executor) Rows(ctx context.Context, q program.Query) iter.Seq2[[]format.Value, error] {
	return e.rows(ctx, q, nil, nil)
}

func (e *Executor) rows(ctx context.Context, q program.Query, kept []program.Query, progress func(done, total int)) iter.Seq2[[]format.Value, error] {
	return func(yield func([]format.Value, error) bool) {
		var next func() ([]format.Value, error)
		var stop func()
		err := e.prepare(ctx, q, kept, progress, func(sql string) (err error) {
			if next, stop, err = e.session.Query(ctx, sql); err == nil {
				e.reading[&stop] = true
			}
			return err
		})
		if err != nil {
			yield(nil, err)
			return
		}
		defer e.locked(func() {
			stop()
			delete(e.reading, &stop)
		})
		for {
			var row []format.Value
			e.locked(func() {
				if err = e.broken; err == nil && ctx.Err() != nil {
					err = context.Cause(ctx) // a driver may go on with the rows that it holds
				} else if err == nil {
					row, err = next()
				}
			})
			if row == nil && err == nil || !yield(row, err) || err != nil {
				return
			}
		}
	}
}

func (e *Executor) locked(do func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	do()
}

func collect(rows iter.Seq2[[]format.Value, error]) (all [][]format.Value, _ error) {
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

// Fetcher returns the Fetch of a program.Binding.
func (e *Executor) Fetcher(ctx context.Context) func(program.Query) ([][]format.Value, error) {
	return func(q program.Query) ([][]format.Value, error) { return collect(e.Rows(ctx, q)) }
}

// Run computes a plan's results and tallies it, with so many findings kept of each rule.
func (e *Executor) Run(ctx context.Context, plan *program.Plan, limit int64, progress func(done, total int)) error {
	kept, tally := plan.Work()
	rows, err := collect(e.rows(ctx, tally, kept, progress))
	if err != nil {
		return err
	}
	return plan.Tally(rows, limit)
}

// All returns every row of a query that is already SQL.
func All(ctx context.Context, session Session, sql string) (rows [][]format.Value, _ error) {
	next, stop, err := session.Query(ctx, sql)
	if err != nil {
		return nil, err
	}
	defer stop()
	for {
		row, err := next()
		if row == nil || err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
}
