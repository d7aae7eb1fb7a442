// Package infer drafts a format from data.
package infer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// readPart drafts the format of a source up to its end, or to where it gains a column.
func readPart(ctx context.Context, reader importers.Reader, layout format.Layout) (*format.Format, error) {
	mark, err := layout.DecimalMark()
	if err != nil {
		return nil, err
	}
	mark = reader.Traits().DecimalMark(mark)
	head, rows, err := readHead(reader)
	if err != nil {
		return nil, err
	}
	header, width := findHeader(rows, layout.Header, reader.Traits())
	if width == 0 {
		return nil, errors.New("it is empty: there is not even a header")
	}
	t := &table{columns: make([]column, width), above: header + 1, missing: layout.Missing, mark: mark, dates: layout.Dates}
	for _, cells := range head {
		t.observe(cells)
	}
	for cells := new(importers.Cells); ctx.Err() == nil; t.observe(cells) {
		if err := next(reader, cells); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if header < 0 {
		return t.byPosition(layout, reader.Traits()), nil
	}
	return t.byHeading(layout, rows[header])
}

func next(reader importers.Reader, cells *importers.Cells) error {
	cells.Reset()
	finish, err := reader.Next(cells)
	if err == nil && finish != nil {
		err = finish()
	}
	if err == nil && cells.Columns != nil {
		return cells.AddColumns(cells.Columns, cells.Records)
	}
	return err
}

// readHead returns the batches that hold the rows among which the header may be, and those rows.
func readHead(reader importers.Reader) (head []*importers.Cells, rows [][]string, err error) {
	for len(rows) < format.HeaderRows {
		cells := new(importers.Cells)
		if err := next(reader, cells); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		head, rows = append(head, cells), append(rows, cells.Strings(format.HeaderRows-len(rows))...)
	}
	return head, rows, nil
}

// A table gathers what the records of a source show.
type table struct {
	columns []column
	// above is how many rows are still to come before the records.
	above   int
	missing []string
	mark    byte
	dates   format.DatePattern
}

func (t *table) observe(cells *importers.Cells) {
	first := min(t.above, len(cells.Ends))
	t.above -= first
	for i := first; i < len(cells.Ends); i++ {
		row := cells.Row(i)
		for j, span := range row[:min(len(row), len(t.columns))] {
			if t.columns[j].isText() {
				continue
			}
			if cell := bytes.TrimSpace(cells.Cell(span)); len(cell) > 0 && !slices.Contains(t.missing, string(cell)) {
				t.columns[j].observe(cell, t.mark, t.dates)
			}
		}
	}
}

func (t *table) byPosition(layout format.Layout, traits importers.Traits) *format.Format {
	layout.Header, layout.Separator = format.HeaderNo, traits.Separator
	f := &format.Format{Layout: layout}
	for i, c := range t.columns {
		f.Fields = append(f.Fields, c.field(fmt.Sprintf("column_%d", i+1)))
	}
	return f
}

func (t *table) byHeading(layout format.Layout, header []string) (*format.Format, error) {
	all := &format.Format{}
	for i, heading := range header {
		all.Fields = append(all.Fields, t.columns[i].field(trim(heading)))
	}
	f := &format.Format{Layout: layout}
	named, _ := all.Headings().Match(header)
	for i, field := range all.Fields {
		if named[i] == i {
			f.Fields = append(f.Fields, field)
		}
	}
	if f.Fields == nil {
		return nil, errors.New("no column has a heading of its own; if there is no header, say LAYOUT { HEADER NO; }")
	}
	return f, nil
}
