package edit

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/editgo/edit-go/edit/internal/scratch"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// startSize is how much of a file its format is known by.
const startSize = 16 << 10

// A dataFile is the content of one file, wherever it comes from. It is read either as a stream or whole.
type dataFile struct {
	*bufio.Reader
	ctx     context.Context
	reading *reading
	// name tells the file from the others of its input, and is empty if there are none.
	name string
	// depth is how many archives it is in.
	depth int
	// section is its content, once that is on disk; in spool if it had to be copied.
	section *io.SectionReader
	spool   *os.File
}

func (r *reading) newFile(ctx context.Context, content io.Reader, name string, depth int) *dataFile {
	return &dataFile{Reader: bufio.NewReaderSize(content, startSize), ctx: ctx, reading: r, name: name, depth: depth}
}

// whole returns the content for reading in any order.
func (f *dataFile) whole() (*io.SectionReader, error) {
	if f.section == nil {
		var err error
		if f.spool, err = scratch.File(f.reading.tempDir); err != nil {
			return nil, err
		}
		size, err := io.Copy(f.spool, f.Reader)
		if err != nil {
			return nil, err
		}
		f.section = cancellableSection(f.ctx, f.spool, 0, size)
	}
	return io.NewSectionReader(f.section, 0, f.section.Size()), nil
}

func (f *dataFile) close() {
	if f.spool != nil {
		_ = f.spool.Close() // it has been read
	}
}

// startOf returns the first bytes of a file without a byte order mark and leading blanks, and as UTF-8 if they were UTF-16.
func startOf(first []byte) []byte {
	start, _ := io.ReadAll(importers.NewText(bytes.NewReader(first), nil)) // the last character may be cut
	return bytes.TrimLeft(start, " \t\r\n")
}

func anything([]byte, *format.Format) bool { return true }

// startsWith knows a format by any of its first bytes.
func startsWith(prefixes ...string) func([]byte, *format.Format) bool {
	return func(start []byte, _ *format.Format) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return bytes.HasPrefix(start, []byte(prefix)) })
	}
}

// hasAt knows a format by the bytes at an offset.
func hasAt(offset int, marks ...string) func([]byte, *format.Format) bool {
	return func(start []byte, f *format.Format) bool {
		return startsWith(marks...)(start[min(offset, len(start)):], f)
	}
}

// streamed opens a format that is read from start to end.
func streamed[R importers.Reader](open func(io.Reader, *format.Format) (R, error)) openFunc {
	return func(content *dataFile, f *format.Format) (importers.Reader, error) { return open(content.Reader, f) }
}

// seeking opens a format that is read in another order, or twice.
func seeking[R importers.Reader](open func(*io.SectionReader, *format.Format) (R, error)) openFunc {
	return func(content *dataFile, f *format.Format) (importers.Reader, error) {
		whole, err := content.whole()
		if err != nil {
			return nil, err
		}
		return open(whole, f)
	}
}

// refused is for a kind of file that is known and cannot be read.
func refused(why string) openFunc {
	return func(*dataFile, *format.Format) (importers.Reader, error) { return nil, errors.New(why) }
}
