package load

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/importers"
)

// Each column has three vectors in a block, and the block one more for malformed records.
const (
	valueVector = iota
	mistypedVector
	overlongVector
	vectorsPerColumn
)

// tileCells is how many cells are converted column by column at a time, so that they stay in the cache.
const tileCells = 4096

// A worker turns batches into blocks.
type worker struct {
	*loader
	converters []*converter
	malformed  faults
	emptyRows  int
	// records has the position in the spans of each record's first cell.
	records []int32
	scratch columnScratch
}

func (l *loader) newWorker() *worker {
	w := &worker{loader: l}
	for i, c := range l.columns {
		missing := c.Missing
		if i < len(l.format.Fields) {
			missing = slices.Concat(missing, l.format.Layout.Missing)
		}
		w.converters = append(w.converters, newConverter(c, missing, l.readings[i], l.format.Layout.Dates))
	}
	return w
}

func (w *worker) run(ctx context.Context) {
	spare := new(importers.Cells)
	for {
		b, finish, position, ok := w.take(ctx, spare)
		if !ok {
			return
		}
		if finish != nil {
			if err := finish(); err != nil {
				w.put(position, nil, err)
				return
			}
		}
		if b.cells.Columns != nil {
			block, err := w.convertColumns(b.cells)
			w.put(position, block, cmp.Or(err, w.space.Err()))
		} else {
			w.put(position, w.convert(b), w.space.Err())
		}
		spare = b.cells
	}
}

func (w *worker) convert(b batch) *store.Block {
	w.findRecords(b)
	rows := len(w.records)
	for _, c := range w.converters {
		c.reset(rows)
	}
	tile := max(tileCells/w.width, 16)
	for first := 0; first < rows; first += tile {
		for _, c := range w.converters {
			c.convert(b.cells, w.records[first:min(first+tile, rows)], first)
		}
	}
	block := &store.Block{Rows: rows, Vectors: make([]*store.Vector, vectorsPerColumn*len(w.converters)+1)}
	for i, c := range w.converters {
		if c.undecided {
			c.putOff(b.cells, w.records, block, w.traits)
		}
		c.finish(w.space, block.Vectors[vectorsPerColumn*i:])
	}
	block.Vectors[len(block.Vectors)-1] = w.malformed.vector(w.space)
	return block
}

// findRecords lists the rows of a batch that are records, and gives each the cells of a whole row.
func (w *worker) findRecords(b batch) {
	cells := b.cells
	w.records = w.records[:0]
	var misfits []int
	var texts [][]byte
	for i := b.first; i < len(cells.Ends); i++ {
		row := cells.Row(i)
		if !w.traits.Typed && areEmpty(cells, row) && !w.standsForRecord(cells, row, i == b.first) {
			w.emptyRows++
			continue
		}
		start := cells.Ends[i] - int32(len(row))
		if len(row) < w.least || len(row) > w.width && (!w.padded || !areEmpty(cells, row[w.width:])) {
			misfits, texts = append(misfits, len(w.records)), append(texts, w.rowText(cells, row))
		}
		if len(row) < w.width {
			start = int32(len(cells.Spans))
			cells.Spans = append(append(cells.Spans, row...), make([]importers.Span, w.width-len(row))...)
		}
		w.records = append(w.records, start)
	}
	w.malformed.reset(len(w.records))
	for i, record := range misfits {
		w.malformed.set(record, texts[i])
	}
}

// standsForRecord reports whether a row with no text is a record all the same:
// the only one of a dataset of nulls, or a lone empty string.
func (w *worker) standsForRecord(cells *importers.Cells, row []importers.Span, first bool) bool {
	return first && w.lonePoint || w.width == 1 && w.columns[0].Verbatim && len(row) == 1 && cells.IsEmptyString(row[0])
}

func areEmpty(cells *importers.Cells, row []importers.Span) bool {
	for _, span := range row {
		if len(trim(cells.Cell(span))) > 0 {
			return false
		}
	}
	return true
}

func (w *worker) rowText(cells *importers.Cells, row []importers.Span) []byte {
	texts := make([][]byte, len(row))
	for i, span := range row {
		texts[i] = cells.Cell(span)
	}
	return bytes.Join(texts, []byte{max(w.traits.Separator, '\t')})
}

// trim removes the blanks around a cell. Most have none.
func trim(cell []byte) []byte {
	if len(cell) > 0 && cell[0]-'!' < 0x5f && cell[len(cell)-1]-'!' < 0x5f {
		return cell
	}
	return bytes.TrimSpace(cell)
}
