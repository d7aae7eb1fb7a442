package duck

/*
#include <stdint.h>
#include <stdlib.h>

extern void editScanBind(void *);
extern void editScanInit(void *);
extern void editScanInitThread(void *);
extern void editScanFill(void *, void *);
extern void editRelease(void *);
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime/cgo"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
)

// DuckDB reads a loaded table through the function edit_scan(id), which copies
// only the columns that a query needs. Appending to a table of DuckDB's own would
// take as long again as parsing, on one thread.
//
// The driver's table functions box each value, and read an ENUM's dictionary
// again for each chunk, so this one is written on the C API.

const scanFunction = "edit_scan"

// A source is a table that edit_scan can read.
type source struct {
	table *store.Table
	// columns lists the table's columns that have any value, and types has their
	// types. The position of a row comes after them.
	columns []int
	types   []mapping.LogicalType
}

var (
	sources    sync.Map // by id
	lastSource atomic.Int64
)

// offer makes a table readable by the returned SQL, until withdraw is called.
func offer(table *store.Table) (from string, withdraw func()) {
	s := &source{table: table}
	for column, t := range table.Types {
		if !table.IsEmpty(column) {
			s.columns, s.types = append(s.columns, column), append(s.types, logicalType(t))
		}
	}
	s.types = append(s.types, logicalType(positionType(table)))
	id := lastSource.Add(1)
	sources.Store(id, s)
	return fmt.Sprintf("%s(%d)", scanFunction, id), func() {
		sources.Delete(id)
		for i := range s.types {
			mapping.DestroyLogicalType(&s.types[i])
		}
	}
}

func logicalType(t format.Type) mapping.LogicalType {
	switch {
	case t.Codes != nil:
		return enumType(t.Codes.Values)
	case t.IsExact() && t.Storage() >= format.Decimal64:
		return mapping.CreateDecimalType(uint8(t.StoredPrecision()), uint8(t.Scale()))
	}
	return mapping.CreateLogicalType(typeID(t))
}

// typeID returns DuckDB's type for anything but codes and decimals.
func typeID(t format.Type) mapping.Type {
	switch {
	case t.Kind == format.Boolean:
		return mapping.TypeBoolean
	case t.Kind == format.Date:
		return mapping.TypeDate
	case !t.Kind.Numeric():
		return mapping.TypeVarchar
	case t.Storage() == format.Int32:
		return mapping.TypeInteger
	case t.Storage() == format.Int64:
		return mapping.TypeBigInt
	}
	return mapping.TypeDouble
}

func registerScan(conn mapping.Connection) error {
	f, id := mapping.CreateTableFunction(), mapping.CreateLogicalType(mapping.TypeBigInt)
	defer mapping.DestroyTableFunction(&f)
	defer mapping.DestroyLogicalType(&id)
	mapping.TableFunctionSetName(f, scanFunction)
	mapping.TableFunctionAddParameter(f, id)
	mapping.TableFunctionSupportsProjectionPushdown(f, true)
	mapping.TableFunctionSetBind(f, C.editScanBind)
	mapping.TableFunctionSetInit(f, C.editScanInit)
	mapping.TableFunctionSetLocalInit(f, C.editScanInitThread)
	mapping.TableFunctionSetFunction(f, C.editScanFill)
	if mapping.RegisterTableFunction(conn, f) == mapping.StateError {
		return errors.New("cannot add " + scanFunction + " to the database")
	}
	return nil
}

// hold returns C memory that stands for a Go value, until editRelease.
func hold(value any) unsafe.Pointer {
	p := C.malloc(C.sizeof_uintptr_t)
	*(*cgo.Handle)(p) = cgo.NewHandle(value)
	return p
}

func held[T any](p unsafe.Pointer) T { return (*cgo.Handle)(p).Value().(T) }

//export editRelease
func editRelease(p unsafe.Pointer) {
	(*cgo.Handle)(p).Delete()
	C.free(p)
}

//export editScanBind
func editScanBind(p unsafe.Pointer) {
	info := mapping.BindInfo{Ptr: p}
	id := mapping.BindGetParameter(info, 0)
	defer mapping.DestroyValue(&id)
	found, ok := sources.Load(mapping.GetInt64(id))
	if !ok {
		mapping.BindSetError(info, "no run has that input")
		return
	}
	s := found.(*source)
	for i, column := range s.columns {
		mapping.BindAddResultColumn(info, store.ColumnName(column), s.types[i])
	}
	mapping.BindAddResultColumn(info, store.RowColumn, s.types[len(s.columns)])
	mapping.BindSetCardinality(info, mapping.IdxT(s.table.Rows), true)
	mapping.BindSetBindData(info, hold(s), C.editRelease)
}

// A scan is one pass over a source, whose threads each take the next block.
type scan struct {
	*source
	wanted    []mapping.IdxT
	nextBlock atomic.Int64
}

//export editScanInit
func editScanInit(p unsafe.Pointer) {
	info := mapping.InitInfo{Ptr: p}
	s := &scan{source: held[*source](mapping.InitGetBindData(info))}
	for i := range mapping.InitGetColumnCount(info) {
		s.wanted = append(s.wanted, mapping.InitGetColumnIndex(info, i))
	}
	mapping.InitSetMaxThreads(info, mapping.IdxT(max(len(s.table.Blocks), 1)))
	mapping.InitSetInitData(info, hold(s), C.editRelease)
}

//export editScanInitThread
func editScanInitThread(p unsafe.Pointer) {
	info := mapping.InitInfo{Ptr: p}
	w := &writer{Cursor: held[*source](mapping.InitGetBindData(info)).table.NewCursor()}
	mapping.InitSetInitData(info, hold(w), C.editRelease)
}

//export editScanFill
func editScanFill(p, output unsafe.Pointer) {
	info, chunk := mapping.FunctionInfo{Ptr: p}, mapping.DataChunk{Ptr: output}
	s, w := held[*scan](mapping.FunctionGetInitData(info)), held[*writer](mapping.FunctionGetLocalInitData(info))
	for !w.Next() {
		next := int(s.nextBlock.Add(1)) - 1
		if next >= len(s.table.Blocks) {
			mapping.DataChunkSetSize(chunk, 0)
			return
		}
		w.Open(s.table.Blocks[next])
	}
	for i, wanted := range s.wanted {
		vector := mapping.DataChunkGetVector(chunk, mapping.IdxT(i))
		if columns := mapping.IdxT(len(s.columns)); wanted < columns {
			w.column(vector, s.columns[wanted], s.table.Types[s.columns[wanted]])
		} else if wanted == columns {
			w.positions(vector, positionType(s.table))
		}
	}
	if err := s.table.Err(); err != nil {
		mapping.FunctionSetError(info, err.Error())
		return
	}
	mapping.DataChunkSetSize(chunk, mapping.IdxT(w.Len()))
}
