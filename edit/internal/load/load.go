// Package load is the one loader. Every importer's cells pass through it, and
// only here does text become a value. Nothing is rounded or dropped: a cell that
// cannot be read keeps its text, for the plan to report.
package load

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/program"
)

// Loaded is an input that has been read.
type Loaded struct {
	Data *store.Table
	// Table describes the data. A column of it is named by store.ColumnName.
	Table *program.Table
	// Notes says what was skipped or assumed.
	Notes []string
}

// A loader reads one input.
type loader struct {
	format *format.Format
	reader importers.Reader
	traits importers.Traits
	space  *store.Space
	shape
	// readings has the decimal mark or the order of dates of each column, or 0 while it is not known.
	readings  []byte
	fileVotes map[*dilemma]*votes

	mu sync.Mutex
	// head has the batches that were read to find the header and are still to be converted.
	head []batch
	// converted has the blocks of each batch, and blocks those of all once they are read.
	converted [][]*store.Block
	blocks    []*store.Block
	ended     bool
	// err is the failure in the earliest batch, which is errAt.
	err   error
	errAt int
}

// A batch is cells whose records start at a row.
type batch struct {
	cells *importers.Cells
	first int
}

// Load reads all of an input, on so many threads.
func Load(ctx context.Context, reader importers.Reader, f *format.Format, space *store.Space, threads int) (*Loaded, error) {
	parts := NewParts(f, space, threads)
	if err := parts.Add(ctx, "", reader); err != nil {
		return nil, err
	}
	return parts.Join()
}

// read converts all the cells into blocks, and returns the workers that did so.
func (l *loader) read(ctx context.Context, threads int) ([]*worker, error) {
	if err := l.readHead(); err != nil {
		return nil, err
	}
	if l.ended {
		threads = max(min(threads, len(l.head)), 1)
	}
	workers := make([]*worker, threads)
	var wg sync.WaitGroup
	for i := range workers {
		workers[i] = l.newWorker()
		wg.Go(func() { workers[i].run(ctx) })
	}
	if wg.Wait(); l.err != nil {
		return nil, l.err
	}
	l.blocks = slices.DeleteFunc(slices.Concat(l.converted...), func(b *store.Block) bool { return b.Rows == 0 })
	if err := l.settleReadings(workers); err != nil {
		return nil, err
	}
	if err := l.checkLateMark(workers); err != nil {
		return nil, err
	}
	return workers, l.space.Err()
}

// readHead reads enough to find the header and to sample the numbers.
func (l *loader) readHead() error {
	var rows [][]string
	for !l.ended && (len(rows) < format.HeaderRows || len(l.head) == 1 && len(l.head[0].cells.Text) < smallInput) {
		cells := new(importers.Cells)
		finish, err := l.reader.Next(cells)
		if err == nil && finish != nil {
			err = finish()
		}
		if l.ended = errors.Is(err, io.EOF); l.ended {
			break
		} else if err != nil {
			return err
		}
		l.head, rows = append(l.head, batch{cells: cells}), append(rows, cells.Strings(format.HeaderRows-len(rows))...)
	}
	var err error
	if l.shape, err = findShape(rows, l.format, l.traits); err != nil {
		return err
	}
	l.padded = l.isPadded(rows, l.traits)
	l.lonePoint = l.format.ByName && len(l.format.Keys) == 0 && len(rows) == l.above+1 && len(rows[l.above]) == l.width
	above := l.above
	for i := range l.head {
		l.head[i].first = min(above, len(l.head[i].cells.Ends))
		above -= l.head[i].first
	}
	return l.sampleReadings()
}

// smallInput is the size below which a first batch is likely the last, so that one thread will do.
const smallInput = 256 << 10

// take returns the next batch and its position, reading it into spare if need be.
func (l *loader) take(ctx context.Context, spare *importers.Cells) (b batch, finish func() error, position int, ok bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	position = len(l.converted)
	switch {
	case l.err != nil:
		return b, nil, 0, false
	case ctx.Err() != nil:
		l.err = context.Cause(ctx)
		return b, nil, 0, false
	case len(l.head) > 0:
		b, l.head = l.head[0], l.head[1:]
	case l.ended:
		return b, nil, 0, false
	default:
		var err error
		spare.Reset()
		if finish, err = l.reader.Next(spare); err != nil {
			if l.ended = true; !errors.Is(err, io.EOF) {
				l.err, l.errAt = err, position
			}
			return b, nil, 0, false
		}
		b.cells = spare
	}
	l.converted = append(l.converted, nil)
	return b, finish, position, true
}

// put records what became of a batch.
func (l *loader) put(position int, blocks []*store.Block, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.converted[position] = blocks
	if err != nil && (l.err == nil || position < l.errAt) {
		l.err, l.errAt = err, position
	}
}
