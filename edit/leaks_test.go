package edit_test

import (
	"context"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// patience is how long to wait for what should be at once, on a machine that may be very busy.
const patience = 20 * time.Second

// openFiles counts those of the process, on systems that list them.
func openFiles() int {
	files, _ := os.ReadDir("/dev/fd")
	return len(files)
}

// goroutines returns the stacks of those that Go code started. The runtime also keeps one for each of DuckDB's threads.
func goroutines() (started []string) {
	stacks := make([]byte, 4<<20)
	for stack := range strings.SplitSeq(string(stacks[:runtime.Stack(stacks, true)]), "\n\n") {
		if strings.Contains(stack, "\ncreated by ") {
			started = append(started, stack)
		}
	}
	return started
}

// watchedEngine opens an engine. The test fails if it leaves a goroutine or an open file, or anything in the engine.
func watchedEngine(t *testing.T, options ...edit.Option) *edit.Engine {
	e, err := edit.Open(append(options, edit.Threads(4))...)
	require.NoError(t, err)
	_, err = e.Leftovers(t.Context()) // by now it has started
	require.NoError(t, err)
	before, files := len(goroutines()), openFiles()
	t.Cleanup(func() {
		for start := time.Now(); (len(goroutines()) > before || openFiles() > files) && time.Since(start) < patience; {
			time.Sleep(10 * time.Millisecond)
		}
		now := goroutines()
		assert.LessOrEqual(t, len(now), before, strings.Join(now, "\n\n"))
		assert.LessOrEqual(t, openFiles(), files, "open files")
		left, err := e.Leftovers(context.Background())
		require.NoError(t, err)
		assert.Empty(t, left)
		require.NoError(t, e.Close())
	})
	return e
}
