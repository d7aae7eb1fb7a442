package sdmx

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// IsGroupedCSV reports whether a file is SDMX-CSV, and its format has attributes that a partial key can give.
func IsGroupedCSV(start []byte, f *format.Format) bool {
	return slices.ContainsFunc(f.Fields, func(field format.Field) bool { return field.Across != nil }) && IsCSV(start, f)
}

// NewGroupedCSVReader is like NewCSVReader, but gives each observation the attributes of
// the partial keys that it has. It reads the file twice, since their rows may be anywhere.
func NewGroupedCSVReader(file *io.SectionReader, f *format.Format) (*CSVReader, error) {
	partial := &partialKeys{format: f}
	open := func() (*CSVReader, error) {
		r, err := NewCSVReader(io.NewSectionReader(file, 0, file.Size()), f)
		r.partial = partial
		return r, err
	}
	r, err := open()
	for cells := new(importers.Cells); err == nil; cells.Reset() {
		err = r.gather(cells)
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return open()
}

// gather takes the partial keys of the next batch.
func (r *CSVReader) gather(cells *importers.Cells) error {
	split, err := r.Reader.Next(cells)
	if err == nil {
		err = split()
	}
	header := -1
	if err == nil && !r.started {
		header, err = r.start(cells)
	}
	for i := header + 1; err == nil && i < len(cells.Ends); i++ {
		if row := cells.Row(i); r.partial.is(cells, row) && !isDeletion(r.actionOf(cells, row)) {
			r.dropLabels(cells, row)
			r.partial.add(cells, row)
		}
	}
	return err
}

// partialKeys has the rows of SDMX-CSV that give attributes for some dimensions only. They are its groups.
type partialKeys struct {
	format *format.Format
	// columns has the column of each field, or -1.
	columns []int
	width   int

	mu     sync.Mutex
	groups groups
	any    bool
}

// setColumns takes the field of each column, or -1.
func (p *partialKeys) setColumns(fields []int) {
	p.columns, p.width = nil, len(fields)
	for i := range p.format.Fields {
		p.columns = append(p.columns, slices.Index(fields, i))
	}
}

func (p *partialKeys) cell(cells *importers.Cells, row []importers.Span, field int) []byte {
	if p.columns[field] < 0 {
		return nil
	}
	return bytes.TrimSpace(cells.Cell(row[p.columns[field]]))
}

// is reports whether a row leaves out dimensions, and has only values that do not depend on them.
// Any other is an observation, which may have lost a part of its key.
func (p *partialKeys) is(cells *importers.Cells, row []importers.Span) (partial bool) {
	if len(row) != p.width {
		return false
	}
	for _, key := range p.format.Keys {
		dimension := p.cell(cells, row, key)
		if !isOmitted(dimension) {
			continue
		}
		partial = partial || string(dimension) == switchedOff
		for i := range p.format.Fields {
			if field := &p.format.Fields[i]; field.Role != format.Identifier && len(p.cell(cells, row, i)) > 0 {
				if partial = true; !slices.Contains(field.Across, p.format.Fields[key].Name) {
					return false
				}
			}
		}
	}
	return partial
}

func (p *partialKeys) add(cells *importers.Cells, row []importers.Span) {
	g := &group{}
	for i := range p.columns {
		if text := p.cell(cells, row, i); len(text) > 0 {
			g.cells = append(g.cells, groupCell{i, bytes.Clone(text)})
		}
	}
	p.groups.add(g)
	p.any = true
}

// fill gives the rows from first on the attributes that they lack.
func (p *partialKeys) fill(cells *importers.Cells, first int) {
	if !p.any {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	values := make([][]byte, len(p.columns))
	for i := first; i < len(cells.Ends); i++ {
		row := cells.Row(i)
		if len(row) != p.width || !slices.ContainsFunc(row, hasText) {
			continue
		}
		for field := range values {
			values[field] = p.cell(cells, row, field)
		}
		p.groups.apply(values, p.format)
		for field, value := range values {
			if len(value) > 0 && len(p.cell(cells, row, field)) == 0 {
				row[p.columns[field]] = cells.Keep(value)
			}
		}
	}
}

func hasText(cell importers.Span) bool { return cell.Start < cell.End }
