package load

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Each column has four vectors in a block, and the block one more for malformed records.
const (
	valueVector = iota
	mistypedVector
	overlongVector
	statedMissingVector
	vectorsPerColumn
)

// tileCells is how many cells are converted column by column at a time, so that they stay in the cache.
const tileCells = 4096

// blockCells is the most that are converted at a time, counting those that short rows lack.
const blockCells = 4 << 20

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
		w.converters = append(w.converters, newConverter(c, missing, l.readings[i], &l.format.Layout))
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
			w.put(position, []*store.Block{block}, cmp.Or(err, w.space.Err()))
		} else {
			w.put(position, w.convertRows(ctx, b), cmp.Or(context.Cause(ctx), w.space.Err()))
		}
		spare = b.cells
	}
}

func (w *worker) newBlock() *store.Block {
	return &store.Block{Rows: len(w.records), Vectors: make([]*store.Vector, vectorsPerColumn*len(w.converters)+1)}
}

// convertRows returns the blocks of a batch. It has several only if its rows are far shorter than the header.
func (w *worker) convertRows(ctx context.Context, b batch) (blocks []*store.Block) {
	spans, step := len(b.cells.Spans), max(blockCells/max(w.width, 1), 1)
	for from := b.first; from < len(b.cells.Ends) && ctx.Err() == nil; from += step {
		w.findRecords(b, from, min(from+step, len(b.cells.Ends)))
		blocks, b.cells.Spans = append(blocks, w.convert(b.cells)), b.cells.Spans[:spans]
	}
	return blocks
}

func (w *worker) convert(cells *importers.Cells) *store.Block {
	rows, block := len(w.records), w.newBlock()
	if rows == 0 {
		return block
	}
	for _, c := range w.converters {
		if c.takesShorts {
			c.startShorts(rows)
		} else {
			c.reset(rows)
		}
	}
	tile := max(tileCells/max(w.width, 1), 16)
	for first := 0; first < rows; first += tile {
		records := w.records[first:min(first+tile, rows)]
		for _, c := range w.converters {
			switch {
			case c.Cell < 0:
				c.hasEmpty = true
			case c.takesShorts:
				format.ParseShorts(cells.Text, cells.Spans[c.Cell:], records, c.reading, c.coefficients[first:], c.scales[first:])
			default:
				c.convert(cells, cells.Spans[c.Cell:], records, first)
			}
		}
	}
	for i, c := range w.converters {
		if c.takesShorts {
			c.judgeShorts(w.space, func(row int) { c.convert(cells, cells.Spans[c.Cell:], w.records[row:row+1], row) })
		}
		if c.undecided {
			c.putOff(cells, cells.Spans[c.Cell:], w.records, block, w.traits)
		}
		c.finish(w.space, block.Vectors[vectorsPerColumn*i:])
		if c.Mandatory && c.Role != format.Identifier && c.Cell >= 0 && (c.hasEmpty || c.undecided) {
			block.Vectors[vectorsPerColumn*i+statedMissingVector] = w.statedMissing(cells, c.Cell)
		}
	}
	block.Vectors[len(block.Vectors)-1] = w.malformed.vector(w.space)
	return block
}

// statedMissing marks the records whose cell at a position is null on purpose.
func (w *worker) statedMissing(cells *importers.Cells, cell int) *store.Vector {
	marks := faults{rows: len(w.records)}
	for row, first := range w.records {
		if cells.IsStatedMissing(cells.Spans[int(first)+cell]) {
			marks.set(row, []byte("missing"))
		}
	}
	return marks.vector(w.space)
}

// findRecords lists those among some rows of a batch that are records, and gives each the cells of a whole row.
func (w *worker) findRecords(b batch, from, to int) {
	cells := b.cells
	w.records = w.records[:0]
	var misfits []int
	var texts [][]byte
	for i := from; i < to; i++ {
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
		if cell := cells.Cell(span); isTrimmed(cell) || len(bytes.TrimSpace(cell)) > 0 {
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

// isTrimmed reports whether a cell plainly has text and no blanks around it, as most have.
func isTrimmed(cell []byte) bool {
	return len(cell) > 0 && cell[0]-'!' < 0x5f && cell[len(cell)-1]-'!' < 0x5f
}
