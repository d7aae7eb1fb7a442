package load

import (
	"fmt"
	"math"
	"slices"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/importers"
)

// maxColumnText is the most text that one column of a block can hold.
const maxColumnText = 1 << 30

// columnScratch has room for one column of a batch.
type columnScratch struct {
	cells        importers.Cells
	coefficients []int64
	scales       []int8
}

// convertColumns is convert for a batch that comes column by column.
func (w *worker) convertColumns(cells *importers.Cells) (*store.Block, error) {
	rows := cells.Records
	w.records = w.records[:0]
	for row := range rows {
		w.records = append(w.records, int32(row))
	}
	block := &store.Block{Rows: rows, Vectors: make([]*store.Vector, vectorsPerColumn*len(w.converters)+1)}
	for i, c := range w.converters {
		c.reset(rows)
		// What stands for a missing value is text, even where it looks like a number.
		if c.Cell < 0 {
			c.hasEmpty = true
		} else if column := cells.Columns[c.Cell]; column.Numbers != nil && c.Kind.Numeric() && len(c.missing) == 0 {
			w.scratch.convertNumbers(c, column, rows)
		} else {
			if !w.scratch.spell(column, c.Cell, rows) {
				return nil, fmt.Errorf("%d records of %s are over the limit of %d MB of text", rows, c.Name, maxColumnText>>20)
			}
			if c.convert(&w.scratch.cells, w.records, 0); c.undecided {
				c.putOff(&w.scratch.cells, w.records, block, w.traits)
			}
		}
		c.finish(w.space, block.Vectors[vectorsPerColumn*i:])
	}
	return block, nil
}

func (s *columnScratch) convertNumbers(c *converter, column importers.Column, rows int) {
	s.coefficients, s.scales = slices.Grow(s.coefficients[:0], rows)[:rows], slices.Grow(s.scales[:0], rows)[:rows]
	column.Numbers(s.coefficients, s.scales)
	for row, scale := range s.scales {
		// The least int64 has no size that an int64 holds.
		if n := s.coefficients[row]; scale != importers.SeeText && n != math.MinInt64 && c.setShort(row, n, int(scale)) {
			continue
		}
		if s.cells.Text = column.Text(s.cells.Text[:0], row); len(s.cells.Text) == 0 {
			c.hasEmpty = true
		} else {
			c.setNumber(row, s.cells.Text)
		}
	}
}

// spell lays out the texts of a column as records that overlap: each starts one span after
// the last, and has only the given cell. It reports whether they fit.
func (s *columnScratch) spell(column importers.Column, cell, rows int) bool {
	text := s.cells.Text[:0]
	s.cells.Spans = slices.Grow(s.cells.Spans[:0], cell+rows)[:cell+rows]
	for row := range rows {
		start := len(text)
		if text = column.Text(text, row); len(text) > maxColumnText {
			return false
		}
		s.cells.Spans[cell+row] = importers.Span{Start: uint32(start), End: uint32(len(text))}
	}
	s.cells.Text = text
	return true
}
