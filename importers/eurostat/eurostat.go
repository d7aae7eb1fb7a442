// Package eurostat reads the TSV files of Eurostat's bulk download.
//
// The first cell of a line is a key whose codes are joined by commas, and each
// other cell is one period's value, or ":" if there is none, and then its flags.
package eurostat

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// batchSize is small, since a few bytes make a record.
const batchSize = 64 << 10

var (
	corner = regexp.MustCompile(`^(\w+(,\w+)*\\\w+) *\t`)
	day    = regexp.MustCompile(`^(\d{4})M(\d\d)D(\d\d)$`)
)

// Is reports whether a file starts as in `unit,geo\TIME_PERIOD`, and f does not ask for it as plain TSV.
func Is(start []byte, f *format.Format) bool {
	match := corner.FindSubmatch(start)
	return match != nil && f.Index(string(match[1])) < 0 && f.Layout.Skip == 0 && f.Layout.Header != format.HeaderNo
}

// A Reader is an importers.Reader for one file. It gives a record for each cell
// or, if the format has fields for the periods, for each line.
type Reader struct {
	lines      *importers.Lines
	format     *format.Format
	dimensions int
	periods    []string
	wide       bool
}

// NewReader returns a reader of a file that Is knows.
func NewReader(r io.Reader, f *format.Format) (*Reader, error) {
	return &Reader{lines: importers.NewLines(r, format.Layout{Encoding: f.Layout.Encoding, End: f.Layout.End}), format: f}, nil
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true} }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	text, line, err := r.lines.Next(cells.Text, batchSize)
	if err != nil {
		return nil, err
	}
	rest, above := text, 0
	for cells.Text = text; r.periods == nil && len(rest) > 0; above++ {
		var first []byte
		if first, rest = importers.CutLine(rest); len(bytes.TrimSpace(first)) > 0 {
			cells.AddRow(r.readHeader(string(first)))
		}
	}
	return func() error {
		if err := r.lines.Check(text, line); err != nil {
			return err
		}
		return r.split(cells, len(text)-len(rest), len(text), line+above)
	}, nil
}

// readHeader returns the header of the records.
func (r *Reader) readHeader(line string) []string {
	headings := strings.Split(strings.TrimSpace(line), "\t")
	keys, across, _ := strings.Cut(strings.TrimSpace(headings[0]), `\`)
	header := strings.Split(keys, ",")
	r.dimensions, r.periods = len(header), headings[1:]
	for i, period := range r.periods {
		r.periods[i] = day.ReplaceAllString(strings.TrimSpace(period), "$1-$2-$3")
	}
	if _, named := r.format.Headings().Match(r.periods); named > 0 {
		r.wide = true
		for _, period := range r.periods {
			header = append(header, period, period+"_FLAG")
		}
		return header
	}
	header = append(header, across, "OBS_VALUE", "OBS_FLAG")
	fields, _ := r.format.Headings().Match(header)
	if slices.Contains(fields[:r.dimensions], -1) {
		return header // a field that is left over may be a misspelt key
	}
	// The file has no names for the value and the flags, so other fields take them in order.
	for i, field := range r.format.Fields {
		if free := slices.Index(fields, -1); free >= 0 && !slices.Contains(fields, i) && !field.Optional {
			header[free], fields[free] = field.Name, i
		}
	}
	return header
}

// split adds the records of the lines between two positions in the text.
func (r *Reader) split(cells *importers.Cells, start, end, number int) error {
	periods := make([]importers.Span, len(r.periods))
	for i, period := range r.periods {
		periods[i] = cells.Keep([]byte(period))
	}
	var row, key []importers.Span
	for rest := cells.Text[start:end]; len(rest) > 0; number++ {
		at := end - len(rest)
		var line []byte
		if line, rest = importers.CutLine(rest); len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		row = part(row[:0], line, at, '\t')
		for len(row) > 1+len(periods) && len(bytes.TrimSpace(cells.Cell(row[len(row)-1]))) == 0 {
			row = row[:len(row)-1]
		}
		if key = part(key[:0], cells.Cell(row[0]), at, ','); len(key) != r.dimensions || len(row)-1 != len(periods) {
			return fmt.Errorf("line %d has %d codes and %d values, where the header has %d and %d; the file is cut off or damaged",
				number, len(key), len(row)-1, r.dimensions, len(periods))
		}
		for i, cell := range row[1:] {
			if i == 0 || !r.wide {
				cells.Spans = append(cells.Spans, key...)
			}
			if value, flags := valueAndFlags(cells, cell); r.wide {
				cells.Spans = append(cells.Spans, value, flags)
			} else {
				cells.Spans = append(cells.Spans, periods[i], value, flags)
			}
			if i == len(periods)-1 || !r.wide {
				cells.EndRow()
			}
		}
	}
	return nil
}

// part appends the spans that a separator parts text into, which is at a position in its batch.
func part(spans []importers.Span, text []byte, at int, separator byte) []importers.Span {
	start := at
	for i, c := range text {
		if c == separator {
			spans, start = append(spans, importers.Span{Start: uint32(start), End: uint32(at + i)}), at+i+1
		}
	}
	return append(spans, importers.Span{Start: uint32(start), End: uint32(at + len(text))})
}

func valueAndFlags(cells *importers.Cells, cell importers.Span) (value, flags importers.Span) {
	for cell.Start < cell.End && cells.Text[cell.Start] == ' ' {
		cell.Start++
	}
	text := cells.Cell(cell)
	if len(text) > 0 && text[0] == ':' {
		return importers.Span{}, importers.Span{Start: cell.Start + 1, End: cell.End}
	}
	// Digits after a space are no flag: the whole cell is then the value, for the loader to judge.
	space := bytes.IndexByte(text, ' ')
	if space < 0 || space+1 < len(text) && text[space+1]-'0' <= 9 {
		return cell, importers.Span{}
	}
	return importers.Span{Start: cell.Start, End: cell.Start + uint32(space)}, importers.Span{Start: cell.Start + uint32(space) + 1, End: cell.End}
}
