package csv

import (
	"bytes"
	"io"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Write writes a table with its header. Null is an empty cell and the empty string
// is "", which encoding/csv cannot tell apart.
func Write(w io.Writer, t importers.Table) error {
	if err := WriteHeader(w, t.Fields); err != nil {
		return err
	}
	var line []byte
	for row, err := range t.Rows {
		if err == nil {
			line = appendLine(line[:0], row)
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// WriteHeader writes the line that names some fields.
func WriteHeader(w io.Writer, fields []format.Field) error {
	names := make([][]byte, len(fields))
	for i, f := range fields {
		names[i] = []byte(f.Name)
	}
	_, err := w.Write(appendLine(nil, names))
	return err
}

func appendLine(line []byte, row [][]byte) []byte {
	for i, cell := range row {
		if i > 0 {
			line = append(line, ',')
		}
		if cell != nil {
			line = AppendCell(line, cell)
		}
	}
	return append(line, '\n')
}

var needsQuotes = [256]bool{',': true, '"': true, '\r': true, '\n': true, '#': true}

// AppendCell appends a cell that is not null. The quotes are where DuckDB puts them.
func AppendCell(line, cell []byte) []byte {
	if len(cell) > 0 && !slices.ContainsFunc(cell, func(b byte) bool { return needsQuotes[b] }) {
		return append(line, cell...)
	}
	line = append(line, '"')
	for {
		quote := bytes.IndexByte(cell, '"')
		if quote < 0 {
			return append(append(line, cell...), '"')
		}
		line, cell = append(append(line, cell[:quote+1]...), '"'), cell[quote+1:]
	}
}
