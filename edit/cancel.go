package edit

import (
	"context"
	"io"
	"os"
	"slices"
)

// cancellable returns r, with reads that return when ctx ends. A pipe or a
// terminal may otherwise keep a cancelled run waiting for ever.
func cancellable(ctx context.Context, r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return r
		}
	}
	if _, inMemory := r.(interface{ Len() int }); inMemory || ctx.Done() == nil {
		return r
	}
	return &cancellableReader{ctx: ctx, source: r}
}

type cancellableReader struct {
	ctx    context.Context
	source io.Reader
	// buffer is read into, since a read that is given up may still end later.
	buffer []byte
}

func (r *cancellableReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	}
	r.buffer = slices.Grow(r.buffer[:0], len(p))[:len(p)]
	var n int
	done := make(chan error, 1)
	go func() {
		var err error
		n, err = r.source.Read(r.buffer)
		done <- err
	}()
	select {
	case err := <-done:
		return copy(p, r.buffer[:n]), err
	case <-r.ctx.Done():
		return 0, context.Cause(r.ctx)
	}
}
