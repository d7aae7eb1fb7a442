package duck

/*
// The driver does not bind this.
int duckdb_execute_prepared_streaming(void *statement, void *result);
*/
import "C"

import (
	"context"
	"database/sql/driver"
	"errors"
	"reflect"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/duckdb/duckdb-go/v2/mapping"
)

// withResult calls use to fetch the chunks of a query, in order. They are computed as they are fetched, so few are in memory.
func (s *Session) withResult(ctx context.Context, query string, use func(*mapping.Result) error) error {
	if err := s.keepOrder(ctx, true); err != nil {
		return err
	}
	if callsGo(query) {
		return s.explain(ctx, s.withWholeResult(ctx, query, use))
	}
	return s.explain(ctx, withHandle(s.conn, func(handle mapping.Connection) error {
		defer interruptOnCancel(ctx, handle)()
		var statement mapping.PreparedStatement
		defer mapping.DestroyPrepare(&statement)
		if mapping.Prepare(handle, query, &statement) == mapping.StateError {
			return errors.New(mapping.PrepareError(statement))
		}
		result := new(mapping.Result)
		defer mapping.DestroyResult(result)
		if mapping.State(C.duckdb_execute_prepared_streaming(statement.Ptr, unsafe.Pointer(result))) == mapping.StateError {
			return failureOf(result)
		}
		return use(result)
	}))
}

// withWholeResult goes through the driver, which Go functions need to find their run. It computes all the chunks first.
func (s *Session) withWholeResult(ctx context.Context, query string, use func(*mapping.Result) error) error {
	return s.conn.Raw(func(conn any) error {
		rows, err := conn.(driver.QueryerContext).QueryContext(s.calls.in(ctx), query, nil)
		if err != nil {
			return err
		}
		defer rows.Close()
		field := reflect.Indirect(reflect.ValueOf(rows)).FieldByName("res")
		if !field.IsValid() || field.Type() != reflect.TypeFor[mapping.Result]() {
			return errors.New("the DuckDB driver is not at a version that edit knows")
		}
		result := *(*mapping.Result)(field.Addr().UnsafePointer())
		return use(&result)
	})
}

// eachChunk calls take, which must destroy it, with each chunk of a result.
func eachChunk(ctx context.Context, result *mapping.Result, take func(mapping.DataChunk) error) error {
	for ctx.Err() == nil {
		chunk := mapping.FetchChunk(*result)
		if chunk.Ptr == nil {
			return failureOf(result)
		}
		if err := take(chunk); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func failureOf(result *mapping.Result) error {
	if message := mapping.ResultError(result); message != "" {
		return &duckdb.Error{Type: duckdb.ErrorType(mapping.ResultErrorType(result)), Msg: message}
	}
	return nil
}
