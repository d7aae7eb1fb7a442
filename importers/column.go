package importers

// SampleRows is how many rows the loader looks at before it converts any.
const SampleRows = 1000

// A Column is one column of a batch whose source holds it that way. Its numbers
// need not become text only to be parsed again.
type Column struct {
	// Text appends the text of a row's cell.
	Text func(text []byte, row int) []byte
	// Numbers, if set, gives each row as coefficient / 10^scale, which must be
	// what its text says. A scale is below format.ShortDigits, or is SeeText.
	Numbers func(coefficients []int64, scales []int8)
}

// SeeText is the scale of a cell that is empty, or no number of a few digits.
const SeeText = -1
