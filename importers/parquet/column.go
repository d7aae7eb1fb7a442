package parquet

import (
	"github.com/parquet-go/parquet-go"

	"github.com/editgo/edit-go/importers"
)

// A column reads one column of a row group.
type column struct {
	index int
	typ   parquet.Type
	// present is the definition level of a value that is not null.
	present byte

	pages parquet.Pages
	page  parquet.Page
	// left is how many rows of the page are still to come. levels has theirs, unless none can be null.
	left   int
	levels []byte
	// text writes the values of the page, of which next comes next; or, if it has indexes, those of its dictionary.
	text    textFunc
	next    int
	indexes []int32
	// written has where each entry of the dictionary is in this batch, so that it is written once.
	written []importers.Span
}

func (c *column) open(chunk parquet.ColumnChunk) {
	c.close()
	c.pages, c.left = chunk.Pages(), 0
}

func (c *column) close() {
	if c.page != nil {
		parquet.Release(c.page)
	}
	if c.pages != nil {
		_ = c.pages.Close() // it only frees buffers
	}
	c.page, c.pages = nil, nil
}

func (c *column) nextPage() (err error) {
	if c.page != nil {
		parquet.Release(c.page)
	}
	if c.page, err = c.pages.ReadPage(); err != nil {
		return err
	}
	values := c.page.Data()
	c.left, c.levels, c.next, c.indexes = int(c.page.NumValues()), c.page.DefinitionLevels(), 0, nil
	if dictionary := c.page.Dictionary(); dictionary != nil {
		c.indexes, values = values.Int32(), dictionary.Page().Data()
		c.written = append(c.written, make([]importers.Span, max(dictionary.Len()-len(c.written), 0))...)
	}
	c.text = textOf(c.typ, values)
	return nil
}

// fill sets every stride-th span to the column's next rows.
func (c *column) fill(cells *importers.Cells, spans []importers.Span, stride, rows int) error {
	clear(c.written)
	for at := 0; rows > 0; {
		if c.left == 0 {
			if err := c.nextPage(); err != nil {
				return err
			}
		}
		n := min(rows, c.left)
		for row := range n {
			var span importers.Span
			if c.levels == nil || c.levels[row] == c.present {
				if c.indexes == nil {
					span = c.write(cells, c.next)
				} else if entry := c.indexes[c.next]; c.written[entry].End != 0 {
					span = c.written[entry]
				} else {
					span = c.write(cells, int(entry))
					c.written[entry] = span
				}
				c.next++
			}
			spans[at], at = span, at+stride
		}
		if rows, c.left = rows-n, c.left-n; c.levels != nil {
			c.levels = c.levels[n:]
		}
	}
	return nil
}

func (c *column) write(cells *importers.Cells, value int) importers.Span {
	start := len(cells.Text)
	if cells.Text = c.text(cells.Text, value); len(cells.Text) == start && c.typ.Kind() == parquet.ByteArray {
		return cells.EmptyString()
	}
	return cells.Since(start)
}
