package importers

import "fmt"

// SampleRows is how many rows the loader looks at before it converts any.
const SampleRows = 1000

// BlockRows is the most records that a batch of columns should have.
const BlockRows = 1 << 14

// A Column is one column of a batch whose source holds it that way. Its numbers
// need not become text only to be parsed again, nor its repeated cells be read twice.
type Column struct {
	// Text appends the text of a row's cell.
	Text func(text []byte, row int) []byte
	// IsString, if set, reports whether a row that has no text is the empty string, and not null.
	IsString func(row int) bool
	// Numbers, if set, gives each row as format.ParseShorts does. A short number must be what the row's text says.
	Numbers func(coefficients []int64, scales []uint8)
	// Entries, if set, has a number below EntryCount for each row. Rows that have the same one have the same cell.
	Entries    []int32
	EntryCount int
}

// Spell adds the text of a row to that of cells, and returns where it is.
func (c *Column) Spell(cells *Cells, row int) Span {
	start := len(cells.Text)
	if cells.Text = c.Text(cells.Text, row); len(cells.Text) == start && c.IsString != nil && c.IsString(row) {
		return cells.EmptyString()
	}
	return cells.Since(start)
}

// MaxSpelt is the most text that may be spelt out of the columns of a batch. It keeps spans within their range.
const MaxSpelt = 1 << 30

// AddColumns adds so many rows of some columns, as text.
func (c *Cells) AddColumns(columns []Column, rows int) error {
	for row := range rows {
		for i := range columns {
			if c.Spans = append(c.Spans, columns[i].Spell(c, row)); len(c.Text) > MaxSpelt {
				return fmt.Errorf("%d of its records are over the limit of %d MB of text", rows, MaxSpelt>>20)
			}
		}
		c.EndRow()
	}
	return nil
}
