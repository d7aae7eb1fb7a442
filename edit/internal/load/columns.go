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
		vectors := block.Vectors[vectorsPerColumn*i:]
		var column importers.Column
		if c.Cell >= 0 {
			column = cells.Columns[c.Cell]
		}
		// What stands for a missing value is text, even where it looks like a number.
		asNumbers := c.Kind.Numeric() && len(c.missing) == 0
		if asNumbers && column.Uniform != nil {
			if vectors[valueVector] = w.scratch.convertUniform(c, column, rows, w.space); vectors[valueVector] != nil {
				continue
			}
		}
		switch c.reset(rows); {
		case c.Cell < 0:
			c.hasEmpty = true
		case asNumbers && column.Numbers != nil:
			w.scratch.convertNumbers(c, column, rows)
		case !w.scratch.spell(column, c.Cell, rows):
			return nil, fmt.Errorf("%d records of %s are over the limit of %d MB of text", rows, c.Name, maxColumnText>>20)
		default:
			if c.convert(&w.scratch.cells, w.records, 0); c.undecided {
				c.putOff(&w.scratch.cells, w.records, block, w.traits)
			}
		}
		c.finish(w.space, vectors)
	}
	return block, nil
}

// convertUniform converts a whole column by judging its largest number. It returns nil if each cell needs a look.
func (s *columnScratch) convertUniform(c *converter, column importers.Column, rows int, space *store.Space) *store.Vector {
	s.coefficients = slices.Grow(s.coefficients[:0], rows)[:rows]
	coefficients, scale := column.Uniform(s.coefficients)
	if scale == importers.SeeText || scale > keptZeros {
		return nil
	}
	least, most := store.Extremes(coefficients)
	if least == math.MinInt64 || !c.admit(max(most, -least), scale) {
		return nil
	}
	return store.Uniform(space, coefficients, least, most, scale)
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
	s.cells.Text, s.cells.Spans = s.cells.Text[:0], slices.Grow(s.cells.Spans[:0], cell+rows)[:cell+rows]
	for row := range rows {
		if s.cells.Spans[cell+row] = column.Spell(&s.cells, row); len(s.cells.Text) > maxColumnText {
			return false
		}
	}
	return true
}
