package csv

import (
	"io"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Write writes a table with its header. Null is an empty cell and the empty string
// is "", which encoding/csv cannot tell apart. The quotes are where DuckDB puts them.
func Write(w io.Writer, t importers.Table) error {
	var line []byte
	write := func(row []format.Value) error {
		line = line[:0]
		for i, cell := range row {
			if i > 0 {
				line = append(line, ',')
			}
			text := format.Text(cell)
			if cell != nil && (text == "" || strings.ContainsAny(text, ",\"\r\n#")) {
				text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
			}
			line = append(line, text...)
		}
		_, err := w.Write(append(line, '\n'))
		return err
	}
	header := make([]format.Value, len(t.Fields))
	for i, f := range t.Fields {
		header[i] = f.Name
	}
	if err := write(header); err != nil || t.Len == 0 {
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
