package worker

import (
	"fmt"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// MinMemory is the least limit in which a worker can do anything.
	MinMemory = 256_000_000

	exitOutOfMemory = 3
	guardInterval   = 10 * time.Millisecond
)

// A guard ends the process when a task takes more memory than its limit. The
// engine keeps to its own share, but nothing else bounds a script or an importer.
type guard struct {
	limit  int64
	ticker *time.Ticker
}

func newGuard(limit int64) guard {
	debug.SetMemoryLimit(limit / 2) // garbage must not count
	g := guard{limit, time.NewTicker(guardInterval)}
	g.ticker.Stop()
	go func() {
		for range g.ticker.C {
			if memoryInUse() > limit {
				os.Exit(exitOutOfMemory)
			}
		}
	}()
	return g
}

func (g guard) start() {
	debug.SetGCPercent(400) // a small run would collect several times, and the limit bounds a large one
	g.ticker.Reset(guardInterval)
}

// stop reports whether the task has left much behind.
func (g guard) stop() bool {
	g.ticker.Stop()
	return memoryInUse() > g.limit/4
}

// memoryInUse counts all the process's own pages on Linux, and elsewhere those of Go.
// Go's count also has what is allocated and not yet touched.
func memoryInUse() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	var size, resident, shared int64
	if pages, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(pages), &size, &resident, &shared)
	}
	return max(int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()), (resident-shared)*int64(os.Getpagesize()))
}
