package sdmx

import (
	"errors"
	"io"
	"iter"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// The limits of a batch.
const (
	batchRows  = 8 << 10
	batchBytes = 1 << 20
)

var errClosed = errors.New("the reader is closed")

// A Reader is an importers.Reader for a message in SDMX-ML or SDMX-JSON. Its
// columns are the format's fields, then the other components as they turn up.
type Reader struct {
	*flattener
	// resume parses the message until the flattener's batch is full or there is no more.
	resume func() (error, bool)
	stop   func()
	// announced is how many columns the latest header had, or 0 if one is due.
	announced int
	// waiting is set while a batch that has gained a column waits for the next header.
	waiting bool
}

// newReader returns a reader of what parse gives to its flattener.
func newReader(f *format.Format, parse func(*flattener) error) *Reader {
	r := &Reader{flattener: newFlattener(f)}
	r.resume, r.stop = iter.Pull(func(yield func(error) bool) {
		r.flush = func() bool { return yield(nil) }
		err := parse(r.flattener)
		if err == nil {
			err = r.end()
		}
		if !errors.Is(err, errClosed) {
			yield(err)
		}
	})
	return r
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if !r.waiting {
		if err, more := r.resume(); !more {
			return nil, io.EOF
		} else if err != nil {
			return nil, err
		}
	}
	if r.waiting = r.announced > 0 && r.announced < len(r.header); r.waiting {
		return nil, io.EOF
	}
	if r.announced == 0 {
		r.announced = max(len(r.header), 1)
		r.addHeader()
	}
	*cells, r.batch = r.batch, *cells
	return nil, nil
}

// addHeader puts the header above the batch, and gives each row all of its columns.
func (r *Reader) addHeader() {
	headed := importers.Cells{Text: r.batch.Text}
	for _, name := range r.header {
		headed.Add(name)
	}
	headed.EndRow()
	for i := range r.batch.Ends {
		row := r.batch.Row(i)
		headed.Spans = append(append(headed.Spans, row...), make([]importers.Span, len(r.header)-len(row))...)
		headed.EndRow()
	}
	r.batch = headed
}

// Continue implements importers.Continuer.
func (r *Reader) Continue() bool {
	r.announced = 0
	return r.waiting
}

// Deletions implements importers.Deleter.
func (r *Reader) Deletions() int64 { return leftOut(r.deletions, r.format) }

// Notes implements importers.Noter.
func (r *Reader) Notes() []string { return r.notes }

// Close releases a reader that has not come to its end.
func (r *Reader) Close() error {
	r.stop()
	return nil
}
