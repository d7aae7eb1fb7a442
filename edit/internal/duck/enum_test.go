package duck

import (
	"context"
	"encoding/binary"
	"reflect"
	"runtime"
	"strconv"
	"sync"
	"testing"

	"github.com/duckdb/duckdb-go/v2/mapping"
	"github.com/stretchr/testify/require"
)

// staleAddress returns one that was in Go's heap, and that the collector would now die of.
func staleAddress() uint64 {
	const size = 16 << 20
	address := uint64(reflect.ValueOf(new([size]byte)).Pointer())
	runtime.GC()
	runtime.GC()
	return address + size - 8
}

// With mapping.CreateEnumType in place of enumType, this ends the process with "found bad pointer in Go heap".
func TestEnumTypeIgnoresWhatCMemoryHeldBefore(t *testing.T) {
	var values []string
	var litter []byte
	for stale := staleAddress(); len(values) < 500; {
		values, litter = append(values, "é"+strconv.Itoa(len(values))), binary.NativeEndian.AppendUint64(litter, stale)
	}
	ctx, stop := context.WithCancel(t.Context())
	var collecting sync.WaitGroup
	defer collecting.Wait()
	defer stop()
	collecting.Go(func() {
		for ctx.Err() == nil {
			runtime.GC()
		}
	})
	for i := range values {
		freed := mapping.CreateBlob(litter)
		mapping.DestroyValue(&freed)
		enum := enumType(values)
		require.EqualValues(t, len(values), mapping.EnumDictionarySize(enum))
		require.Equal(t, values[i], mapping.EnumDictionaryValue(enum, mapping.IdxT(i)))
		mapping.DestroyLogicalType(&enum)
	}
}
