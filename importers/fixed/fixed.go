// Package fixed reads fixed-length records: lines in which each field has its own columns.
package fixed

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

const batchSize = 1 << 20

// A Reader is an importers.Reader for one file.
type Reader struct {
	lines  *importers.Lines
	format *format.Format
	// columns has the characters, from 0, that each cell of a line takes.
	columns []importers.Span
	// width is where the last field ends.
	width   int
	started bool
	notes   []string
}

// NewReader returns a reader of a file in which the lengths of f's fields are their widths.
func NewReader(r io.Reader, f *format.Format) (*Reader, error) {
	reader := &Reader{lines: importers.NewLines(r, f.Layout), format: f}
	end, picks := 0, false
	for _, field := range f.Fields {
		if field.Length == 0 {
			return nil, fmt.Errorf("with LAYOUT { FIXED; } every field needs a LENGTH, and %s has none", field.Name)
		}
		if field.Start > 0 {
			end, picks = field.Start-1, true
		}
		start := min(end, importers.MaxLineSize)
		end = start + min(field.Length, importers.MaxLineSize)
		reader.columns = append(reader.columns, importers.Span{Start: uint32(start), End: uint32(end)})
		reader.width = max(reader.width, end)
	}
	if !picks { // then text past the last field is a cell too many
		reader.columns = append(reader.columns, importers.Span{Start: uint32(end), End: math.MaxUint32})
	}
	return reader, nil
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{} }

// Notes implements importers.Noter.
func (r *Reader) Notes() []string { return r.notes }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	text, line, err := r.lines.Next(cells.Text, batchSize)
	if err != nil && (r.started || !errors.Is(err, io.EOF) || r.format.Layout.Header == format.HeaderNo) {
		return nil, err
	} else if err != nil {
		return nil, errors.New("it is empty; if that is right, say LAYOUT { HEADER NO; }")
	}
	if !r.started && !bytes.ContainsAny(text, "\r\n") && utf8.RuneCount(bytes.TrimRight(text, " ")) >= 2*r.width {
		return nil, fmt.Errorf("it has no line ends, and is long enough for several records of %d characters; end each record with one", r.width)
	}
	start := 0
	if cells.Text = text; !r.started && r.format.Layout.Header != format.HeaderNo {
		start = r.afterHeader(text)
		for _, field := range r.format.Fields { // the columns are known, whatever the file calls them
			cells.Add(field.Name)
		}
		cells.EndRow()
	}
	r.started = true
	return func() error {
		r.split(cells, start, len(text))
		return r.lines.Check(text, line)
	}, nil
}

// afterHeader returns where the records start: after the header, if there is one.
func (r *Reader) afterHeader(text []byte) int {
	headings, rest := r.format.Headings(), text
	for number := 1; number <= format.HeaderRows && len(rest) > 0; number++ {
		var line []byte
		line, rest = importers.CutLine(rest)
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		cells := &importers.Cells{Text: line}
		r.split(cells, 0, len(line))
		// A heading may be wider than its field.
		readings := slices.DeleteFunc(append(cells.Strings(1), strings.Fields(string(line))), func(row []string) bool { return r.isRecord(row, headings) })
		if found, _ := headings.Find(readings); found >= 0 || r.format.Layout.Header == format.HeaderYes {
			if number > 1 {
				r.notes = append(r.notes, fmt.Sprintf("skipped what is above the header, which is line %d", r.format.Layout.Skip+number))
			}
			return len(text) - len(rest)
		}
	}
	return 0
}

// isRecord reports whether a row has a number where the format has one, and so is no header, whatever codes it has.
func (r *Reader) isRecord(row []string, headings *format.Headings) bool {
	named, _ := headings.Match(row)
	for i, field := range r.format.Fields[:min(len(row), len(r.format.Fields))] {
		if _, err := format.ParseNumber([]byte(row[i]), '.'); err == nil && field.Kind.Numeric() && named[i] < 0 {
			return true
		}
	}
	return false
}

// split adds a row for each line between two positions in the text.
func (r *Reader) split(cells *importers.Cells, start, end int) {
	var offsets []uint32
	for rest := cells.Text[start:end]; len(rest) > 0; cells.EndRow() {
		at := uint32(end - len(rest))
		var line []byte
		line, rest = importers.CutLine(rest)
		cells.Spans = slices.Grow(cells.Spans, len(r.columns))
		if length := uint32(len(line)); utf8.RuneCount(line) == len(line) {
			for _, c := range r.columns {
				cells.Spans = append(cells.Spans, unpadded(cells.Text, at+min(c.Start, length), at+min(c.End, length)))
			}
			continue
		}
		offsets = offsets[:0]
		for offset := range string(line) {
			offsets = append(offsets, at+uint32(offset))
		}
		length := uint32(len(offsets))
		offsets = append(offsets, at+uint32(len(line)))
		for _, c := range r.columns {
			cells.Spans = append(cells.Spans, unpadded(cells.Text, offsets[min(c.Start, length)], offsets[min(c.End, length)]))
		}
	}
}

// unpadded trims spaces, which the loader would do more slowly.
func unpadded(text []byte, start, end uint32) importers.Span {
	for start < end && text[start] == ' ' {
		start++
	}
	for start < end && text[end-1] == ' ' {
		end--
	}
	return importers.Span{Start: start, End: end}
}
