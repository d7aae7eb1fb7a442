// Package eurostat reads the TSV files of Eurostat's bulk download.
//
// The first cell of a line is a key whose codes are joined by commas, and each
// other cell is one period's value, or ":" if there is none, and then its flags.
// A spreadsheet may have saved it again, with quotes or another separator.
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
	corner = regexp.MustCompile(`^"?(\w+(?:,\w+)*\\(\w+)) *"?([\t;,])`)
	day    = regexp.MustCompile(`^(\d{4})M(\d\d)D(\d\d)$`)
)

// Is reports whether a file starts as in `unit,geo\TIME_PERIOD`, and f does not ask for it as plain TSV.
func Is(start []byte, f *format.Format) bool {
	match := corner.FindSubmatch(start)
	if match == nil {
		return false
	}
	// Other people's CSV has corners too, such as Country\Year.
	isEurostats := match[3][0] == '\t' || slices.Contains([]string{"TIME_PERIOD", "time", "geo"}, string(match[2]))
	return isEurostats && f.Index(string(match[1])) < 0 && f.Layout.Skip == 0 && f.Layout.Header != format.HeaderNo
}

// A Reader is an importers.Reader for one file. It gives a record for each cell
// or, if the format has fields for the periods, for each line.
type Reader struct {
	lines     *importers.Lines
	format    *format.Format
	separator byte
	// mark is the layout's decimal mark, or 0.
	mark       byte
	dimensions int
	periods    []string
	wide       bool
}

// NewReader returns a reader of a file that Is knows.
func NewReader(r io.Reader, f *format.Format) (*Reader, error) {
	mark, err := f.Layout.DecimalMark()
	return &Reader{lines: importers.NewLines(r, format.Layout{Encoding: f.Layout.Encoding, End: f.Layout.End}), format: f, mark: mark}, err
}

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return importers.Traits{Typed: true, Decimal: r.mark} }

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
	keys, rest, _ := strings.Cut(strings.ReplaceAll(line, `"`, ""), `\`)
	if r.separator = '\t'; strings.ContainsAny(rest, "\t;,") {
		r.separator = rest[strings.IndexAny(rest, "\t;,")]
	}
	headings := strings.Split(strings.TrimRight(rest, " \t;,"), string(rune(r.separator)))
	header, across := strings.Split(strings.TrimSpace(keys), ","), strings.TrimSpace(headings[0])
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
	var row, codes []importers.Span
	for rest := cells.Text[start:end]; len(rest) > 0; number++ {
		at := end - len(rest)
		var line []byte
		if line, rest = importers.CutLine(rest); len(bytes.TrimLeft(line, " \t;,\"")) == 0 {
			continue
		}
		row = part(row[:0], line, at, r.separator)
		codes = part(codes[:0], cells.Cell(row[0]), int(row[0].Start), ',')
		key, values := codes, row[1:]
		if r.separator == ',' && len(key) == 1 && len(row) >= r.dimensions { // the key has no quotes
			key, values = row[:r.dimensions], row[r.dimensions:]
		}
		for len(values) > len(periods) && len(bytes.TrimSpace(cells.Cell(values[len(values)-1]))) == 0 {
			values = values[:len(values)-1]
		}
		if len(key) != r.dimensions || len(values) != len(periods) {
			return fmt.Errorf("line %d has %d codes and %d values, where the header has %d and %d; the file is cut off or damaged",
				number, len(key), len(values), r.dimensions, len(periods))
		}
		for i, cell := range values {
			if r.separator != '\t' && r.mark == 0 && bytes.IndexByte(cells.Cell(cell), ',') >= 0 {
				return fmt.Errorf(`line %d has the value %s, and Eurostat writes no commas; name the decimal mark, as in LAYOUT { DECIMAL ","; }`,
					number, cells.Cell(cell))
			}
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
// They leave out the quotes around a cell; no code or value has one inside.
func part(spans []importers.Span, text []byte, at int, separator byte) []importers.Span {
	start, quoted := 0, false
	for i := 0; i <= len(text); i++ {
		if i < len(text) && (text[i] != separator || quoted) {
			quoted = quoted != (text[i] == '"')
			continue
		}
		span := importers.Span{Start: uint32(at + start), End: uint32(at + i)}
		if i-start >= 2 && text[start] == '"' && text[i-1] == '"' {
			span.Start, span.End = span.Start+1, span.End-1
		}
		spans, start = append(spans, span), i+1
	}
	return spans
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
