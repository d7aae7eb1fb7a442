// Package json reads records from a JSON array of objects or from JSON Lines, and writes JSON Lines.
package json

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// MaxKeys is the most different keys that the records of a file may have.
const MaxKeys = 10_000

var opening = regexp.MustCompile(`^(\{\s*["}]|\[\s*[\[\]{])`)

// Is reports whether a file starts as JSON does, and not merely with a bracket.
func Is(start []byte, _ *format.Format) bool { return opening.Match(start) }

// A Reader is an importers.Reader for one file. Every field has a column, since
// JSON may leave out what is null, and every other key gets one when it first appears.
type Reader struct {
	decoder  *jsontext.Decoder
	format   *format.Format
	headings *format.Headings

	header []string
	// members has the column of each key as it is written. order has the keys of
	// the last record, which the next is likely to repeat.
	members map[string]member
	order   []member
	// lastSet has, for each column, the last record that had it.
	lastSet []int
	records int
	row     []importers.Span

	// announced is how many columns the loader has been told of. held is a record that has more.
	announced int
	held      []*string

	source *source
	// chunks, if set, reads in place of the decoder. That starts at base, and goes on at least until orderlyUntil.
	chunks             *chunks
	base, orderlyUntil int64
	isCopy             bool
}

type member struct {
	key    string
	column int
}

// NewReader returns a reader of a file that Is knows.
func NewReader(r io.Reader, f *format.Format) (*Reader, error) {
	text := &source{file: importers.NewText(r, f.Layout.Encoding)}
	reader := &Reader{
		decoder: importers.NewJSONDecoder(text), source: text, orderlyUntil: chunkSize,
		format: f, headings: f.Headings(), members: map[string]member{}, lastSet: make([]int, len(f.Fields)), announced: -1,
	}
	for _, field := range f.Fields {
		reader.header = append(reader.header, field.Name)
	}
	return reader, nil
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Continue implements importers.Continuer.
func (r *Reader) Continue() bool {
	r.announced = -1
	return r.held != nil
}

// Notes implements importers.Noter.
func (r *Reader) Notes() []string {
	isOptional := func(name string) bool { return r.format.Fields[r.format.Index(name)].Optional }
	if absent := slices.DeleteFunc(r.absent(), isOptional); len(absent) > 0 {
		return []string{"no record has " + strings.Join(absent, ", ")}
	}
	return nil
}

func (r *Reader) absent() (names []string) {
	for i, field := range r.format.Fields {
		if r.lastSet[i] == 0 && r.records > 0 {
			names = append(names, field.Name)
		}
	}
	return names
}

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	if r.announced < 0 {
		return nil, r.begin(cells)
	}
	if r.chunks == nil && r.mayChunk() {
		r.startChunks()
	}
	if r.chunks != nil {
		if finish := r.nextChunk(cells); finish != nil {
			return finish, nil
		}
		r.stopChunks()
	}
	for r.held == nil && !cells.Full() && err == nil {
		if err = r.readRecord(cells); err == nil && len(r.header) > r.announced {
			r.hold(cells)
		} else if err == nil {
			cells.Spans = append(cells.Spans, r.row...)
			cells.EndRow()
		}
	}
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case len(cells.Ends) > 0:
		return nil, nil
	case r.held == nil && len(r.format.Fields) > 0 && len(r.absent()) == len(r.format.Fields):
		return nil, fmt.Errorf("no record has any of the fields; the file must be an array of records or have one a line, and its keys are %s",
			strings.Join(r.header[len(r.format.Fields):min(len(r.header), len(r.format.Fields)+10)], ", "))
	}
	return nil, io.EOF
}

// begin gives the header, and the record that has made it what it is.
func (r *Reader) begin(cells *importers.Cells) error {
	if r.held == nil {
		first := new(importers.Cells)
		if err := r.readRecord(first); err == nil {
			r.hold(first)
		} else if !errors.Is(err, io.EOF) {
			return err
		}
	}
	cells.AddRow(r.header)
	if r.held != nil {
		r.release(cells)
	}
	r.announced, r.held = len(r.header), nil
	return nil
}

func (r *Reader) hold(cells *importers.Cells) {
	r.held = make([]*string, len(r.row))
	for i, span := range r.row {
		if span.Start < span.End || cells.IsEmptyString(span) {
			r.held[i] = new(string(cells.Cell(span)))
		}
	}
}

// release adds the record that is held.
func (r *Reader) release(cells *importers.Cells) {
	for _, text := range r.held {
		switch {
		case text == nil:
			cells.Add("")
		case *text == "":
			cells.Spans = append(cells.Spans, cells.EmptyString())
		default:
			cells.Add(*text)
		}
	}
	cells.EndRow()
}

// readRecord adds the text of the next record to cells, and sets row to its spans.
func (r *Reader) readRecord(cells *importers.Cells) error {
	for {
		token, err := r.decoder.ReadToken()
		switch kind, depth := token.Kind(), r.decoder.StackDepth(); {
		case errors.Is(err, io.EOF):
			return io.EOF
		case err != nil:
			return r.explain(r.records+1, err)
		case kind == '{':
			r.records++
			return r.explain(r.records, r.readMembers(cells))
		case kind != ']' && (kind != '[' || depth > 1):
			return fmt.Errorf("record %d, before byte %d, is not a JSON object", r.records+1, r.offset())
		}
	}
}

func (r *Reader) readMembers(cells *importers.Cells) error {
	clear(r.row)
	r.row = append(r.row, make([]importers.Span, len(r.header)-len(r.row))...)
	for i := 0; r.decoder.PeekKind() != '}'; i++ {
		key, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		if i == len(r.order) || r.order[i].key != string(key) {
			m, err := r.memberOf(key)
			if err != nil {
				return err
			}
			r.order = append(r.order[:i], m)
		}
		column := r.order[i].column
		if r.lastSet[column] == r.records {
			return fmt.Errorf("it has %s twice", r.header[column])
		}
		value, err := r.decoder.ReadValue()
		if err != nil {
			return err
		}
		start := len(cells.Text)
		cells.Text = appendText(cells.Text, value)
		r.row[column], r.lastSet[column] = cells.Since(start), r.records
		if string(value) == `""` {
			r.row[column] = cells.EmptyString()
		}
	}
	_, err := r.decoder.ReadToken()
	return err
}

func (r *Reader) memberOf(key jsontext.Value) (member, error) {
	switch m, ok := r.members[string(key)]; {
	case ok:
		return m, nil
	case r.isCopy:
		return m, errNewKey
	case len(r.members) == MaxKeys:
		return m, fmt.Errorf("the records have over the limit of %d different keys", MaxKeys)
	}
	name := string(appendText(nil, key))
	fields, _ := r.headings.Match([]string{name})
	column := fields[0]
	if column < 0 {
		column = slices.Index(r.header, name) // it may have been written with other escapes
	}
	if column < 0 {
		column, r.header, r.lastSet, r.row = len(r.header), append(r.header, name), append(r.lastSet, 0), append(r.row, importers.Span{})
	}
	m := member{string(key), column}
	r.members[m.key] = m
	return m, nil
}

// appendText appends a valid value as a cell. A number keeps its digits, and an object or array stays JSON.
func appendText(text []byte, value jsontext.Value) []byte {
	switch value[0] {
	case 'n':
		return text
	case '"':
		if bytes.IndexByte(value, '\\') < 0 {
			return append(text, value[1:len(value)-1]...)
		}
		text, _ = jsontext.AppendUnquote(text, value)
		return text
	case '{', '[':
		value = value.Clone()
		_ = value.Compact()
	}
	return append(text, value...)
}

func (r *Reader) explain(record int, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case err == nil:
		return nil
	case !ok:
		return fmt.Errorf("record %d: %w", record, err)
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the JSON is cut off at record %d", record)
	case strings.Contains(syntax.Err.Error(), "UTF-8"):
		return fmt.Errorf(`record %d is not UTF-8; name the file's encoding, as in LAYOUT { ENCODING "windows-1252"; }`, record)
	}
	return fmt.Errorf("record %d is not valid JSON at byte %d: %w", record, r.base+syntax.ByteOffset+1, importers.JSONMistake(syntax.Err))
}
