package duck

import (
	"cmp"
	"context"
	"database/sql"
	"sync/atomic"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"golang.org/x/sync/errgroup"
)

// Exec implements execute.Session.
func (s *Session) Exec(ctx context.Context, statements ...string) error {
	if err := s.keepOrder(ctx, false); err != nil {
		return err
	}
	var lanes errgroup.Group
	var taken atomic.Int64
	errs := make([]error, len(statements))
	work := func(conn *sql.Conn) {
		for i := taken.Add(1) - 1; i < int64(len(statements)); i = taken.Add(1) - 1 {
			errs[i] = s.exec(ctx, conn, statements[i])
		}
	}
	for range min(s.database.lanes, len(statements)) - 1 {
		lanes.Go(func() error {
			conn, err := s.database.db.Conn(ctx)
			if err != nil {
				return err
			}
			work(conn)
			return conn.Close()
		})
	}
	work(s.conn)
	errs = append(errs, lanes.Wait())
	return s.explain(ctx, cmp.Or(errs...)) // the same one each time
}

// exec goes past the driver, which prepares each statement first. DuckDB then binds it
// again, and that is a sixth of a small run. Go functions need the driver, to find their run.
func (s *Session) exec(ctx context.Context, conn *sql.Conn, statement string) error {
	if len(s.calls.byName) > 0 {
		_, err := conn.ExecContext(s.calls.in(ctx), statement)
		return err
	}
	return withHandle(conn, func(handle mapping.Connection) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		defer interruptOnCancel(ctx, handle)()
		var result mapping.Result
		defer mapping.DestroyResult(&result)
		if mapping.Query(handle, statement, &result) == mapping.StateError {
			return failureOf(&result)
		}
		return nil
	})
}

// interruptOnCancel interrupts a connection again and again once ctx has ended, since
// one that comes before a statement starts is lost. That goes on until stop is called.
func interruptOnCancel(ctx context.Context, handle mapping.Connection) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	forestall := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			mapping.Interrupt(handle)
			select {
			case <-stopping:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() {
		if close(stopping); !forestall() {
			<-stopped
		}
	}
}

// keepOrder says whether the next statements are to give their rows in the order of their ORDER BY. Unless DuckDB 2.0
// preserves insertion order, its threads hand over a sorted result in runs of 122,880 rows, as each is done. COPY is not affected.
func (s *Session) keepOrder(ctx context.Context, keep bool) error {
	if keep == s.keepsOrder {
		return nil
	}
	statement := "RESET SESSION preserve_insertion_order"
	if keep {
		statement = "SET SESSION preserve_insertion_order = true"
	}
	// After a cancel, it would not be known whether the setting has changed.
	if err := s.exec(context.WithoutCancel(ctx), s.conn, statement); err != nil {
		return s.explain(ctx, err)
	}
	s.keepsOrder = keep
	return nil
}
