// Package duck runs SQL in an embedded DuckDB, over loaded tables and with Go functions.
package duck

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math/big"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/sqlgen"
)

// Config is the settings of a database of our own. Zero is DuckDB's default.
type Config struct {
	Memory  int64
	Threads int
	// TempDir takes what does not fit in memory.
	TempDir string
}

// Open opens a database in memory.
func Open(config Config) (*sql.DB, error) {
	settings := url.Values{
		"temp_directory": {config.TempDir},
		// Every order that matters is in the SQL, and a table function runs on one thread without this.
		"preserve_insertion_order":     {"false"},
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
		// These cost time on every small run, and gain nothing: no file is remote, and sqlgen shares subplans itself.
		"async_threads":       {"0"},
		"disabled_optimizers": {"common_subplan,cte_filter_pusher,late_materialization,join_elimination,column_lifetime"},
	}
	if config.Memory > 0 {
		settings.Del("async_threads") // they do help with spilling
		settings.Set("memory_limit", strconv.FormatInt(config.Memory, 10)+"B")
	}
	if config.Threads > 0 {
		settings.Set("threads", strconv.Itoa(config.Threads))
	}
	return sql.Open("duckdb", "?"+settings.Encode())
}

// A Database is a DuckDB in which runs can start sessions.
type Database struct {
	db *sql.DB
	// lanes is how many statements of a run may be under way at once, and runs counts the sessions.
	lanes int
	runs  atomic.Int64
	// Our functions are added when they are first needed, and cannot be dropped.
	hasScan, hasDispatchers bool
}

// registering is held while functions are added, since several engines may share a database.
var registering sync.Mutex

// NewDatabase wraps db, and does not take it over. With more than one lane, runs
// make ordinary tables and use several connections, so db must be our own.
func NewDatabase(db *sql.DB, lanes int) *Database { return &Database{db: db, lanes: lanes} }

func register(done *bool, add func() error) error {
	registering.Lock()
	defer registering.Unlock()
	if *done {
		return nil
	}
	err := add()
	*done = err == nil
	return err
}

// A Session is the connection of one run, which its temporary tables belong to.
// It is not safe for concurrent use.
type Session struct {
	database   *Database
	conn       *sql.Conn
	withdraw   []func()
	calls      goCalls
	keepsOrder bool
}

// Begin starts a session, which must be closed.
func (d *Database) Begin(ctx context.Context) (*Session, error) {
	conn, err := d.db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{database: d, conn: conn}
	if err := register(&d.hasScan, func() error { return withHandle(conn, registerScan) }); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close ends the session. Its connection is not used again, so its tables go with it.
func (s *Session) Close() {
	_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // this is how database/sql is told to close it
	for _, withdraw := range s.withdraw {
		withdraw()
	}
	s.withdraw = nil
}

// Dialect returns the SQL that the session takes.
func (s *Session) Dialect() *sqlgen.Dialect { return sqlgen.DuckDB }

// Attach returns the SQL that reads a loaded table, for as long as the session lasts.
func (s *Session) Attach(table *store.Table) string {
	from, withdraw := offer(table)
	s.withdraw = append(s.withdraw, withdraw)
	return from
}

// Storage implements execute.Session.
func (s *Session) Storage() (storage sqlgen.Storage) {
	if s.database.lanes > 1 {
		storage.Shared = fmt.Sprint("_run", s.database.runs.Add(1))
	}
	return storage
}

// Query starts a query. Each call of next returns a row, and nil after the last.
func (s *Session) Query(ctx context.Context, query string) (next func() ([]format.Value, error), stop func(), err error) {
	if strings.Contains(query, "\nORDER BY ") {
		if err := s.keepOrder(ctx, true); err != nil {
			return nil, nil, err
		}
	}
	rows, err := s.conn.QueryContext(s.calls.in(ctx), query)
	if err = s.explain(ctx, err); err != nil {
		if rows != nil {
			_ = rows.Close()
		}
		return nil, nil, err
	}
	names, err := rows.Columns()
	targets := make([]any, len(names))
	return func() ([]format.Value, error) {
		if !rows.Next() {
			return nil, s.explain(ctx, rows.Err())
		}
		row := make([]format.Value, len(targets))
		for i := range row {
			targets[i] = &row[i]
		}
		err := rows.Scan(targets...)
		for i, cell := range row {
			row[i] = value(cell)
		}
		return row, err
	}, func() { _ = rows.Close() }, err
}

// value turns what the driver returns into a format.Value.
func value(cell any) format.Value {
	switch v := cell.(type) {
	case int32:
		return decimal.NewFromInt32(v)
	case int64:
		return decimal.NewFromInt(v)
	case *big.Int:
		return decimal.NewFromBigInt(v, 0)
	case float64:
		return decimal.NewFromFloat(v)
	case time.Time:
		return format.Text(v)
	case duckdb.Decimal:
		return decimal.NewFromBigInt(v.Value, -int32(v.Scale))
	}
	return cell
}

// explain replaces DuckDB's error with its cause, where that is not in DuckDB.
func (s *Session) explain(ctx context.Context, err error) error {
	failure := s.calls.takeFailure()
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err == nil || failure != nil {
		return failure
	}
	if duckErr, ok := errors.AsType[*duckdb.Error](err); ok {
		if message, ok := strings.CutPrefix(duckErr.Msg, "Invalid Input Error: "+fn.StopMark); ok {
			return errors.New(message)
		}
		return shortage(duckErr)
	}
	return err
}

var errNoRoom = errors.New("the run needs more memory, or more temporary disk space, than it may use")

// shortage returns the lack of memory or disk that caused err, or else err.
func shortage(err *duckdb.Error) error {
	switch {
	case err.Type == duckdb.ErrorTypeOutOfMemory:
		return errNoRoom
	case err.Type == duckdb.ErrorTypeIO && strings.Contains(strings.ToLower(err.Msg), syscall.ENOSPC.Error()):
		return syscall.ENOSPC
	}
	return err
}
