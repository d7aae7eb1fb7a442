package main

/*
#include "edit.h"

static int getSchema(struct ArrowArrayStream *s, struct ArrowSchema *out) { return s->get_schema(s, out); }
static int getNext(struct ArrowArrayStream *s, struct ArrowArray *out) { return s->get_next(s, out); }
static const char *getLastError(struct ArrowArrayStream *s) { return s->get_last_error(s); }
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"
	_ "time/tzdata" // a slim container has no zones of its own
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/cdata"
)

// A stream reads the host's ArrowArrayStream. The reader of package cdata would leave it
// to the garbage collector, which could call the host at any later time, even as that shuts down.
type stream struct {
	source *C.struct_ArrowArrayStream
	schema *arrow.Schema
	batch  arrow.RecordBatch
}

func openStream(source *C.struct_ArrowArrayStream) (_ *stream, err error) {
	if source.release == nil {
		return nil, errors.New("its stream has been read already")
	}
	s := &stream{source: source}
	schema := new(C.struct_ArrowSchema)
	if code := C.getSchema(source, schema); code != 0 {
		return nil, s.failure(code)
	}
	imported := (*cdata.CArrowSchema)(unsafe.Pointer(schema))
	defer cdata.ReleaseCArrowSchema(imported)
	if C.GoString(schema.format) != "+s" {
		return nil, errors.New("it is a single column, not a table")
	}
	zones := timeZones(schema)
	if s.schema, err = cdata.ImportCArrowSchema(imported); err != nil {
		return nil, err
	}
	for i, field := range s.schema.Fields() {
		if t, ok := field.Type.(*arrow.TimestampType); ok {
			t.TimeZone = zones[i]
		}
	}
	return s, nil
}

// timeZones returns all that follows the first colon in the format of each column. Package cdata cuts +05:30 at the second.
func timeZones(table *C.struct_ArrowSchema) (zones []string) {
	for _, column := range unsafe.Slice(table.children, table.n_children) {
		_, zone, _ := strings.Cut(C.GoString(column.format), ":")
		zones = append(zones, zone)
	}
	return zones
}

func (s *stream) Schema() *arrow.Schema { return s.schema }

func (s *stream) Read() (_ arrow.RecordBatch, err error) {
	// The loader calls this on threads of its own, where no guard would see a panic.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("its Arrow data is malformed: %v", r)
		}
	}()
	s.dropBatch()
	array := new(C.struct_ArrowArray)
	if code := C.getNext(s.source, array); code != 0 {
		return nil, s.failure(code)
	} else if array.release == nil {
		return nil, io.EOF
	}
	s.batch, err = cdata.ImportCRecordBatchWithSchema((*cdata.CArrowArray)(unsafe.Pointer(array)), s.schema)
	return s.batch, err
}

func (s *stream) dropBatch() {
	if s.batch != nil {
		s.batch.Release()
		s.batch = nil
	}
}

func (s *stream) failure(code C.int) error {
	return errors.New(cmp.Or(C.GoString(C.getLastError(s.source)), syscall.Errno(code).Error()))
}
