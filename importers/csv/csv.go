// Package csv reads text whose cells are parted by a separator, as people and
// spreadsheets save it.
//
// It does not use encoding/csv, which knows neither a lone CR nor blanks before
// a quote, lets a stray quote swallow records, and cannot split a file in parallel.
package csv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

const (
	batchSize = 1 << 20
	// mostSniffed has room for a header of importers.MaxColumns names.
	mostSniffed = 4 << 20
	// MaxRowSize is the most bytes that one row may have.
	MaxRowSize = 64 << 20
)

// A Reader is an importers.Reader for one file.
type Reader struct {
	text *importers.Text
	dialect
	// pending has been read and not yet handed on. It starts at the given line.
	pending []byte
	line    int
	ended   bool
	// footer starts the line at which to stop, which is not in the first headLength bytes of pending.
	footer     []byte
	headLength int
}

// NewReader reads the start of a file, to find out how its cells are parted.
func NewReader(r io.Reader, f *format.Format) (*Reader, error) {
	reader := &Reader{dialect: dialectOf(f.Layout), text: importers.NewText(r, f.Layout.Encoding), line: 1, footer: []byte(f.Layout.End)}
	for range f.Layout.Skip {
		if _, err := reader.firstLine(); err != nil || len(reader.pending) == 0 {
			return reader, err
		}
		reader.dropLine()
	}
	first, err := reader.firstLine()
	if err != nil {
		return nil, err
	}
	candidates := []byte(",;\t|")
	if named, ok := bytes.CutPrefix(bytes.ToLower(first), []byte("sep=")); ok && len(named) == 1 { // Excel's hint
		candidates = named
		reader.dropLine()
	}
	if f.Layout.Separator != 0 {
		candidates = []byte{f.Layout.Separator}
	}
	if reader.pending, err = reader.fill(reader.pending, batchSize); err != nil {
		return nil, err
	}
	reader.separator, reader.headLength = sniff(reader.pending[:min(len(reader.pending), mostSniffed)], candidates, f)
	return reader, nil
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits {
	if r.separator == noSeparator {
		return importers.Traits{Separator: ','}
	}
	return importers.Traits{Separator: r.separator}
}

// fill reads until text has size bytes or the file ends.
func (r *Reader) fill(text []byte, size int) ([]byte, error) {
	for !r.ended && len(text) < size {
		if len(text) == cap(text) {
			text = slices.Grow(text, min(max(3*len(text), 16<<10), size-len(text)))
		}
		n, err := r.text.Read(text[len(text):min(cap(text), size)])
		text, r.ended = text[:len(text)+n], err != nil
		if err != nil && !errors.Is(err, io.EOF) {
			return text, err
		}
	}
	return text, nil
}

// firstLine returns the first pending line, having read a byte past its end.
func (r *Reader) firstLine() (line []byte, err error) {
	for size := batchSize; err == nil; size *= 2 {
		switch end := bytes.IndexAny(r.pending, "\r\n"); {
		case end >= 0 && (end+1 < len(r.pending) || r.ended):
			return r.pending[:end], nil
		case r.ended:
			return r.pending, nil
		case size > MaxRowSize:
			return nil, r.tooLong()
		}
		r.pending, err = r.fill(r.pending, size)
	}
	return nil, err
}

func (r *Reader) dropLine() {
	line, _ := r.firstLine() // the caller has read it
	r.pending = r.pending[min(afterLineEnd(r.pending, len(line)), len(r.pending)):]
	r.line++
}

func (r *Reader) tooLong() error {
	return fmt.Errorf("the row on line %d is over the limit of %d MB", r.line, MaxRowSize>>20)
}

func neverCloses(line int) error {
	return fmt.Errorf("the quote on line %d never closes; mend it or, if it is in a title or footer, "+
		`pass over that with LAYOUT { SKIP n; } or LAYOUT { END "…"; }`, line)
}

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	text, length := append(cells.Text, r.pending...), 0
	for size := batchSize; length == 0; size *= 2 {
		if text, err = r.fill(text, size); err != nil {
			return nil, err
		}
		if text = r.withoutFooter(text); r.ended {
			text = bytes.TrimSuffix(text, []byte{0x1a}) // the end-of-file mark of DOS
			if length = len(text); length == 0 {
				return nil, io.EOF
			}
			break
		}
		var open int
		if length, open = r.wholeRows(text); length == 0 && size >= MaxRowSize {
			if open >= 0 {
				return nil, neverCloses(r.line + importers.CountLines(text[:open]))
			}
			return nil, r.tooLong()
		}
	}
	line := r.line
	cells.Text, r.pending = text[:length], append(r.pending[:0], text[length:]...)
	r.line, r.headLength = line+importers.CountLines(cells.Text), 0
	lines := r.line - line
	return func() error {
		if err := r.text.Check(cells.Text, line); err != nil {
			return err
		}
		if at := r.split(cells); at >= 0 {
			// Unquoting has changed the text before the quote, so lines are counted from the end.
			return neverCloses(line + lines - importers.CountLines(cells.Text[at:]))
		}
		return checkWidths(cells)
	}, nil
}

func checkWidths(cells *importers.Cells) error {
	widest, start := int32(0), int32(0)
	for _, end := range cells.Ends {
		widest, start = max(widest, end-start), end
	}
	return importers.CheckWidth(int(widest))
}

// withoutFooter cuts text at the line that starts the footer, and then ends the file there.
func (r *Reader) withoutFooter(text []byte) []byte {
	for at := min(r.headLength, len(text)); len(r.footer) > 0; at++ {
		next := bytes.Index(text[at:], r.footer)
		if next < 0 {
			break
		}
		at += next
		before := bytes.TrimRight(text[:at], " \"")
		if len(before) == 0 || endsCell(before[len(before)-1], '\n') {
			r.ended = true
			return before
		}
	}
	return text
}
