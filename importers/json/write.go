package json

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// WriteLines writes an object for each record, a line each. Numbers keep all their digits.
func WriteLines(w io.Writer, t importers.Table) error {
	keys := make([][]byte, len(t.Fields))
	for i, field := range t.Fields {
		key, err := jsontext.AppendQuote(nil, field.Name)
		if err != nil {
			return err
		}
		keys[i] = append(key, ':')
	}
	var line []byte
	for row, err := range t.Rows {
		line = append(line[:0], '{')
		for i := 0; i < len(row) && err == nil; i++ {
			if i > 0 {
				line = append(line, ',')
			}
			line, err = appendValue(append(line, keys[i]...), t.Fields[i].Kind, row[i])
		}
		if line = append(line, "}\n"...); err == nil {
			_, err = w.Write(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func appendValue(line []byte, kind format.Kind, value format.Value) ([]byte, error) {
	text, ok := value.(string)
	switch {
	case !ok:
		return append(line, "null"...), nil
	case kind == format.Boolean && (text == "true" || text == "false"):
		return append(line, text...), nil
	case kind.Numeric():
		// The text of a cell that could not be read may be no number.
		with := append(line, text...)
		if number := jsontext.Value(with[len(line):]); number.Kind() == '0' && number.IsValid() {
			return with, nil
		}
	}
	return jsontext.AppendQuote(line, text)
}
