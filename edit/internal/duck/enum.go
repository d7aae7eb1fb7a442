package duck

/*
#include <stdint.h>
#include <stdlib.h>

extern void *duckdb_create_enum_type(const char **names, uint64_t count);
*/
import "C"

import (
	"unsafe"

	"github.com/duckdb/duckdb-go/v2/mapping"
)

// enumType is mapping.CreateEnumType, which stores pointers from Go in C memory
// that it has not cleared. The collector takes what was there for pointers too,
// and ends the process if one is a stale address of its own.
func enumType(values []string) mapping.LogicalType {
	names := make([]*C.char, len(values))
	for i, value := range values {
		names[i] = C.CString(value)
	}
	t := C.duckdb_create_enum_type(unsafe.SliceData(names), C.uint64_t(len(names)))
	for _, name := range names {
		C.free(unsafe.Pointer(name))
	}
	return mapping.LogicalType{Ptr: t}
}
