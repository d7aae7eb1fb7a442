package duck

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/duckdb/duckdb-go/v2"

	fn "github.com/editgo/edit-go/functions"
)

// A slowCall is one row's call of a slow function.
type slowCall struct {
	function *fn.GoFunc
	args     []any
	result   any
	err      error
}

// compare orders calls by their arguments, which no engine's threads can change.
func (c *slowCall) compare(other *slowCall) int {
	return cmp.Or(slices.CompareFunc(c.args, other.args, compareArguments), cmp.Compare(c.function.Name, other.function.Name))
}

func compareArguments(a, b any) int {
	x, aIsWhole := a.(int64)
	y, bIsWhole := b.(int64)
	switch {
	case aIsWhole && bIsWhole:
		return cmp.Compare(x, y)
	case aIsWhole:
		return -1
	case bIsWhole:
		return 1
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

// slowCalls runs the slow calls of a session. A failure does not end its statement,
// which goes on with only the calls that come before it, to find the first that fails.
type slowCalls struct {
	// threads has room for as many calls as may run at once.
	threads chan struct{}
	failed  atomic.Pointer[slowCall]
}

// spread shares a chunk among threads, since DuckDB gives all of it to one.
func (s *slowCalls) spread(ctx context.Context, f *fn.GoFunc, chunk *duckdb.ChunkIteratorState) error {
	var calls []*slowCall
	for row, err := range chunk.Rows() {
		if err != nil {
			return err
		}
		calls = append(calls, &slowCall{function: f, args: arguments(row, make([]any, chunk.ColumnCount()-1))})
	}
	queue := slices.SortedFunc(slices.Values(calls), (*slowCall).compare)
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(cap(s.threads), len(queue)) {
		workers.Go(func() {
			s.threads <- struct{}{}
			defer func() { <-s.threads }()
			for i := int(taken.Add(1)) - 1; i < len(queue) && ctx.Err() == nil; i = int(taken.Add(1)) - 1 {
				s.run(ctx, queue[i])
			}
		})
	}
	workers.Wait()
	return setResults(chunk, func() (result any, _ error) {
		result, calls = calls[0].result, calls[1:]
		return result, ctx.Err()
	})
}

func (s *slowCalls) run(ctx context.Context, c *slowCall) {
	precedes := func(failed *slowCall) bool { return failed == nil || c.compare(failed) < 0 }
	if !precedes(s.failed.Load()) {
		return
	}
	func() {
		defer recovered(&c.err)
		if call := c.function.CallContext; call != nil {
			c.result, c.err = call(ctx, c.args)
		} else {
			c.result, c.err = c.function.Call(c.args)
		}
	}()
	if c.err == nil {
		return
	}
	c.result = nil
	for failed := s.failed.Load(); precedes(failed) && !s.failed.CompareAndSwap(failed, c); {
		failed = s.failed.Load()
	}
}
