package duck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/sqlgen"
)

// A function in DuckDB belongs to the whole database, so there is only one for
// each type of result. It finds the run's own functions through the query's context.

// goCalls is the Go functions of a session, and the first of their failures.
type goCalls struct {
	byName  map[string]*fn.GoFunc
	failure atomic.Pointer[error]
	slow    slowCalls
}

// takeFailure returns the failure of the last statement's calls, if any, and forgets it.
func (c *goCalls) takeFailure() (err error) {
	if failure := c.failure.Swap(nil); failure != nil {
		err = *failure
	}
	if call := c.slow.failed.Swap(nil); call != nil {
		err = explained(call.function, call.err)
	}
	return err
}

func explained(f *fn.GoFunc, err error) error {
	if f.Explains {
		return err
	}
	return fmt.Errorf("function %s: %w", f.Title(), err)
}

type goCallsKey struct{}

func (c *goCalls) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, goCallsKey{}, c)
}

var goResults = []format.Type{fn.BooleanType, fn.StringType, fn.GoInteger, fn.GoFloat}

// callsGo reports whether a statement may call a Go function.
func callsGo(statement string) bool {
	return slices.ContainsFunc(goResults, func(t format.Type) bool { return strings.Contains(statement, sqlgen.GoDispatcher(t.Kind)) })
}

// Provide lets the statements from here on call Go functions.
func (s *Session) Provide(functions map[string]*fn.GoFunc) error {
	if s.calls.byName = functions; len(functions) == 0 {
		return nil
	}
	for _, f := range functions {
		if f.Slow && s.calls.slow.threads == nil {
			var threads int
			if err := s.conn.QueryRowContext(context.Background(), "SELECT current_setting('threads')").Scan(&threads); err != nil {
				return err
			}
			s.calls.slow.threads = make(chan struct{}, threads)
		}
	}
	return register(&s.database.hasDispatchers, func() error {
		for _, t := range goResults {
			if err := duckdb.RegisterScalarUDF(s.conn, sqlgen.GoDispatcher(t.Kind), &dispatcher{typeID(t)}); err != nil {
				return err
			}
		}
		return nil
	})
}

type dispatcher struct{ result duckdb.Type }

func (d *dispatcher) Config() duckdb.ScalarFuncConfig {
	info := func(t duckdb.Type) duckdb.TypeInfo {
		info, _ := duckdb.NewTypeInfo(t) // it fails only for nested types
		return info
	}
	return duckdb.ScalarFuncConfig{
		InputTypeInfos: []duckdb.TypeInfo{info(duckdb.TYPE_VARCHAR)}, VariadicTypeInfo: info(duckdb.TYPE_ANY),
		ResultTypeInfo: info(d.result), SpecialNullHandling: true, Volatile: true,
	}
}

func (d *dispatcher) Executor() duckdb.ScalarFuncExecutor {
	return duckdb.ScalarFuncExecutor{ChunkContextExecutor: dispatch}
}

func dispatch(ctx context.Context, chunk *duckdb.ChunkIteratorState) error {
	calls, ok := ctx.Value(goCallsKey{}).(*goCalls)
	if !ok {
		return errors.New("only a run can call its Go functions")
	}
	if chunk.GetInputChunk().GetSize() == 0 {
		return nil
	}
	name, err := chunk.GetInputChunk().GetValue(0, 0)
	if err != nil {
		return err
	}
	f := calls.byName[name.(string)]
	if f.Slow {
		err = calls.slow.spread(ctx, f, chunk)
	} else {
		err = callInTurn(ctx, f, chunk)
	}
	if err != nil {
		err = explained(f, err)
		calls.failure.CompareAndSwap(nil, &err)
	}
	return err
}

// recovered turns a panic into an error. One that reached DuckDB would end the process.
func recovered(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("panic: %v", r)
	}
}

// arguments fills args from the present row.
func arguments(row *duckdb.ChunkIteratorState, args []any) []any {
	for i := range args {
		args[i] = *row.GetValuePtr(i + 1)
	}
	return args
}

// setResults gives each row of a chunk, in order, what result returns.
func setResults(chunk *duckdb.ChunkIteratorState, result func() (any, error)) error {
	for row, err := range chunk.Rows() {
		if err != nil {
			return err
		}
		value, err := result()
		if text, ok := value.(string); ok && err == nil && !utf8.ValidString(text) {
			return fmt.Errorf("its result %.80q is not UTF-8", text) // DuckDB would make it null
		}
		if err == nil {
			err = row.SetResult(value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func callInTurn(ctx context.Context, f *fn.GoFunc, chunk *duckdb.ChunkIteratorState) (err error) {
	defer recovered(&err)
	args := make([]any, chunk.ColumnCount()-1)
	return setResults(chunk, func() (any, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		return f.Call(arguments(chunk, args))
	})
}
