// Package gesmes reads and writes GESMES/TS, also called SDMX-EDI: the
// time-series profile of the EDIFACT message GESMES.
package gesmes

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// batchSize is smaller than for CSV, since a range gives its key once for many records.
const batchSize = 256 << 10

var opening = regexp.MustCompile(`^(UNA[^\w\s]{3}[^\w][^\w]{2}\s*UNB|UNA:\+|UNB\+UNO|UNH\+\w+\+GESMES)`)

// Is reports whether a file starts as an EDIFACT interchange does.
func Is(start []byte, _ *format.Format) bool { return opening.Match(start) }

// A Reader is an importers.Reader that gives a record for each observation, with the attributes that apply to it.
type Reader struct {
	walker *walker
	// parts is how many a key has.
	parts      int
	attributes attributes
	header     []string
	notes      []string
	deletions  int
	// aimless counts the attribute values of a file that has no observations.
	aimless int
	started bool
	// formatColumn is the column, counted from the period's, that takes the period's format code; or 0.
	formatColumn int
}

// NewReader reads a file once to check it and to gather its attributes, which
// come after the data. A file of code lists gives their codes.
func NewReader(content *io.SectionReader, f *format.Format) (importers.Reader, error) {
	open := func() *walker {
		return &walker{scanner: newScanner(io.NewSectionReader(content, 0, content.Size()), f.Layout)}
	}
	r := &Reader{walker: open(), attributes: attributes{targets: map[string]*target{}}}
	if period := periodField(f.Fields); period >= 0 {
		r.parts = len(keyFields(f.Fields, period))
	}
	hasObservations, err := r.measureKey(open())
	if err != nil {
		return nil, err
	}
	if hasDataset, err := r.survey(open(), hasObservations); !errors.Is(err, io.EOF) {
		return nil, err
	} else if !hasDataset {
		return codesOf(open())
	}
	return r, r.nameColumns(f.Fields)
}

// measureKey takes the length of a key from the first observation, if there is one.
func (r *Reader) measureKey(w *walker) (found bool, err error) {
	for w.next() == nil { // survey reports the error
		if w.atData() && !w.dataset.deletes {
			g, err := w.segment()
			if err == nil {
				r.parts, err = keyLength(g.element(2), r.parts)
			}
			if err != nil {
				return false, w.fault(err)
			}
			return true, nil
		}
	}
	return false, nil
}

// survey gathers the attributes. It returns io.EOF if the file is whole.
func (r *Reader) survey(w *walker, hasObservations bool) (hasDataset bool, _ error) {
	for {
		if err := w.next(); err != nil {
			return hasDataset, err
		}
		switch hasDataset = hasDataset || w.dataset != nil; {
		case w.dataset == nil:
		case w.dataset.deletes:
			if w.atData() || w.inAttributes && w.is("IDE") {
				r.deletions++
			}
		case w.inAttributes && hasObservations:
			if err := r.attributes.note(w.current, w.dataset, r.parts); err != nil {
				return true, w.fault(err)
			}
		case w.inAttributes && w.is("IDE"):
			r.aimless++
		}
	}
}

// keyLength finds the period among the first components of an ARR. A code can look like one, so the format has the first say.
func keyLength(components []string, expected int) (int, error) {
	isPeriod := func(i int) bool {
		if i+1 >= len(components) {
			return false
		}
		_, ok := parseSpan([]byte(components[i]), []byte(components[i+1]))
		return ok
	}
	if isPeriod(expected) {
		return expected, nil
	}
	for i := range components {
		if isPeriod(i) {
			return i, nil
		}
	}
	return 0, errors.New("it has no valid period followed by its format code")
}

func errNoPeriod(parts int) error {
	return fmt.Errorf("a key of %d parts must be followed by a valid period and its format code", parts)
}

func (r *Reader) nameColumns(fields []format.Field) error {
	columns, err := assign(fields, r.parts, r.attributes.names)
	if err != nil {
		return err
	}
	for i := range r.parts {
		r.header = append(r.header, fmt.Sprintf("KEY_%d", i+1))
	}
	r.header = slices.Concat(r.header, observationNames[:], r.attributes.names)
	for column, field := range columns {
		if field >= 0 {
			r.header[column] = fields[field].Name
		}
	}
	var absent []string
	for i, field := range fields {
		if slices.Contains(columns, i) {
			continue
		}
		if strings.EqualFold(field.Name, "TIME_FORMAT") {
			r.formatColumn = len(r.header) - r.parts
		} else if !isAttribute(field) {
			absent = append(absent, field.Name)
		}
		r.header = append(r.header, field.Name)
	}
	if absent != nil {
		r.notes = append(r.notes, "the file has nothing for "+strings.Join(absent, ", "))
	}
	return nil
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Deletions implements importers.Deleter.
func (r *Reader) Deletions() int64 { return int64(r.deletions) }

// Notes implements importers.Noter.
func (r *Reader) Notes() []string {
	notes := slices.Clip(r.notes)
	if r.deletions > 0 {
		notes = append(notes, fmt.Sprintf("deletions give no records, and the file has %d", r.deletions))
	}
	if n := r.attributes.unused() + r.aimless; n > 0 {
		notes = append(notes, fmt.Sprintf("attribute values with no observation in the file give no records, and it has %d", n))
	}
	return notes
}

// An array is an ARR segment of data in the text of a batch.
type array struct {
	importers.Span
	number  int
	dataset *dataset
}

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if !r.started {
		r.started = true
		cells.AddRow(r.header)
	}
	var arrays []array
	for w := r.walker; len(cells.Text) < batchSize; {
		if err := w.next(); errors.Is(err, io.EOF) && len(cells.Text) > 0 {
			break
		} else if err != nil {
			return nil, err
		}
		if start := len(cells.Text); w.atData() && !w.dataset.deletes {
			if cells.Text, err = w.appendText(cells.Text); err != nil {
				return nil, w.fault(err)
			}
			arrays = append(arrays, array{cells.Since(start), w.number, w.dataset})
		}
	}
	return func() error {
		b := &batch{Reader: r, cells: cells, series: make([]importers.Span, len(r.header)), kept: map[*target][]value{}}
		for _, a := range arrays {
			if err := b.add(a); err != nil {
				return faultAt(a.number, cells.Cell(a.Span), err)
			}
		}
		return nil
	}, nil
}
