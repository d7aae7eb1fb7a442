package duck

/*
#include <stdlib.h>
#include "arrow_abi.h"

void editNewStream(struct ArrowArrayStream *, struct ArrowSchema *, struct ArrowArray *, size_t);
void editReleaseStream(struct ArrowArrayStream *);

// The driver binds these only under a build tag, which hosts do not set.
void *duckdb_result_get_arrow_options(void *result);
void duckdb_destroy_arrow_options(void **options);
void *duckdb_to_arrow_schema(void *options, void **types, char **names, uint64_t count, struct ArrowSchema *);
void *duckdb_data_chunk_to_arrow(void *options, void *chunk, struct ArrowArray *);
*/
import "C"

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"reflect"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// ExportArrow fills a C ArrowArrayStream with all the rows of a query. The stream
// outlasts the session, and never calls Go.
func (s *Session) ExportArrow(ctx context.Context, query string, stream unsafe.Pointer) error {
	fill := func(conn any) error {
		rows, err := conn.(driver.QueryerContext).QueryContext(s.calls.in(ctx), query, nil)
		if err != nil {
			return err
		}
		defer rows.Close()
		field := reflect.Indirect(reflect.ValueOf(rows)).FieldByName("res")
		if !field.IsValid() || field.Type() != reflect.TypeFor[mapping.Result]() {
			return errors.New("the DuckDB driver is not at a version that edit knows")
		}
		return export(ctx, *(*mapping.Result)(field.Addr().UnsafePointer()), rows.Columns(), (*C.struct_ArrowArrayStream)(stream))
	}
	if err := s.keepOrder(ctx, true); err != nil {
		return err
	}
	return s.explain(ctx, s.conn.Raw(fill))
}

func export(ctx context.Context, result mapping.Result, names []string, stream *C.struct_ArrowArrayStream) error {
	handle := unsafe.Pointer(&result)
	options := C.duckdb_result_get_arrow_options(handle)
	place := &options
	defer C.duckdb_destroy_arrow_options(place)
	schema, err := arrowSchema(options, result, names)
	if err != nil {
		return err
	}
	var batches []C.struct_ArrowArray
	for ; err == nil; err = cmp.Or(err, ctx.Err()) {
		chunk := mapping.FetchChunk(result)
		if chunk.Ptr == nil {
			break
		}
		batch := new(C.struct_ArrowArray)
		if err = takeError(C.duckdb_data_chunk_to_arrow(options, chunk.Ptr, batch)); err == nil {
			batches = append(batches, *batch)
		}
		mapping.DestroyDataChunk(&chunk)
	}
	if C.editNewStream(stream, schema, unsafe.SliceData(batches), C.size_t(len(batches))); err != nil {
		C.editReleaseStream(stream)
	}
	return err
}

func arrowSchema(options unsafe.Pointer, result mapping.Result, names []string) (*C.struct_ArrowSchema, error) {
	types, texts := make([]unsafe.Pointer, len(names)), make([]*C.char, len(names))
	for i, name := range names {
		t := mapping.ColumnLogicalType(&result, mapping.IdxT(i))
		defer mapping.DestroyLogicalType(&t)
		types[i], texts[i] = t.Ptr, C.CString(name)
		defer C.free(unsafe.Pointer(texts[i]))
	}
	schema := new(C.struct_ArrowSchema)
	return schema, takeError(C.duckdb_to_arrow_schema(options, unsafe.SliceData(types), unsafe.SliceData(texts), C.uint64_t(len(names)), schema))
}

// takeError frees a duckdb_error_data, and returns what it said.
func takeError(data unsafe.Pointer) error {
	if data == nil {
		return nil
	}
	failure := mapping.ErrorData{Ptr: data}
	defer mapping.DestroyErrorData(&failure)
	return errors.New(mapping.ErrorDataMessage(failure))
}
