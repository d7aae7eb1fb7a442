package importers

import (
	"iter"
	"strings"

	"github.com/editgo/edit-go/format"
)

// A Table is a dataset on its way into a file.
type Table struct {
	Name   string
	Fields []format.Field
	// Len is the number of records.
	Len int64
	// Header has what the caller set for the header of a message, by lower-case name.
	Header map[string]string
	// Rows yields for each field the value as CSV has it, or the original text of a cell
	// that could not be read, or nil for null. A row is valid until the next.
	Rows iter.Seq2[[][]byte, error]
}

// Strings returns copies of the cells of a row, in the memory of buffer. They take one allocation together.
func Strings(buffer []string, row [][]byte) []string {
	size := 0
	for _, cell := range row {
		size += len(cell)
	}
	var all strings.Builder
	all.Grow(size)
	buffer = buffer[:0]
	for _, cell := range row {
		all.Write(cell)
		buffer = append(buffer, all.String()[all.Len()-len(cell):])
	}
	return buffer
}
