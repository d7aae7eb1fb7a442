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
	"context"
	"errors"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// ExportArrow fills a C ArrowArrayStream with all the rows of a query. The stream
// outlasts the session, and never calls Go.
func (s *Session) ExportArrow(ctx context.Context, query string, stream unsafe.Pointer) error {
	to := (*C.struct_ArrowArrayStream)(stream)
	return s.withResult(ctx, query, func(result *mapping.Result) error { return export(ctx, result, to) })
}

func export(ctx context.Context, result *mapping.Result, stream *C.struct_ArrowArrayStream) error {
	options := C.duckdb_result_get_arrow_options(unsafe.Pointer(result))
	place := &options
	defer C.duckdb_destroy_arrow_options(place)
	schema, err := arrowSchema(options, result)
	if err != nil {
		return err
	}
	var batches []C.struct_ArrowArray
	err = eachChunk(ctx, result, func(chunk mapping.DataChunk) error {
		defer mapping.DestroyDataChunk(&chunk)
		batch := new(C.struct_ArrowArray)
		if err := takeError(C.duckdb_data_chunk_to_arrow(options, chunk.Ptr, batch)); err != nil {
			return err
		}
		batches = append(batches, *batch)
		return nil
	})
	if C.editNewStream(stream, schema, unsafe.SliceData(batches), C.size_t(len(batches))); err != nil {
		C.editReleaseStream(stream)
	}
	return err
}

func arrowSchema(options unsafe.Pointer, result *mapping.Result) (*C.struct_ArrowSchema, error) {
	columns := mapping.ColumnCount(result)
	types, texts := make([]unsafe.Pointer, columns), make([]*C.char, columns)
	for i := range columns {
		t := mapping.ColumnLogicalType(result, i)
		defer mapping.DestroyLogicalType(&t)
		types[i], texts[i] = t.Ptr, C.CString(mapping.ColumnName(result, i))
		defer C.free(unsafe.Pointer(texts[i]))
	}
	schema := new(C.struct_ArrowSchema)
	return schema, takeError(C.duckdb_to_arrow_schema(options, unsafe.SliceData(types), unsafe.SliceData(texts), C.uint64_t(columns), schema))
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
