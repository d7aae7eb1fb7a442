package csv

import (
	"bytes"
	"io"

	"github.com/editgo/edit-go/importers"
)

// Write writes a table with its header. Null is an empty cell and the empty string
// is "", which encoding/csv cannot tell apart. The quotes are where DuckDB puts them.
func Write(w io.Writer, t importers.Table) error {
	var line []byte
	write := func(row [][]byte) error {
		line = line[:0]
		for i, cell := range row {
			if i > 0 {
				line = append(line, ',')
			}
			if cell != nil && (len(cell) == 0 || bytes.ContainsAny(cell, ",\"\r\n#")) {
				line = append(append(append(line, '"'), bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))...), '"')
			} else {
				line = append(line, cell...)
			}
		}
		_, err := w.Write(append(line, '\n'))
		return err
	}
	header := make([][]byte, len(t.Fields))
	for i, f := range t.Fields {
		header[i] = []byte(f.Name)
	}
	if err := write(header); err != nil {
		return err
	}
	for row, err := range t.Rows {
		if err == nil {
			err = write(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
