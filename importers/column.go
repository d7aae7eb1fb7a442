package importers

// SampleRows is how many rows the loader looks at before it converts any.
const SampleRows = 1000

// A Column is one column of a batch whose source holds it that way. Its numbers
// need not become text only to be parsed again.
type Column struct {
	// Text appends the text of a row's cell.
	Text func(text []byte, row int) []byte
	// IsString, if set, reports whether a row that has no text is the empty string, and not null.
	IsString func(row int) bool
	// Numbers, if set, gives each row as coefficient / 10^scale, which must be
	// what its text says. A scale is below format.ShortDigits, or is SeeText.
	Numbers func(coefficients []int64, scales []int8)
	// Uniform, if set, is Numbers for rows that all have a number at one scale, and
	// otherwise gives SeeText. It returns the buffer, or memory of its own to be read.
	Uniform func(buffer []int64) (coefficients []int64, scale int)
}

// Spell adds the text of a row to that of cells, and returns where it is.
func (c *Column) Spell(cells *Cells, row int) Span {
	start := len(cells.Text)
	if cells.Text = c.Text(cells.Text, row); len(cells.Text) == start && c.IsString != nil && c.IsString(row) {
		return cells.EmptyString()
	}
	return cells.Since(start)
}

// SeeText is the scale of a cell that is empty, or no number of a few digits.
const SeeText = -1
