package duck

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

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
}

type goCallsKey struct{}

func (c *goCalls) in(ctx context.Context) context.Context {
	return context.WithValue(ctx, goCallsKey{}, c)
}

// Provide lets the statements from here on call Go functions.
func (s *Session) Provide(functions map[string]*fn.GoFunc) error {
	if s.calls.byName = functions; len(functions) == 0 {
		return nil
	}
	return register(&s.database.hasDispatchers, func() error {
		for _, t := range []format.Type{fn.BooleanType, fn.StringType, fn.GoInteger, fn.GoFloat} {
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

func dispatch(ctx context.Context, chunk *duckdb.ChunkIteratorState) (err error) {
	calls, ok := ctx.Value(goCallsKey{}).(*goCalls)
	if !ok {
		return errors.New("only a run can call its Go functions")
	}
	var name string
	defer func() {
		// A panic that reached DuckDB would end the process.
		if r := recover(); r != nil {
			err = fmt.Errorf("panic: %v", r)
		}
		if err != nil {
			calls.failure.CompareAndSwap(nil, new(fmt.Errorf("function %s: %w", name, err)))
		}
	}()
	args := make([]any, chunk.ColumnCount()-1)
	var f *fn.GoFunc
	for row, err := range chunk.Rows() {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if f == nil {
			name = (*row.GetValuePtr(0)).(string)
			f = calls.byName[name]
		}
		for i := range args {
			args[i] = *row.GetValuePtr(i + 1)
		}
		result, err := f.Call(args)
		if err == nil {
			err = row.SetResult(result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
