package fuzz

import (
	"runtime/metrics"
	"testing"
)

// maxAllocated is far more than any input of a seed's size should need.
const maxAllocated = 400 << 20

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// bounded fails a test that goes on to allocate too much. The fuzzer itself catches panics and hangs.
func bounded(t *testing.T) {
	before := allocated()
	t.Cleanup(func() {
		if used := allocated() - before; used > maxAllocated {
			t.Errorf("allocated %d MB", used>>20)
		}
	})
}
