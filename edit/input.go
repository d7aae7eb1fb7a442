package edit

import (
	"bufio"
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/records"
)

// Inputs gives each input of a program its data, by name in any letter case.
type Inputs map[string]Input

// An Input is where the data of one dataset comes from.
type Input struct {
	// One of these is set.
	path   string
	stream io.Reader
	values func() (*records.Reader, error)
	table  []string
}

// Path is the CSV or TSV file at a path, which may be gzipped.
func Path(name string) Input { return Input{path: name} }

// Reader is like Path, for the content of a file.
func Reader(r io.Reader) Input { return Input{stream: r} }

// Structs is a slice of structs, or of pointers to them. An exported field is a
// column, named as in Go or by a tag such as `edit:"COUNTRY"`; the tag "-"
// leaves it out. Nil pointers, invalid sql.Null values, NaN and empty strings
// are null. A float counts as the decimal that it prints as.
func Structs[T any](slice []T) Input {
	return Input{values: func() (*records.Reader, error) { return records.FromStructs(slice) }}
}

// Rows is the rows of a query, from any driver. The run reads them to their end, and does not close them.
func Rows(rows *sql.Rows) Input {
	return Input{values: func() (*records.Reader, error) { return records.FromRows(rows) }}
}

// Table is a table or view in the engine's Database, which a run only reads.
// Give its name as "sales" or "schema.sales", or in parts if one has a dot.
func Table(name string, more ...string) Input {
	if len(more) == 0 {
		return Input{table: strings.Split(name, ".")}
	}
	return Input{table: append([]string{name}, more...)}
}

func (in Input) isGiven() bool {
	return in.path != "" || in.stream != nil || in.values != nil || in.table != nil
}

// describe names an input in a message.
func (in Input) describe(name string) string {
	if where := in.path + strings.Join(in.table, "."); where != "" {
		return fmt.Sprintf("input %s (%s)", name, where)
	}
	return "input " + name
}

// open returns the cells of any input but a table. It reports the bytes read so far, and of how many.
func (in Input) open(f *format.Format, report func(done, total int64)) (_ importers.Reader, done func(), err error) {
	if in.values != nil {
		reader, err := in.values()
		return reader, func() {}, err
	}
	metered, done := &meter{Reader: in.stream, report: report}, func() {}
	if info, err := in.stat(); err == nil {
		if metered.total = info.Size(); info.IsDir() {
			return nil, nil, errors.New("it is a folder, not a file")
		}
	}
	if in.path != "" {
		file, err := os.Open(in.path)
		if err != nil {
			return nil, nil, withoutPath(err)
		}
		metered.Reader, done = file, func() { _ = file.Close() }
	}
	reader, err := importerFor(metered, f)
	if err != nil {
		done()
	}
	return reader, done, err
}

// stat describes the file that an input is read from, if it is one.
func (in Input) stat() (fs.FileInfo, error) {
	if file, ok := in.stream.(*os.File); ok {
		return file.Stat()
	}
	return os.Stat(in.path)
}

// importerFor knows a file by its first bytes.
func importerFor(r io.Reader, f *format.Format) (importers.Reader, error) {
	buffered := bufio.NewReader(r)
	start, err := buffered.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if !bytes.Equal(start, []byte{0x1f, 0x8b}) {
		return csv.NewReader(buffered, f)
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return csv.NewReader(gzipReader{unzipped}, f)
}

// gzipReader says what an error in a gzipped file means.
type gzipReader struct{ *gzip.Reader }

func (g gzipReader) Read(p []byte) (int, error) {
	n, err := g.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error { return fmt.Errorf("the gzipped file is cut off or damaged: %w", err) }

// A meter reports how much has been read.
type meter struct {
	io.Reader
	done, total int64
	report      func(done, total int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	m.report(m.done, m.total)
	return n, err
}
