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

// IsCSV reports whether a file that starts so is SDMX-CSV. One with actions is known
// however it was saved again, or its deletions would pass for observations.
func IsCSV(start []byte, f *format.Format) bool {
	if csvSeparator(start) != 0 {
		return true
	} else if f.Layout.Header == format.HeaderNo || bytes.IndexAny(start, "{[") == 0 || !bytes.Contains(bytes.ToUpper(start), []byte(structureColumn)) {
		return false
	}
	lines := strings.FieldsFunc(string(start), func(c rune) bool { return c == '\r' || c == '\n' })
	return slices.ContainsFunc(lines[:min(len(lines), format.HeaderRows)], func(line string) bool {
		return actionIn(strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(separators+`"`, c) })) >= 0
	})
}

const separators = ",;\t|"

// actionIn returns the column of actions if a row is the header of SDMX-CSV 2, or else -1.
func actionIn(row []string) int {
	fixed := format.Format{Fields: []format.Field{{Name: actionColumn}, {Name: structureIDColumn}}}
	if fields, named := fixed.Headings().Match(row); named == len(fixed.Fields) {
		return slices.Index(fields, 0)
	}
	return -1
}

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
	if rest == line || rest == "" || !strings.Contains(separators, rest[:1]) || !isFirst && !strings.HasPrefix(rest[1:], "STRUCTURE_ID") {
		return 0
	}
	return rest[0]
}

// A CSVReader is an importers.Reader for SDMX-CSV 1 and 2. It takes the names
// off codes, leaves out the rows that are no observations, and adds an empty
// column for each field that the message leaves out.
type CSVReader struct {
	*csv.Reader
	format *format.Format
	// These are set from the header. Columns are counted as in the file.
	started           bool
	added             []string
	numeric, labelled []bool
	action            int
	// hasActions is set if the column of that name cannot be a component.
	hasActions bool
	// lacksKeys is the error for an observation, if the message has no column for some key.
	lacksKeys error

	// partial is nil unless rows may give attributes for partial keys.
	partial   *partialKeys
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

// Deletions implements importers.Deleter.
func (r *CSVReader) Deletions() int64 { return leftOut(r.deletions.Load(), r.format) }

// Notes implements importers.Noter.
func (r *CSVReader) Notes() []string {
	notes := slices.Concat(r.notes, deletionNotes(r.deletions.Load(), r.format))
	if r.partial != nil {
		notes = append(notes, r.partial.groups.notes("observation")...)
	}
	return notes
}

// Next implements importers.Reader.
func (r *CSVReader) Next(cells *importers.Cells) (finish func() error, err error) {
	split, err := r.Reader.Next(cells)
	switch {
	case err != nil:
		return nil, err
	case r.started:
		return func() error {
			if err := split(); err != nil {
				return err
			}
			return r.rewrite(cells, 0)
		}, nil
	}
	if err := split(); err != nil {
		return nil, err
	}
	header, err := r.start(cells)
	if err != nil {
		return nil, err
	} else if err := r.rewrite(cells, header+1); err != nil {
		return nil, err
	}
	for i, name := range r.added {
		cells.Row(header)[i] = cells.Keep([]byte(name))
	}
	return nil, nil
}

// start reads the header in the first batch, and returns its row.
func (r *CSVReader) start(cells *importers.Cells) (header int, _ error) {
	r.started = true
	rows := cells.Strings(format.HeaderRows)
	if header = slices.IndexFunc(rows, func(row []string) bool { return actionIn(row) >= 0 }); header < 0 {
		header = slices.IndexFunc(rows, func(row []string) bool { return len(row) > 1 })
	}
	if header < 0 {
		return 0, errors.New("the header of the SDMX-CSV message is cut off")
	}
	r.readHeader(cells, cells.Row(header))
	r.findCoded(cells, header+1)
	if header+1 == len(cells.Ends) { // no row excuses it
		return header, r.lacksKeys
	}
	return header, nil
}

func (r *CSVReader) readHeader(cells *importers.Cells, header []importers.Span) {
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
	r.action = actionIn(ids)
	if r.hasActions = r.action >= 0 && !keepsDeletions(r.format); r.action < 0 {
		r.action = slices.Index(ids, actionColumn) // which some services add to SDMX-CSV 1
	}
	fields, _ := r.format.Headings().Match(ids)
	if r.partial != nil {
		r.partial.setColumns(fields)
	}
	for i, field := range fields {
		r.numeric = append(r.numeric, isNumeric(ids[i], r.format, field))
	}
	present := func(field int) bool { return slices.Contains(fields, field) }
	for i, field := range r.format.Fields {
		if !present(i) {
			r.added = append(r.added, field.Name)
		}
	}
	r.notes, r.lacksKeys = absent(r.format, present)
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

// rewrite leaves only the records among the rows from first on, and only ids and values in those.
func (r *CSVReader) rewrite(cells *importers.Cells, first int) error {
	ends, start := cells.Ends[first:], int32(0)
	if cells.Ends = cells.Ends[:first]; first > 0 {
		start = cells.Ends[first-1]
	}
	kept := start
	for _, end := range ends {
		row := cells.Spans[start:end]
		r.dropLabels(cells, row)
		if isRecord, err := r.isRecord(cells, row); err != nil {
			return err
		} else if isRecord {
			if kept < start {
				copy(cells.Spans[kept:], row)
			}
			kept += end - start
			cells.Ends = append(cells.Ends, kept)
		}
		start = end
	}
	if cells.Spans = cells.Spans[:kept]; r.partial != nil {
		r.partial.fill(cells, first)
	}
	for i := first; i < len(cells.Ends); i++ {
		r.markMissing(cells, cells.Row(i))
	}
	r.addColumns(cells)
	return nil
}

func (r *CSVReader) dropLabels(cells *importers.Cells, row []importers.Span) {
	for j := range row[:min(len(row), len(r.labelled))] {
		if r.labelled[j] {
			row[j].End = row[j].Start + uint32(idLength(cells.Cell(row[j])))
		}
	}
}

func (r *CSVReader) markMissing(cells *importers.Cells, row []importers.Span) {
	for j := range row[:min(len(row), len(r.numeric))] {
		if isMissing(cells.Cell(row[j]), r.numeric[j]) {
			row[j] = cells.StatedMissing()
		}
	}
}

func (r *CSVReader) actionOf(cells *importers.Cells, row []importers.Span) []byte {
	if r.action < 0 || r.action >= len(row) {
		return nil
	}
	return bytes.TrimSpace(cells.Cell(row[r.action]))
}

// isRecord reports whether a row goes on to the loader, as does one with too few cells.
func (r *CSVReader) isRecord(cells *importers.Cells, row []importers.Span) (bool, error) {
	switch action := r.actionOf(cells, row); {
	case isDeletion(action):
		r.deletions.Add(1)
		return keepsDeletions(r.format) || len(row) < len(r.numeric), nil
	case r.hasActions && len(action) > 0 && len(row) == len(r.numeric) && !isAction(action, "Information", "Merge", "Replace", "Append"):
		return false, fmt.Errorf("the %s of a row is %.20q, and must be I, A, M, R or D", actionColumn, action)
	case r.partial != nil && r.partial.is(cells, row):
		return false, nil
	case r.lacksKeys != nil && slices.ContainsFunc(row, hasText):
		return false, r.lacksKeys
	}
	return true, nil
}

// addColumns puts the added columns first, so that a row with too many cells still has too many.
func (r *CSVReader) addColumns(cells *importers.Cells) {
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
