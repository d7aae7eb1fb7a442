package sdmx

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
)

// label parts an id from its name, in the headings and cells of a message with labels.
const label = ": "

// IsCSV reports whether a file that starts so is SDMX-CSV.
func IsCSV(start []byte, _ *format.Format) bool { return csvSeparator(start) != 0 }

// csvSeparator returns what follows the first heading of SDMX-CSV, or 0 for any other file.
func csvSeparator(start []byte) byte {
	line, _, _ := strings.Cut(strings.ReplaceAll(string(start[:min(len(start), 200)]), `"`, ""), "\n")
	rest, isFirst := strings.CutPrefix(line, "DATAFLOW")
	if !isFirst {
		rest = strings.TrimPrefix(line, "STRUCTURE")
		if len(rest) > len("[;]") && rest[0] == '[' && rest[2] == ']' {
			rest = rest[len("[;]"):]
		}
	}
	if rest == line || rest == "" || !strings.Contains(",;\t|", rest[:1]) || !isFirst && !strings.HasPrefix(rest[1:], "STRUCTURE_ID") {
		return 0
	}
	return rest[0]
}

// A CSVReader is an importers.Reader for SDMX-CSV 1 and 2. It takes the names
// off codes, and adds an empty column for each field that the message leaves out.
type CSVReader struct {
	*csv.Reader
	format *format.Format
	// These are set from the header. Columns are counted as in the file.
	started           bool
	added             []string
	numeric, labelled []bool
	action            int

	notes     []string
	deletions atomic.Int64
}

// NewCSVReader returns a reader of an SDMX-CSV message.
func NewCSVReader(r io.Reader, f *format.Format) (*CSVReader, error) {
	var start bytes.Buffer
	text, _ := io.ReadAll(io.LimitReader(importers.NewText(io.TeeReader(r, &start), nil), 200)) // an error comes again
	plain := *f
	plain.Layout.Separator = cmp.Or(f.Layout.Separator, csvSeparator(bytes.TrimSpace(text)))
	reader, err := csv.NewReader(io.MultiReader(&start, r), &plain)
	return &CSVReader{Reader: reader, format: f}, err
}

// Traits implements importers.Reader. Only a message that is not parted by commas may have a decimal comma.
func (r *CSVReader) Traits() importers.Traits {
	traits := r.Reader.Traits()
	if traits.Separator == ',' && r.format.Layout.Decimal == 0 {
		traits.Decimal = '.'
	}
	return traits
}

// Notes implements importers.Noter.
func (r *CSVReader) Notes() []string { return append(r.notes, deletionNotes(r.deletions.Load())...) }

// Next implements importers.Reader.
func (r *CSVReader) Next(cells *importers.Cells) (finish func() error, err error) {
	split, err := r.Reader.Next(cells)
	switch {
	case err != nil:
		return nil, err
	case r.started:
		return func() error {
			err := split()
			r.rewrite(cells, 0)
			return err
		}, nil
	}
	r.started = true
	if err := split(); err != nil {
		return nil, err
	}
	header := 0
	for header < len(cells.Ends) && len(cells.Row(header)) < 2 {
		header++
	}
	if header == len(cells.Ends) {
		return nil, errors.New("the header of the SDMX-CSV message is cut off")
	}
	if err := r.readHeader(cells, cells.Row(header)); err != nil {
		return nil, fmt.Errorf("line %d: %w", header+1, err)
	}
	r.findCoded(cells, header+1)
	r.rewrite(cells, header+1)
	for i, name := range r.added {
		cells.Row(header)[i] = importers.Span{Start: uint32(len(cells.Text)), End: uint32(len(cells.Text) + len(name))}
		cells.Text = append(cells.Text, name...)
	}
	return nil, nil
}

func (r *CSVReader) readHeader(cells *importers.Cells, header []importers.Span) (err error) {
	ids := make([]string, len(header))
	r.labelled = make([]bool, len(header))
	for i := range header {
		id, _, labelled := strings.Cut(string(cells.Cell(header[i])), label)
		id, _, _ = strings.Cut(id, "[") // marks a component with several values or languages
		ids[i], r.labelled[i], header[i].End = id, labelled, header[i].Start+uint32(len(id))
	}
	for _, i := range clashingNames(ids) {
		ids[i] = ids[i-1] + "_NAME"
		header[i] = cells.Keep([]byte(ids[i]))
	}
	for i, id := range ids {
		if id == dataflowColumn || id == structureIDColumn { // their headings never have a label
			r.labelled[i] = true
		}
	}
	r.action = slices.Index(ids, actionColumn)
	fields, _ := r.format.Headings().Match(ids)
	for i, field := range fields {
		r.numeric = append(r.numeric, isNumeric(ids[i], r.format, field))
	}
	present := func(field int) bool { return slices.Contains(fields, field) }
	for i, field := range r.format.Fields {
		if !present(i) {
			r.added = append(r.added, field.Name)
		}
	}
	r.notes, err = absent(r.format, present)
	return err
}

// clashingNames is for a message with labels=name, where each component is followed by a column
// headed by its name. It returns those that are like another heading, as in SEX,Sex.
func clashingNames(headings []string) (columns []int) {
	first := slices.Index(headings, "STRUCTURE_NAME")
	if first < 0 {
		return nil
	}
	for first < len(headings) && slices.Contains([]string{"STRUCTURE_NAME", actionColumn, "SERIES_KEY", "OBS_KEY"}, headings[first]) {
		first++
	}
	count := map[string]int{}
	for _, heading := range headings {
		count[strings.ToLower(heading)]++
	}
	for i := first + 1; i < len(headings); i += 2 {
		if count[strings.ToLower(headings[i])] > 1 {
			columns = append(columns, i)
		}
	}
	return columns
}

// findCoded keeps whole the cells of a column that is not coded, as any of the first records may show.
func (r *CSVReader) findCoded(cells *importers.Cells, first int) {
	for i := first; i < len(cells.Ends); i++ {
		row := cells.Row(i)
		for j := range row[:min(len(row), len(r.labelled))] {
			if cell := cells.Cell(row[j]); r.labelled[j] && idLength(cell) == len(cell) && bytes.IndexByte(cell, ' ') > 0 {
				r.labelled[j] = false
			}
		}
	}
}

// rewrite leaves only ids and values in the records, which start at a row. The
// added columns go first, so that a row with too many cells still has too many.
func (r *CSVReader) rewrite(cells *importers.Cells, first int) {
	for i := first; i < len(cells.Ends); i++ {
		row := cells.Row(i)
		for j := range row[:min(len(row), len(r.numeric))] {
			if r.labelled[j] {
				row[j].End = row[j].Start + uint32(idLength(cells.Cell(row[j])))
			}
			if isMissing(cells.Cell(row[j]), r.numeric[j]) {
				row[j].End = row[j].Start
			}
		}
		if r.action >= 0 && r.action < len(row) && string(cells.Cell(row[r.action])) == "D" {
			r.deletions.Add(1)
		}
	}
	added := len(r.added)
	if added == 0 {
		return
	}
	cells.Spans = append(cells.Spans, make([]importers.Span, added*len(cells.Ends))...)
	for i := len(cells.Ends) - 1; i >= 0; i-- {
		row := cells.Row(i)
		cells.Ends[i] += int32(added * (i + 1))
		start := int(cells.Ends[i]) - len(row)
		copy(cells.Spans[start:], row)
		clear(cells.Spans[start-added : start])
	}
}

// idLength returns the length of the code before a name, or of the whole cell if it does not start with one.
func idLength(cell []byte) int {
	if at := bytes.Index(cell, []byte(label)); at > 0 && bytes.IndexByte(cell[:at], ' ') < 0 {
		return at
	}
	return len(cell)
}
