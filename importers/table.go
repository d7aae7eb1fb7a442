package importers

import (
	"iter"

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
	// Rows yields for each field nil or a string: the value as CSV has it, or
	// the original text of a cell that could not be read.
	Rows iter.Seq2[[]format.Value, error]
}
