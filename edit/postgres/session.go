package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/editgo/edit-go/edit/internal/execute"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/sqlgen"
)

const (
	// A run is one transaction, so that all its statements see the same data.
	begin = "BEGIN ISOLATION LEVEL REPEATABLE READ"
	// The savepoint follows the last statement that made something. A failure, or a cancel, goes back only to there.
	savepoint = "SAVEPOINT made"
	moveOn    = "RELEASE made; " + savepoint
	goBack    = "ROLLBACK TO made"
)

// A session is the connection of one run. It is not safe for concurrent use.
type session struct {
	conn     *pgconn.PgConn
	readOnly bool
	uploads  int
	// reading is the query whose rows are still coming, if any.
	reading *rows
}

func (s *session) Dialect() *sqlgen.Dialect { return sqlgen.Postgres }

func (s *session) Storage() sqlgen.Storage { return sqlgen.Storage{None: s.readOnly} }

// Close ends the connection, and with it the temporary tables.
func (s *session) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	_ = s.conn.Close(ctx) // the server notices either way
}

// ready makes the connection able to take a statement.
func (s *session) ready(ctx context.Context, sql string) error {
	if strings.Contains(sql, "' || chr(0) || '") {
		return errNul
	}
	if s.reading != nil {
		s.reading.buffer()
	}
	if s.conn.TxStatus() == 'E' {
		return explain(ctx, s.conn.Exec(ctx, goBack).Close())
	}
	return nil
}

var errNul = errors.New("PostgreSQL cannot hold a string with the character U+0000")

func (s *session) Exec(ctx context.Context, statements ...string) error {
	sql := strings.Join(statements, ";\n")
	if err := s.ready(ctx, sql); err != nil {
		return err
	}
	if err := s.conn.Exec(ctx, sql).Close(); err != nil {
		return explain(ctx, err)
	}
	// A cancel between its two statements would leave nothing to go back to.
	steady, cancel := context.WithTimeout(context.WithoutCancel(ctx), 30*patience)
	defer cancel()
	return explain(ctx, s.conn.Exec(steady, moveOn).Close())
}

// Keep ends the transaction, which is the only way to keep what it made, and starts another.
func (s *session) Keep(ctx context.Context, tables []execute.Kept) error {
	const longestName = 63 // bytes; the server would cut the rest
	var statements []string
	for _, t := range tables {
		if name := t.Name[len(t.Name)-1]; len(name) > longestName {
			return fmt.Errorf("the name %s is over PostgreSQL's limit of %d bytes", name, longestName)
		}
		statements = append(statements, "CREATE TABLE "+sqlgen.Postgres.Quote(t.Name...)+" AS\n"+t.Select)
	}
	return s.Exec(ctx, append(statements, "COMMIT", begin, savepoint)...)
}

// explain returns an error in the terms of the run.
func explain(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	failure, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	if _, message, stopped := strings.Cut(failure.Message, fn.StopMark); stopped && strings.Contains(message, sqlgen.StopEnd) {
		return errors.New(message[:strings.LastIndex(message, sqlgen.StopEnd)])
	}
	if failure.Routine == "float_overflow_error" || failure.Routine == "float_underflow_error" {
		return errors.New("PostgreSQL cannot compute a float that is past 1e308, or so small that it becomes 0")
	}
	return serverError{failure}
}

// A serverError is what the server said, less the code that a user does not need.
type serverError struct{ *pgconn.PgError }

func (e serverError) Error() string { return "PostgreSQL says: " + e.Message }

func (e serverError) Unwrap() error { return e.PgError }
