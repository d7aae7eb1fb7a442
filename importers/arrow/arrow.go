// Package arrow reads Apache Arrow record batches, such as those of a data frame.
package arrow

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/editgo/edit-go/importers"
)

// A Stream yields record batches of one schema.
type Stream interface {
	Schema() *arrow.Schema
	// Read returns the next batch, which it keeps until the next call, or io.EOF.
	Read() (arrow.RecordBatch, error)
}

// A Reader is an importers.Reader that reads the batches in place. It must be closed.
type Reader struct {
	stream Stream
	// batch is the stream's present one, whose rows from next on are still to come.
	batch arrow.RecordBatch
	next  int64
	ended bool
	// sampled is how many rows have been given as text, with the header.
	sampled int
	// lent has the memory behind each batch of cells, until the loader brings that back.
	lent map[*importers.Cells]arrow.RecordBatch
}

// NewReader returns a reader of a stream.
func NewReader(stream Stream) *Reader {
	return &Reader{stream: stream, lent: map[*importers.Cells]arrow.RecordBatch{}}
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	r.takeBack(cells)
	if r.sampled == 0 {
		return nil, r.sample(cells)
	}
	part, err := r.cut(importers.BlockRows)
	if err != nil {
		return nil, err
	}
	r.lent[cells], cells.Records = part, int(part.NumRows())
	cells.Columns, err = columnsOf(part)
	return nil, err
}

// sample gives the header and the first records as text.
func (r *Reader) sample(cells *importers.Cells) error {
	for _, field := range r.stream.Schema().Fields() {
		cells.Add(field.Name)
	}
	cells.EndRow()
	for r.sampled = 1; r.sampled < importers.SampleRows; r.sampled = len(cells.Ends) {
		part, err := r.cut(int64(importers.SampleRows - r.sampled))
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		err = addRows(cells, part)
		if part.Release(); err != nil {
			return err
		}
	}
	return nil
}

func addRows(cells *importers.Cells, part arrow.RecordBatch) error {
	columns, err := columnsOf(part)
	if err != nil {
		return err
	}
	return cells.AddColumns(columns, int(part.NumRows()))
}

// cut returns the next rows, at least one and at most so many. They must be released.
func (r *Reader) cut(most int64) (_ arrow.RecordBatch, err error) {
	for !r.ended && (r.batch == nil || r.next == r.batch.NumRows()) {
		r.batch, err = r.stream.Read()
		if r.next, r.ended = 0, err != nil; err != nil {
			return nil, err
		}
	}
	if r.ended {
		return nil, io.EOF
	}
	first := r.next
	r.next = min(first+most, r.batch.NumRows())
	return r.batch.NewSlice(first, r.next), nil
}

func (r *Reader) takeBack(cells *importers.Cells) {
	if part, ok := r.lent[cells]; ok {
		part.Release()
		delete(r.lent, cells)
	}
}

// Close lets go of the batches. It does not close the stream.
func (r *Reader) Close() {
	for cells := range r.lent {
		r.takeBack(cells)
	}
}
