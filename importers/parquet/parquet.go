// Package parquet reads Apache Parquet files, a page of each column at a time.
package parquet

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	layout "github.com/parquet-go/parquet-go/format"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Batches of wide files have fewer rows, so that they hold about batchCells.
const batchCells = 1 << 20

// Is knows a file by its mark, and by a byte after that which no text has.
func Is(start []byte, _ *format.Format) bool {
	isControl := func(c byte) bool { return c < ' ' && c != '\t' && c != '\r' && c != '\n' }
	return (bytes.HasPrefix(start, []byte("PAR1")) || bytes.HasPrefix(start, []byte("PARE"))) && slices.ContainsFunc(start, isControl)
}

// A Reader is an importers.Reader for one file. It must be closed.
type Reader struct {
	content *io.SectionReader
	// groups are the row groups that are still to be read, and layouts says where their pages are.
	groups  []parquet.RowGroup
	layouts []layout.RowGroup
	columns []*column
	lists   []string
	started bool
	// chunks are those of the open group. read is the number of rows so far, and left how many more that group has.
	chunks     []*chunk
	read, left int64
	// lent has the pieces behind each batch of cells, until the loader brings that back.
	lent map[*importers.Cells][]*piece
}

// A column is one that the file has in every row group.
type column struct {
	name  string
	index int
	typ   parquet.Type
	// present is the definition level of a value that is not null.
	present byte
	// frequency is set if it holds the periods of pandas.
	frequency string
	// zone is that of its timestamps.
	zone *time.Location
}

// NewReader reads the schema of a file. A member of a struct is the column STRUCT.MEMBER.
func NewReader(content *io.SectionReader, _ *format.Format) (*Reader, error) {
	r, file, err := open(content)
	if err != nil {
		return nil, err
	}
	return r, r.setZones(file)
}

func open(content *io.SectionReader) (_ *Reader, _ *parquet.File, err error) {
	defer asDamage(&err)
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true), parquet.ReadBufferSize(64<<10))
	if err != nil {
		return nil, nil, err
	}
	r := &Reader{content: content, groups: file.RowGroups(), layouts: file.Metadata().RowGroups, lent: map[*importers.Cells][]*piece{}}
	r.addColumns(file.Root())
	frequencies := pandasPeriods(file)
	for _, c := range r.columns {
		if c.frequency = frequencies[c.name]; !isSound(c.typ) {
			return nil, nil, fmt.Errorf("column %s cannot have the type %s", c.name, c.typ)
		}
	}
	return r, file, nil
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
			r.columns = append(r.columns, &column{name: strings.Join(c.Path(), "."), index: c.Index(), typ: c.Type(), present: byte(c.MaxDefinitionLevel())})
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
	for _, pieces := range r.lent {
		for _, p := range pieces {
			p.release()
			p.close()
		}
	}
	clear(r.lent)
	return nil
}

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	isFirst, isSample, most := !r.started, r.read < importers.SampleRows, importers.SampleRows-r.read
	if r.started = true; isFirst {
		for _, c := range r.columns {
			cells.Add(c.name)
		}
		cells.EndRow()
	}
	if err := r.openGroup(); err != nil || r.left <= 0 && isFirst {
		return nil, err
	} else if r.left <= 0 {
		return nil, io.EOF
	}
	if !isSample {
		most = int64(min(max(batchCells/len(r.columns), 256), importers.BlockRows))
	}
	rows := int(min(r.left, most))
	pieces := r.ask(cells, rows)
	return func() error {
		columns, err := read(pieces)
		if err == nil && isSample {
			return cells.AddColumns(columns, rows)
		}
		cells.Columns, cells.Records = columns, rows
		return err
	}, nil
}

// openGroup moves on to a row group that has rows left, if there is one.
func (r *Reader) openGroup() (err error) {
	defer asDamage(&err)
	for ; r.left <= 0 && len(r.groups) > 0 && len(r.columns) > 0; r.groups, r.layouts = r.groups[1:], r.layouts[1:] {
		r.left, r.chunks = r.groups[0].NumRows(), r.chunks[:0]
		for _, c := range r.columns {
			source, meta := r.groups[0].ColumnChunks()[c.index], &r.layouts[0].Columns[c.index].MetaData
			r.chunks = append(r.chunks, &chunk{column: c, source: source, file: r.content, meta: meta, unread: r.left})
		}
	}
	return nil
}

// ask returns a piece of each column for the next rows, with the memory of those that cells had.
func (r *Reader) ask(cells *importers.Cells, rows int) []*piece {
	pieces := r.lent[cells]
	for len(pieces) < len(r.chunks) {
		pieces = append(pieces, new(piece))
	}
	for i, p := range pieces {
		p.release()
		*p = piece{chunk: r.chunks[i], after: r.read, places: slices.Grow(p.places[:0], rows)[:rows], runs: p.runs}
		p.enqueue(p)
	}
	r.lent[cells], r.read, r.left = pieces, r.read+int64(rows), r.left-int64(rows)
	return pieces
}

// read returns the cells of a batch. It first reads the columns that no other worker is busy with.
func read(pieces []*piece) ([]importers.Column, error) {
	for _, p := range pieces {
		if p.TryLock() {
			p.readUpTo(p)
			p.Unlock()
		}
	}
	columns, invalid, invalidRow := make([]importers.Column, len(pieces)), pieces[0], len(pieces[0].places)
	for i, p := range pieces {
		p.Lock()
		p.readUpTo(p)
		if p.Unlock(); p.failed != nil {
			return nil, p.failed
		}
		if row := p.firstInvalid(); row < invalidRow {
			invalid, invalidRow = p, row
		}
		columns[i] = p.cells()
	}
	if invalidRow < len(invalid.places) {
		return nil, fmt.Errorf("record %d: %s is not UTF-8", invalid.after+int64(invalidRow)+1, invalid.name)
	}
	return columns, nil
}
