package load

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/importers"
)

// columnScratch has room for one column of a batch.
type columnScratch struct {
	// cells has a span for each row that has been spelt.
	cells importers.Cells
	// firstRows has, for each entry, the first row that has it, from 1. sources has that of each row, from 0.
	firstRows, sources []int32
}

// convertColumns is convert for a batch that comes column by column.
func (w *worker) convertColumns(cells *importers.Cells) (*store.Block, error) {
	rows, spelt := cells.Records, &w.scratch.cells
	w.records = w.records[:0]
	for row := range rows {
		w.records = append(w.records, int32(row))
	}
	spelt.Spans = slices.Grow(spelt.Spans[:0], rows)[:rows]
	block := w.newBlock()
	for i, c := range w.converters {
		if c.Cell < 0 {
			c.hasEmpty = true
			continue
		}
		column := &cells.Columns[c.Cell]
		convertRow := func(row int) {
			spelt.Text = spelt.Text[:0]
			spelt.Spans[row] = column.Spell(spelt, row)
			c.convert(spelt, spelt.Spans, w.records[row:row+1], row)
		}
		switch {
		case c.takesShorts && column.Numbers != nil:
			c.startShorts(rows)
			column.Numbers(c.coefficients, c.scales)
			c.judgeShorts(w.space, convertRow)
		case column.Entries != nil:
			c.reset(rows)
			w.scratch.convertEntries(c, column, convertRow)
		default:
			if err := w.scratch.spell(c, column); err != nil {
				return nil, err
			}
			c.reset(rows)
			c.convert(spelt, spelt.Spans, w.records, 0)
		}
		if c.undecided {
			if err := w.scratch.spell(c, column); err != nil {
				return nil, err
			}
			c.putOff(spelt, spelt.Spans, w.records, block, w.traits)
		}
		if c.strings.Size() > importers.MaxSpelt {
			return nil, tooMuchText(c, rows)
		}
		c.finish(w.space, block.Vectors[vectorsPerColumn*i:])
	}
	return block, nil
}

// convertEntries converts only the first row that has each entry.
func (s *columnScratch) convertEntries(c *converter, column *importers.Column, convertRow func(row int)) {
	s.firstRows = append(s.firstRows[:0], make([]int32, column.EntryCount)...)
	s.sources = slices.Grow(s.sources[:0], len(column.Entries))[:len(column.Entries)]
	firstRows, sources := s.firstRows, s.sources
	for row, entry := range column.Entries {
		if firstRows[entry] == 0 {
			if firstRows[entry] = int32(row + 1); c.strings.Size() <= importers.MaxSpelt {
				convertRow(row)
			}
		}
		sources[row] = firstRows[entry] - 1
	}
	c.repeat(sources)
}

// spell lays out the texts of a whole column.
func (s *columnScratch) spell(c *converter, column *importers.Column) error {
	s.cells.Text = s.cells.Text[:0]
	for row := range s.cells.Spans {
		if s.cells.Spans[row] = column.Spell(&s.cells, row); len(s.cells.Text) > importers.MaxSpelt {
			return tooMuchText(c, len(s.cells.Spans))
		}
	}
	return nil
}

func tooMuchText(c *converter, rows int) error {
	return fmt.Errorf("%d records of %s are over the limit of %d MB of text", rows, c.Name, importers.MaxSpelt>>20)
}
