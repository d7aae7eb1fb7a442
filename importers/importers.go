// Package importers says how an outside format hands its cells to the loader.
// Each format is a package below it. None of them gives text a type.
package importers

import (
	"fmt"

	"github.com/editgo/edit-go/format"
)

// MaxColumns is the most cells that a row may have.
const MaxColumns = 100_000

// CheckWidth refuses a row of more than MaxColumns cells.
func CheckWidth(cells int) error {
	if cells > MaxColumns {
		return fmt.Errorf("it has a row that is over the limit of %d columns", MaxColumns)
	}
	return nil
}

// A Reader yields the rows of a source, a batch at a time. Titles, the header
// and empty rows are rows like any other.
type Reader interface {
	// Next takes the next batch into cells, which is empty, or returns io.EOF.
	// Calls do not overlap. It may leave the costly part to finish, which runs
	// beside later calls.
	Next(cells *Cells) (finish func() error, err error)
	Traits() Traits
}

// Traits is what the loader must know of a source.
type Traits struct {
	// Typed is set if the cells were values before they were text. The first
	// row is then the header, no row is skipped, and the decimal mark is a point.
	Typed bool
	// Separator is what parts the cells of a text file.
	Separator byte
	// Decimal is the decimal mark, if the source settles it. It may do so only in a later batch.
	Decimal byte
}

// DecimalMark returns the source's mark, given that of the layout, or 0 if neither settles it.
func (t Traits) DecimalMark(ofLayout byte) byte {
	switch {
	case t.Decimal != 0:
		return t.Decimal
	case t.Typed:
		return '.'
	}
	return ofLayout
}

// A Noter is a Reader that says, after its last batch, what it skipped or assumed.
type Noter interface{ Notes() []string }

// A Deleter is a Reader of a message that may ask for deletions. After its last batch, it says how many gave no record.
type Deleter interface{ Deletions() int64 }

// A Continuer is a Reader that may end early, where its source gains a column.
type Continuer interface {
	// Continue reports whether there is more. Next then starts again with a header.
	Continue() bool
}

// Cells is a batch of rows of UTF-8 text.
type Cells struct {
	Text  []byte
	Spans []Span
	// Ends has, for each row, the position in Spans after its last cell.
	Ends []int32
	// Quoting is set if Text still has the quotes around its cells.
	Quoting bool
	// Columns, if set, has the batch in place of the above: Records rows of
	// every column in the header. Only a Typed source may set it, and only after
	// it has given SampleRows as text.
	Columns []Column
	Records int
}

// A Span is where a cell is in the text of its batch.
type Span = format.Span

// Reset empties c and keeps its memory.
func (c *Cells) Reset() { *c = Cells{Text: c.Text[:0], Spans: c.Spans[:0], Ends: c.Ends[:0]} }

// Add adds a cell to the row that is being built.
func (c *Cells) Add(text string) {
	start := len(c.Text)
	c.Text = append(c.Text, text...)
	c.Spans = append(c.Spans, c.Since(start))
}

// EndRow ends the row that is being built.
func (c *Cells) EndRow() { c.Ends = append(c.Ends, int32(len(c.Spans))) }

// Row returns the cells of row i.
func (c *Cells) Row(i int) []Span {
	if i == 0 {
		return c.Spans[:c.Ends[0]]
	}
	return c.Spans[c.Ends[i-1]:c.Ends[i]]
}

// Cell returns the text of a cell.
func (c *Cells) Cell(s Span) []byte { return c.Text[s.Start:s.End] }

// emptyStringMarks stand around an empty string as quotes do in a file. No UTF-8 text has them.
const emptyStringMarks = "\xfe\xff"

// EmptyString returns a cell that has no text and yet is not null.
func (c *Cells) EmptyString() Span { return c.between(emptyStringMarks) }

// IsEmptyString reports whether an empty cell is from EmptyString, or a pair of quotes in a text file.
func (c *Cells) IsEmptyString(s Span) bool {
	around := c.around(s)
	return string(around) == emptyStringMarks || c.Quoting && string(around) == `""`
}

// statedMissingMarks share no byte with emptyStringMarks, or two of one kind would enclose the other.
const statedMissingMarks = "\xfc\xfd"

// StatedMissing returns a cell that is null on purpose, and so will do for a mandatory field.
func (c *Cells) StatedMissing() Span { return c.between(statedMissingMarks) }

// IsStatedMissing reports whether a cell is from StatedMissing.
func (c *Cells) IsStatedMissing(s Span) bool { return string(c.around(s)) == statedMissingMarks }

// between returns an empty cell between two marks.
func (c *Cells) between(marks string) Span {
	between := uint32(len(c.Text) + 1)
	c.Text = append(c.Text, marks...)
	return Span{Start: between, End: between}
}

// around returns the bytes on either side of an empty cell, if it has both.
func (c *Cells) around(s Span) []byte {
	if s.Start == 0 || s.Start < s.End || int(s.Start) >= len(c.Text) {
		return nil
	}
	return c.Text[s.Start-1 : s.Start+1]
}

// Strings returns copies of the first n rows.
func (c *Cells) Strings(n int) [][]string {
	rows := make([][]string, min(n, len(c.Ends)))
	for i := range rows {
		for _, span := range c.Row(i) {
			rows[i] = append(rows[i], string(c.Cell(span)))
		}
	}
	return rows
}
