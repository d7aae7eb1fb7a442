package duck

/*
#include <stdint.h>

extern void duckdb_unsafe_vector_assign_string_element_len(void *vector, uint64_t row, const char *text, uint64_t length);
*/
import "C"

import (
	"database/sql"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// This file has all that depends on the memory of DuckDB's vectors, as duckdb.h
// documents it, and on a private field of the driver.

// withHandle calls use with the C handle of a connection, which the driver keeps to itself.
func withHandle(conn *sql.Conn, use func(mapping.Connection) error) error {
	return conn.Raw(func(driverConn any) error {
		if v := reflect.Indirect(reflect.ValueOf(driverConn)); v.Kind() == reflect.Struct {
			if field := v.FieldByName("conn"); field.IsValid() && field.Type() == reflect.TypeFor[mapping.Connection]() {
				return use(*(*mapping.Connection)(field.Addr().UnsafePointer()))
			}
		}
		return errors.New("the database is not one of github.com/duckdb/duckdb-go/v2, at a version that edit knows")
	})
}

func positionType(t *store.Table) format.Type { return fn.CountType(float64(t.Rows)) }

// A writer copies the window of its cursor to vectors.
type writer struct {
	*store.Cursor
	// firstRows has, for each tag, the first row of the window that has it, from 1.
	firstRows []int32
	// long has the strings that are not inline, which first come in longRows.
	long     []byte
	longRows []int
}

func data[T any](vector mapping.Vector, rows int) []T {
	return unsafe.Slice((*T)(mapping.VectorGetData(vector)), rows)
}

func (w *writer) positions(vector mapping.Vector, t format.Type) {
	if t.Storage() == format.Int32 {
		count(data[int32](vector, w.Len()), int32(w.Before()))
	} else {
		count(data[int64](vector, w.Len()), w.Before())
	}
}

func count[T int32 | int64](to []T, before T) {
	for i := range to {
		to[i] = before + T(i) + 1
	}
}

func (w *writer) column(vector mapping.Vector, column int, t format.Type) {
	switch rows := w.Len(); {
	case t.Codes != nil && len(t.Codes.Values) > math.MaxUint8:
		store.Integers(w.Cursor, column, data[uint16](vector, rows))
	case t.Codes != nil || t.Kind == format.Boolean:
		store.Integers(w.Cursor, column, data[uint8](vector, rows))
	case t.Kind == format.Date:
		store.Integers(w.Cursor, column, data[int32](vector, rows))
	case !t.Kind.Numeric():
		w.strings(vector, column)
	case t.Storage() == format.Int32:
		store.Integers(w.Cursor, column, data[int32](vector, rows))
	case t.Storage() == format.Decimal128:
		w.Wide(column, data[[2]uint64](vector, rows))
	case t.Storage() == format.Float64:
		w.Floats(column, data[float64](vector, rows))
	default:
		store.Integers(w.Cursor, column, data[int64](vector, rows))
	}
	if w.MayHaveNulls(column) {
		mapping.VectorEnsureValidityWritable(vector)
		valid := validityOf(vector, w.Len())
		for row, tag := range w.Tags(column) {
			var isNull uint64
			if tag == 0 {
				isNull = 1
			}
			valid[row/64] &^= isNull << (row % 64)
		}
	}
}

// A validity has a bit for each row that is not null. It may be nil if none is.
type validity []uint64

func validityOf(vector mapping.Vector, rows int) validity {
	if words := mapping.VectorGetValidity(vector); words != nil {
		return unsafe.Slice((*uint64)(words), (rows+63)/64)
	}
	return nil
}

func (v validity) has(row int) bool { return v == nil || v[row>>6]>>(row&63)&1 != 0 }

// A wideCell is a duckdb_hugeint.
type wideCell struct {
	low  uint64
	high int64
}

// A stringCell is a duckdb_string_t: a length, then the text itself or else its start and its address.
type stringCell [16]byte

const inlineLength, addressAt = 12, 8

func (c *stringCell) text() []byte {
	length := binary.NativeEndian.Uint32(c[:])
	if length <= inlineLength {
		return c[4 : 4+length]
	}
	return unsafe.Slice(*(**byte)(unsafe.Pointer(&c[addressAt])), length)
}

// strings copies each string of the window once. The long ones go together, since a call into C costs more than the copy.
func (w *writer) strings(vector mapping.Vector, column int) {
	cells, dictionary, tags := data[stringCell](vector, w.Len()), w.Dictionary(column), w.Tags(column)
	w.firstRows, w.long, w.longRows = append(w.firstRows[:0], make([]int32, dictionary.Len()+1)...), w.long[:0], w.longRows[:0]
	for row, tag := range tags {
		if w.firstRows[tag] > 0 {
			continue
		}
		if cells[row], w.firstRows[tag] = (stringCell{}), int32(row+1); tag == 0 {
			continue
		}
		text := dictionary.At(int(tag))
		binary.NativeEndian.PutUint32(cells[row][:], uint32(len(text)))
		if copy(cells[row][4:], text); len(text) > inlineLength {
			w.long, w.longRows = append(w.long, text...), append(w.longRows, row)
		}
	}
	if len(w.longRows) > 0 {
		first := w.longRows[0]
		own := cells[first]
		keepString(vector, first, w.long)
		address := binary.NativeEndian.Uint64(cells[first][addressAt:])
		cells[first] = own
		for _, row := range w.longRows {
			binary.NativeEndian.PutUint64(cells[row][addressAt:], address)
			address += uint64(binary.NativeEndian.Uint32(cells[row][:]))
		}
	}
	for row, tag := range tags {
		cells[row] = cells[w.firstRows[tag]-1]
	}
}

// keepString copies text to the vector's own memory, as the value of a row. The importers have checked that it is UTF-8.
func keepString(vector mapping.Vector, row int, text []byte) {
	C.duckdb_unsafe_vector_assign_string_element_len(vector.Ptr, C.uint64_t(row), (*C.char)(unsafe.Pointer(&text[0])), C.uint64_t(len(text)))
}
