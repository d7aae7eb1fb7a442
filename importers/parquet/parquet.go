// Package parquet reads Apache Parquet files, a page of each column at a time.
package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// maxBatchText keeps the positions in a batch within their 32 bits.
const maxBatchText = 1 << 31

// Is knows a file by its mark, and by a byte after that which no text has.
func Is(start []byte, _ *format.Format) bool {
	isControl := func(c byte) bool { return c < ' ' && c != '\t' && c != '\r' && c != '\n' }
	return (bytes.HasPrefix(start, []byte("PAR1")) || bytes.HasPrefix(start, []byte("PARE"))) && slices.ContainsFunc(start, isControl)
}

// A Reader is an importers.Reader for one file.
type Reader struct {
	groups  []parquet.RowGroup
	columns []*column
	header  []string
	lists   []string
	started bool
	// read is the number of rows so far, and left how many more the open group has.
	read, left int64
}

// NewReader reads the schema of a file. A member of a struct is the column STRUCT.MEMBER.
func NewReader(content *io.SectionReader, _ *format.Format) (_ *Reader, err error) {
	defer asDamage(&err)
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, err
	}
	r := &Reader{groups: file.RowGroups()}
	r.addColumns(file.Root())
	return r, nil
}

// asDamage says what an error of the library means. It panics on some damage.
func asDamage(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
	if *err != nil {
		*err = fmt.Errorf("the Parquet file is cut off or damaged: %s", (*err).Error()) // not wrapped: an io.EOF is not the end
	}
}

func (r *Reader) addColumns(group *parquet.Column) {
	for _, c := range group.Columns() {
		switch {
		case c.MaxRepetitionLevel() > 0:
			r.lists = append(r.lists, c.Path()[0])
		case c.Leaf():
			r.columns = append(r.columns, &column{index: c.Index(), present: byte(c.MaxDefinitionLevel()), typ: c.Type()})
			r.header = append(r.header, strings.Join(c.Path(), "."))
		default:
			r.addColumns(c)
		}
	}
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Notes implements importers.Noter.
func (r *Reader) Notes() []string {
	if r.lists == nil {
		return nil
	}
	return []string{"skipped the columns that hold lists: " + strings.Join(slices.Compact(r.lists), ", ")}
}

// Close frees the pages that are being read.
func (r *Reader) Close() error {
	for _, c := range r.columns {
		c.close()
	}
	return nil
}

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if !r.started {
		r.started = true
		cells.AddRow(r.header)
	}
	if err := r.readRows(cells); err != nil {
		return nil, err
	} else if len(cells.Ends) == 0 {
		return nil, io.EOF
	}
	last := r.read
	return func() error { return r.checkText(cells, last) }, nil
}

func (r *Reader) readRows(cells *importers.Cells) (err error) {
	defer asDamage(&err)
	for ; r.left <= 0; r.groups = r.groups[1:] {
		if len(r.groups) == 0 || len(r.columns) == 0 {
			return nil
		}
		r.left = r.groups[0].NumRows()
		for _, c := range r.columns {
			c.open(r.groups[0].ColumnChunks()[c.index])
		}
	}
	width, first := len(r.columns), len(cells.Spans)
	rows := int(min(r.left, int64(max(importers.BatchCells/width, 256))))
	cells.Spans = slices.Grow(cells.Spans, rows*width)[:first+rows*width]
	for i, c := range r.columns {
		if err := c.fill(cells, cells.Spans[first+i:], width, rows); err != nil {
			return fmt.Errorf("column %s, after record %d: %w", r.header[i], r.read, err)
		} else if len(cells.Text) > maxBatchText {
			return errors.New("its cells are too long")
		}
	}
	for row := range rows {
		cells.Ends = append(cells.Ends, int32(first+(row+1)*width))
	}
	r.read, r.left = r.read+int64(rows), r.left-int64(rows)
	return nil
}

// checkText checks a batch that ends with the given record.
func (r *Reader) checkText(cells *importers.Cells, last int64) error {
	if utf8.Valid(cells.Text) {
		return nil
	}
	at := slices.IndexFunc(cells.Spans, func(span importers.Span) bool { return !utf8.Valid(cells.Cell(span)) })
	if at < 0 {
		return nil // only the marks of empty strings are not
	}
	width := len(r.header)
	return fmt.Errorf("record %d: %s is not UTF-8", last-int64(len(cells.Ends)-1-at/width), r.header[at%width])
}
