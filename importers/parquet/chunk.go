package parquet

import (
	"fmt"
	"io"
	"sync"

	"github.com/parquet-go/parquet-go"
	layout "github.com/parquet-go/parquet-go/format"
)

// A chunk reads the pages of one column in one row group. Whichever worker comes first does so for the others.
type chunk struct {
	*column
	sync.Mutex
	source parquet.ColumnChunk
	file   *io.SectionReader
	meta   *layout.ColumnMetaData
	// unread is how many rows are in no piece that has been read.
	unread int64
	err    error
	// waiting has the pieces that batches have asked for, in order. It has its own lock, so that asking never waits for reading.
	waiting   []*piece
	waitingMu sync.Mutex

	pages      parquet.Pages
	dictionary *values
	page       parquet.Page
	// left is how many rows of the page are still to come. levels has theirs, unless none can be null.
	left   int
	levels []byte
	// values are those of the page, of which next comes next; or, if it has indexes, those of its dictionary.
	values  *values
	next    int32
	indexes []int32
}

func (c *chunk) enqueue(p *piece) {
	c.waitingMu.Lock()
	defer c.waitingMu.Unlock()
	c.waiting = append(c.waiting, p)
}

func (c *chunk) dequeue() (p *piece) {
	c.waitingMu.Lock()
	defer c.waitingMu.Unlock()
	p, c.waiting = c.waiting[0], c.waiting[1:]
	return p
}

// readUpTo reads the waiting pieces until one is done. The chunk must be locked.
func (c *chunk) readUpTo(wanted *piece) {
	for !wanted.done {
		p := c.dequeue()
		if c.err == nil {
			c.err = c.read(p)
		}
		if p.done, p.failed, c.unread = true, c.err, c.unread-int64(len(p.places)); c.unread == 0 {
			c.close()
		}
	}
}

func (c *chunk) close() {
	if c.page != nil {
		parquet.Release(c.page)
	}
	if c.pages != nil {
		_ = c.pages.Close() // it only frees buffers
	}
	c.page, c.pages = nil, nil
}

func (c *chunk) nextPage() (err error) {
	if c.pages == nil {
		if err := checkPages(c.file, c.meta, c.unread); err != nil {
			return err
		}
		c.pages = c.source.Pages()
	} else {
		parquet.Release(c.page)
	}
	if c.page, err = c.pages.ReadPage(); err != nil {
		return err
	}
	c.left, c.levels, c.next, c.indexes = int(c.page.NumValues()), c.page.DefinitionLevels(), 0, nil
	if c.page.NumNulls() == 0 {
		c.levels = nil
	}
	data, dictionary := c.page.Data(), c.page.Dictionary()
	if dictionary == nil {
		c.values = c.valuesIn(data)
		return nil
	}
	if c.dictionary == nil {
		c.dictionary = c.valuesIn(dictionary.Page().Data())
		c.dictionary.isDictionary = true
	}
	c.values, c.indexes = c.dictionary, data.Int32()
	return nil
}

func (c *chunk) read(p *piece) (err error) {
	defer asDamage(&err)
	for row := 0; row < len(p.places); {
		if c.left == 0 {
			err = c.nextPage()
		}
		n := min(len(p.places)-row, c.left)
		if err == nil {
			err = c.place(p.places[row : row+n])
		}
		if err != nil {
			return fmt.Errorf("column %s, after record %d: %w", c.name, p.after, err)
		}
		parquet.Retain(c.page)
		row += n
		p.runs = append(p.runs, run{c.values, c.page, row})
	}
	return nil
}

// place sets the places of the page's next rows.
func (c *chunk) place(places []int32) error {
	var most uint32
	next := c.next
	switch {
	case c.levels != nil:
		for row, level := range c.levels[:len(places)] {
			if places[row] = 0; level == c.present {
				index := next
				if c.indexes != nil {
					index = c.indexes[next]
				}
				places[row], next, most = index+1, next+1, max(most, uint32(index))
			}
		}
		c.levels = c.levels[len(places):]
	case c.indexes != nil:
		for row, index := range c.indexes[next:len(c.indexes):len(c.indexes)][:len(places)] {
			places[row], most = index+1, max(most, uint32(index))
		}
		next += int32(len(places))
	default:
		for row := range places {
			places[row] = next + int32(row) + 1
		}
		next += int32(len(places))
		most = uint32(next - 1)
	}
	if next > c.next && int64(most) >= int64(c.values.count) {
		return fmt.Errorf("a page has %d values, and needs more", c.values.count)
	}
	c.next, c.left = next, c.left-len(places)
	return nil
}
