// Package records reads rows that a Go program holds: a slice of structs, or the rows of a query.
package records

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

const batchCells = 1 << 17

// A Reader is an importers.Reader for rows of Go values.
type Reader struct {
	header []string
	// next fills in the values of the next row, or returns io.EOF.
	next    func(values []any) error
	rows    int
	started bool
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if !r.started {
		r.started = true
		for _, name := range r.header {
			cells.Add(name)
		}
		cells.EndRow()
	}
	values := make([]any, len(r.header))
	for len(cells.Spans)+len(cells.Ends) < batchCells && len(cells.Text) < 16*batchCells {
		if err := r.next(values); errors.Is(err, io.EOF) && len(cells.Ends) > 0 {
			break
		} else if err != nil {
			return nil, err
		}
		r.rows++
		for i, value := range values {
			text := format.Text(value)
			if !utf8.ValidString(text) {
				return nil, fmt.Errorf("record %d: %s is not UTF-8", r.rows, r.header[i])
			}
			if text == "" && isString(value) {
				cells.Spans = append(cells.Spans, cells.EmptyString())
			} else {
				cells.Add(text)
			}
		}
		cells.EndRow()
	}
	return nil, nil
}

func isString(value any) bool {
	_, isText := value.(string)
	bytes, _ := value.([]byte) // as some drivers give text
	return isText || bytes != nil
}

// FromRows returns a reader of the rows of a query. It does not close them.
func FromRows(rows *sql.Rows) (*Reader, error) {
	header, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	targets := make([]any, len(header))
	return &Reader{header: header, next: func(values []any) error {
		if !rows.Next() {
			if err := rows.Err(); err != nil {
				return err
			}
			return io.EOF
		}
		for i := range values {
			targets[i] = &values[i]
		}
		return rows.Scan(targets...)
	}}, nil
}
