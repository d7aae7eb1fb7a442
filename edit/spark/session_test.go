package spark

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/servertest"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/sqlgen"
)

func begin(t *testing.T) *session {
	t.Helper()
	url := servertest.URL(t, "spark")
	server, err := execute.Connect(url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = server.Close() })
	remote, err := server.Begin(t.Context())
	require.NoError(t, err)
	t.Cleanup(remote.Close)
	return remote.(*session)
}

// beginInSchema is begin, with an empty schema as the current one.
func beginInSchema(t *testing.T) *session {
	s := begin(t)
	schema := "test_" + s.id[:8]
	require.NoError(t, s.Exec(t.Context(), "CREATE SCHEMA "+schema, "USE "+schema))
	t.Cleanup(func() { assert.NoError(t, s.Exec(context.Background(), "DROP SCHEMA "+schema+" CASCADE")) })
	return s
}

// lines returns each row of a query as its values between bars.
func lines(t *testing.T, s *session, query string) (all []string) {
	t.Helper()
	next, stop, err := s.Query(t.Context(), query)
	require.NoError(t, err)
	defer stop()
	for {
		row, err := next()
		require.NoError(t, err)
		if row == nil {
			return all
		}
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = fmt.Sprint(cell)
		}
		all = append(all, strings.Join(cells, "|"))
	}
}

func TestAStopBecomesItsMessage(t *testing.T) {
	s := begin(t)
	err := s.Exec(t.Context(), `CACHE TABLE _a AS SELECT raise_error(concat('edit stops: two\nlines ', id)) FROM range(1)`)
	require.EqualError(t, err, "two\nlines 0")
	err = s.Exec(t.Context(), `CACHE TABLE _a AS SELECT raise_error('edit stops: ' || repeat('long', 400))`)
	require.EqualError(t, err, strings.Repeat("long", 400))

	err = s.Exec(t.Context(), "CACHE TABLE _b AS SELECT regexp_like('a', concat('(', id)) FROM range(1)")
	require.ErrorContains(t, err, "Spark: ")
	assert.NotContains(t, err.Error(), "\n")
}

func TestRowsStream(t *testing.T) {
	const rows, width = 100_000, 1000
	next, stop, err := begin(t).Query(t.Context(), fmt.Sprintf("SELECT rpad(id, %d, '.') FROM range(%d)", width, rows))
	require.NoError(t, err)
	defer stop()
	for i := range rows {
		row, err := next()
		require.NoError(t, err)
		require.NotNil(t, row)
		if i%(rows/4) == 0 {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			require.Less(t, memory.HeapAlloc, uint64(rows*width/2))
		}
	}
}

func TestAnUploadGoesInPieces(t *testing.T) {
	s := begin(t)
	columns := []execute.Column{
		{Name: "a`b", Type: format.Type{Kind: format.String}}, {Name: "n", Type: format.Digits(format.Number, 30, 2)},
		{Name: "d", Type: format.Type{Kind: format.Date}}, {Name: "b", Type: format.Type{Kind: format.Boolean}},
	}
	upload := func(rows int, row ...format.Value) string {
		from, err := s.Upload(t.Context(), columns, func(yield func([]format.Value, error) bool) {
			for range rows {
				if !yield(row, nil) {
					return
				}
			}
		})
		require.NoError(t, err)
		return from
	}
	const number = "-123456789012345678901234567890.12"
	assert.Equal(t, []string{`it's \ ß|` + number + "|0001-01-01|true"},
		lines(t, s, "SELECT * FROM "+upload(1, `it's \ ß`, decimal.RequireFromString(number), "0001-01-01", true)))
	assert.Equal(t, []string{"|<nil>|<nil>|<nil>"}, lines(t, s, "SELECT * FROM "+upload(1, "", nil, nil, nil)))
	assert.Empty(t, lines(t, s, "SELECT * FROM "+upload(0)))
	large := upload(7000, strings.Repeat("x", pieceBytes/3000), decimal.New(1, 0), nil, nil)
	assert.Equal(t, []string{"7000"}, lines(t, s, "SELECT sum(n) FROM "+large))
}

func TestDescribeGivesPlainValues(t *testing.T) {
	s := beginInSchema(t)
	folder := filepath.Join(t.TempDir(), "it's")
	require.NoError(t, s.Exec(t.Context(),
		"CREATE TABLE t (c CHAR(3), s STRING COLLATE UTF8_LCASE, i TINYINT, d DECIMAL(5, 2), f FLOAT, x DOUBLE, `a b` ARRAY<INT>, p INT) PARTITIONED BY (p) LOCATION \""+folder+`"`,
		"INSERT INTO t VALUES ('a', 'B', 1, 1.25, 0.1, double('NaN'), array(1), 7)"))
	for _, at := range []execute.Place{{Table: []string{"t"}}, {Parquet: folder}} {
		held, err := s.Describe(t.Context(), at)
		require.NoError(t, err)
		var kinds, values []string
		for _, c := range held.Columns {
			kinds, values = append(kinds, fmt.Sprint(c.Kind, " ", c.Scale)), append(values, c.Value)
		}
		assert.Equal(t, []string{"String 0", "String 0", "Integer 0", "Number 2", "Number -1", "Number -1", "Null 0", "Integer 0"}, kinds)
		values[1] += " < 'a'"
		if at.Table != nil {
			assert.Equal(t, []string{"a|true|1|1.25|0.1|<nil>|[1]|7"}, lines(t, s, "SELECT "+strings.Join(values, ", ")+" FROM "+held.From))
		}
	}
	_, err := s.Describe(t.Context(), execute.Place{Table: []string{"none", "t"}})
	require.ErrorIs(t, err, execute.ErrNoTable)
	text := filepath.Join(t.TempDir(), "t.csv")
	require.NoError(t, os.WriteFile(text, []byte("name,age\nAda,36\n"), 0o600))
	_, err = s.Describe(t.Context(), execute.Place{Parquet: text})
	require.ErrorContains(t, err, "not Parquet")
}

func TestKeepMakesAllTablesOrNone(t *testing.T) {
	s := beginInSchema(t)
	kept := func(name, query string) execute.Kept { return execute.Kept{Name: []string{name}, Select: query} }
	require.NoError(t, s.Keep(t.Context(), []execute.Kept{kept("old", "SELECT 1 AS n")}))
	err := s.Keep(t.Context(), []execute.Kept{kept("a", "SELECT 2 AS n"), kept("old", "SELECT 2 AS n")})
	require.EqualError(t, err, "the table old exists already")
	err = s.Keep(t.Context(), []execute.Kept{kept("a", "SELECT 2 AS n"), kept("b", "SELECT 1 / id AS n FROM range(1)")})
	require.ErrorContains(t, err, "DIVIDE_BY_ZERO")

	assert.Len(t, lines(t, s, "SHOW TABLES"), 1)
	assert.Equal(t, []string{"1"}, lines(t, s, "SELECT * FROM old"))
	require.NoError(t, s.Keep(t.Context(), []execute.Kept{kept("b", "SELECT 3 AS n")}), "no files are left in its way")
}

func TestACancelStopsTheJob(t *testing.T) {
	run, other := begin(t), begin(t)
	started := filepath.Join(t.TempDir(), "started")
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { // it takes every core for many minutes, and makes the folder as it starts
		ended <- run.Exec(ctx, "INSERT OVERWRITE DIRECTORY "+sqlgen.Spark.Text(started)+
			" USING parquet SELECT id FROM range(0, 1000000000000, 1, 100) WHERE xxhash64(id) = 0")
	}()
	require.Eventually(t, func() bool {
		tasks, _ := filepath.Glob(filepath.Join(started, "_temporary", "*", "*"))
		return tasks != nil
	}, time.Minute, 50*time.Millisecond)
	cancel()
	require.ErrorIs(t, <-ended, context.Canceled)

	ctx, cancel = context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.NoError(t, other.Exec(ctx, "CACHE TABLE _next AS SELECT id FROM range(3)"), "the cores are free again")
}

func TestStoredRowsBelongToTheSession(t *testing.T) {
	run, other := begin(t), begin(t)
	const query = "SELECT id FROM range(7)"
	require.NoError(t, run.Exec(t.Context(), "CACHE TABLE _a AS "+query, "CACHE TABLE _b AS SELECT * FROM _a", "UNCACHE TABLE _a"))
	assert.Equal(t, []string{"21"}, lines(t, run, "SELECT sum(id) FROM _b"))
	assert.NotContains(t, lines(t, run, "EXPLAIN SELECT * FROM _b")[0], "Range", "its plan is forgotten")
	assert.NotContains(t, lines(t, other, "EXPLAIN "+query)[0], "InMemory", "it is not in the cache of all sessions")
	assert.True(t, refusedAs(run.Exec(t.Context(), "DESCRIBE _a"), noSuchTable))

	run.Close()
	require.ErrorContains(t, run.Exec(t.Context(), "DESCRIBE _b"), "SESSION_CLOSED")
}
