package edit

import (
	"context"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"
)

// WithContext returns r with a context for the methods that take none, such as
// Findings, Valid and the Rows of its datasets. Closing either closes both.
func (r *Result) WithContext(ctx context.Context) *Result {
	view := *r
	view.ctx, view.parts = ctx, nil
	for _, part := range r.parts {
		d := *part
		d.result, view.parts = &view, append(view.parts, &d)
	}
	return &view
}

// open opens a file, or returns when ctx ends. A named pipe does not open until something writes to it.
func open(ctx context.Context, path string) (*os.File, error) {
	if info, err := os.Stat(path); err != nil || info.Mode()&fs.ModeNamedPipe == 0 {
		file, err := os.Open(path)
		return file, withoutPath(err)
	}
	type opening struct {
		file *os.File
		err  error
	}
	opened := make(chan opening, 1)
	go func() {
		file, err := os.Open(path)
		opened <- opening{file, err}
	}()
	select {
	case o := <-opened:
		return o.file, withoutPath(o.err)
	case <-ctx.Done():
	}
	// While we hold the other end too, the opening does not wait. Later the caller may have removed the pipe.
	other, err := os.OpenFile(path, os.O_RDWR|syscall.O_NONBLOCK, 0)
	go func() {
		if err == nil {
			defer other.Close()
		}
		if o := <-opened; o.err == nil {
			_ = o.file.Close()
		}
	}()
	return nil, context.Cause(ctx)
}

// cancellable returns r, with reads that fail once ctx has ended.
func cancellable(ctx context.Context, r io.Reader) io.Reader {
	return &cancellableReader{ctx: ctx, source: r, mayWait: ctx.Done() != nil && mayWait(r)}
}

// mayWait reports whether a read of r might never return, as with a pipe or a terminal.
func mayWait(r io.Reader) bool {
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		return err != nil || !info.Mode().IsRegular()
	}
	_, inMemory := r.(interface{ Len() int })
	return !inMemory
}

type cancellableReader struct {
	ctx     context.Context
	source  io.Reader
	mayWait bool
	// buffer is read into, since a read that is given up may still end later.
	buffer []byte
}

func (r *cancellableReader) Read(p []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, context.Cause(r.ctx)
	} else if !r.mayWait {
		return r.source.Read(p)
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

// cancellableSection returns a part of a file, with reads that fail once ctx has ended.
// Some formats go through all of theirs before they give a row.
func cancellableSection(ctx context.Context, file *os.File, start, size int64) *io.SectionReader {
	return io.NewSectionReader(cancellableFile{ctx, file}, start, size)
}

type cancellableFile struct {
	ctx  context.Context
	file *os.File
}

func (f cancellableFile) ReadAt(p []byte, offset int64) (int, error) {
	if f.ctx.Err() != nil {
		return 0, context.Cause(f.ctx)
	}
	return f.file.ReadAt(p, offset)
}
