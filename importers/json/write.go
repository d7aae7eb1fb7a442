package json

import (
	"bytes"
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

func appendValue(line []byte, kind format.Kind, text []byte) ([]byte, error) {
	switch {
	case text == nil:
		return append(line, "null"...), nil
	// The text of a cell that could not be read may be of another kind.
	case kind == format.Boolean && (string(text) == "true" || string(text) == "false"), kind.Numeric() && isNumber(text):
		return append(line, text...), nil
	}
	return jsontext.AppendQuote(line, text)
}

// isNumber reports whether JSON takes text for a number. Asking the library costs more than writing the record.
func isNumber(text []byte) bool {
	if _, scale := format.ParseShort(text, '.'); scale < format.ShortDigits {
		digits := bytes.TrimPrefix(text, []byte("-"))
		return digits[0] != '.' && (digits[0] != '0' || len(digits) == 1 || digits[1] == '.')
	}
	return jsontext.Value(text).Kind() == '0' && jsontext.Value(text).IsValid()
}
