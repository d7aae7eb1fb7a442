package edit

import (
	"database/sql"
	"fmt"
	"io"
	"strings"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/records"
	"github.com/editgo/edit-go/importers/remote"
)

// Inputs gives each input of a program its data, by name in any letter case.
type Inputs map[string]Input

// An Input is where the data of one dataset comes from.
type Input struct {
	// One of these is set.
	path   string
	stream io.Reader
	values func() (importers.Reader, error)
	held   *execute.Place
}

// Path is a file in any of the formats of docs/formats.md, which is known by its
// content and may be gzipped or zipped. The name is a path, a URL, or a glob
// whose files are read one after another. A path that exists is never a glob.
func Path(name string) Input { return Input{path: name} }

// Reader is like Path, for the content of a file.
func Reader(r io.Reader) Input { return Input{stream: r} }

// Structs is a slice of structs, or of pointers to them. An exported field is a
// column, named as in Go or by a tag such as `edit:"COUNTRY"`; the tag "-"
// leaves it out. Nil pointers, invalid sql.Null values and NaN are null, and an
// empty string is as "" in CSV. A float counts as the decimal that it prints as.
func Structs[T any](slice []T) Input {
	return Input{values: func() (importers.Reader, error) { return records.FromStructs(slice) }}
}

// Rows is the rows of a query, from any driver. The run reads them to their end, and does not close them.
func Rows(rows *sql.Rows) Input {
	return Input{values: func() (importers.Reader, error) { return records.FromRows(rows) }}
}

// Cells is the cells of an importer, such as that of importers/arrow. The run reads them to their end.
func Cells(reader importers.Reader) Input {
	return Input{values: func() (importers.Reader, error) { return reader, nil }}
}

// Table is a table or view in the engine's Database or Server, which a run only reads.
// Give its name as "sales" or "schema.sales", or in parts if one has a dot.
func Table(name string, more ...string) Input {
	parts := append([]string{name}, more...)
	if len(more) == 0 {
		parts = strings.Split(name, ".")
	}
	return Input{held: &execute.Place{Table: parts}}
}

func (in Input) isGiven() bool {
	return in.path != "" || in.stream != nil || in.values != nil || in.held != nil
}

// An InputError is the error of a run that cannot read one of its inputs.
type InputError struct {
	// Input is its name in the program.
	Input string
	Err   error
	place string
}

func (e *InputError) Error() string {
	if e.place != "" {
		return fmt.Sprintf("input %s (%s): %v", e.Input, e.place, e.Err)
	}
	return fmt.Sprintf("input %s: %v", e.Input, e.Err)
}

func (e *InputError) Unwrap() error { return e.Err }

func (in Input) failure(name string, err error) error {
	place := remote.Redacted(in.path)
	if in.held != nil {
		place = remote.Redacted(in.held.Parquet) + strings.Join(in.held.Table, ".")
	}
	return &InputError{name, err, place}
}
