// Package records reads rows that a Go program holds: a slice of structs, or the rows of a query.
package records

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A Reader is an importers.Reader for rows of Go values.
type Reader struct {
	header []string
	// add adds the cells of the next record, which has a number, or returns io.EOF.
	add     func(cells *importers.Cells, number int) error
	rows    int
	started bool
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if !r.started {
		r.started = true
		cells.AddRow(r.header)
	}
	for ; !cells.Full(); r.rows++ {
		if err := r.add(cells, r.rows+1); errors.Is(err, io.EOF) && len(cells.Ends) > 0 {
			break
		} else if err != nil {
			return nil, err
		}
		cells.EndRow()
	}
	return nil, nil
}

// endCell makes a cell of the text from a position on. If that is empty, isSet tells it from null.
func (r *Reader) endCell(cells *importers.Cells, start int, isSet bool, record, column int) error {
	switch span := cells.Since(start); {
	case isSet && span.Start == span.End:
		cells.Spans = append(cells.Spans, cells.EmptyString())
	case !utf8.Valid(cells.Cell(span)):
		return fmt.Errorf("record %d: %s is not UTF-8", record, r.header[column])
	default:
		cells.Spans = append(cells.Spans, span)
	}
	return nil
}

// appendValue appends the text of a value, and reports whether it is not null.
func appendValue(text []byte, value any) (_ []byte, isSet bool) {
	start := len(text)
	text = format.AppendText(text, value)
	_, isText := value.(string)
	bytes, _ := value.([]byte) // as some drivers give text
	return text, isText || bytes != nil || len(text) > start
}

// FromRows returns a reader of the rows of a query. It does not close them.
func FromRows(rows *sql.Rows) (*Reader, error) {
	header, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	r := &Reader{header: header}
	values, targets := make([]any, len(header)), make([]any, len(header))
	for i := range values {
		targets[i] = &values[i]
	}
	r.add = func(cells *importers.Cells, number int) error {
		if !rows.Next() {
			return cmp.Or(rows.Err(), io.EOF)
		}
		err := rows.Scan(targets...)
		for i := 0; i < len(values) && err == nil; i++ {
			start := len(cells.Text)
			var isSet bool
			cells.Text, isSet = appendValue(cells.Text, values[i])
			err = r.endCell(cells, start, isSet, number, i)
		}
		return err
	}
	return r, nil
}
