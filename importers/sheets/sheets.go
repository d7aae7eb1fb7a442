// Package sheets reads a sheet of an .xlsx or .xls workbook, and writes .xlsx.
package sheets

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A workbook is an open file of either kind.
type workbook interface {
	// sheets lists them in the order of their tabs.
	sheets() []tab
	// rows yields every row of a sheet from the first. A row may end early, and its slice is used again.
	rows(sheet int) iter.Seq2[[]string, error]
	// hasFractions reports whether a number has had decimals since rows last began.
	hasFractions() bool
}

// A tab is how a sheet appears in its workbook.
type tab struct {
	name   string
	hidden bool
}

// A Reader is an importers.Reader for one sheet.
type Reader struct {
	book   workbook
	layout format.Layout
	next   func() ([]string, error, bool)
	stop   func()
	// width is that of the widest row so far, to which the others are filled.
	width int
	// header is the position of the header, or -1, and row that of the next row.
	header, row int
	inFooter    bool
	notes       []string
	// periods has the columns of the fields that are periods.
	periods []int
}

func newReader(book workbook, f *format.Format) (*Reader, error) {
	r := &Reader{book: book, layout: f.Layout}
	sheet, err := r.choose(f)
	if err != nil {
		return nil, err
	}
	head, err := r.head(sheet)
	if err != nil {
		return nil, err
	}
	if part := f.Layout.Range; part.Right > 0 {
		r.width = part.Right - max(part.Left, 1) + 1
	}
	for _, row := range head {
		r.width = max(r.width, len(row))
	}
	r.header, _ = f.Headings().Find(head)
	r.periods = periodColumns(f, head, r.header)
	r.next, r.stop = iter.Pull2(r.rows(sheet))
	return r, nil
}

// periodColumns goes by position if header, the row of the headings, is -1.
func periodColumns(f *format.Format, head [][]string, header int) (columns []int) {
	var fields []int
	if header >= 0 && f.Layout.Header != format.HeaderNo {
		fields, _ = f.Headings().Match(head[header])
	}
	for i, field := range f.Fields {
		if field.Kind == format.Period && fields == nil {
			columns = append(columns, i)
		} else if field.Kind == format.Period {
			columns = append(columns, slices.Index(fields, i))
		}
	}
	return columns
}

// settleMonths makes a date that is shown as a month that month among periods, and a date elsewhere.
func (r *Reader) settleMonths(row []string) []string {
	for i, cell := range row {
		if len(cell) != len(time.DateOnly+dayHidden) {
			continue
		}
		if month, day, ok := strings.Cut(cell, dayHidden); ok && slices.Contains(r.periods, i) {
			row[i] = month
		} else if ok {
			row[i] = month + day
		}
	}
	return row
}

// choose returns the sheet that the layout names or else the one that best fits the format.
func (r *Reader) choose(f *format.Format) (int, error) {
	tabs := r.book.sheets()
	names := make([]string, len(tabs))
	for i, t := range tabs {
		names[i] = t.name
	}
	if wanted := strings.TrimSpace(f.Layout.Sheet); wanted != "" {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), wanted) }); i >= 0 {
			return i, nil
		}
		if n, err := strconv.Atoi(wanted); err == nil && 1 <= n && n <= len(names) {
			return n - 1, nil
		}
		return 0, fmt.Errorf("it has no sheet %q; it has %s", wanted, quoted(names))
	}
	var best []string
	most, headings := 0, f.Headings()
	for i, t := range tabs {
		head, err := r.head(i)
		if err != nil {
			return 0, err
		}
		if fit := fitOf(t, head, headings, len(f.Fields)); fit > most {
			best, most = []string{t.name}, fit
		} else if fit == most && fit > 0 {
			best = append(best, t.name)
		}
	}
	switch {
	case len(best) == 0:
		return 0, errors.New("it is empty: no sheet has any cells to read")
	case len(best) > 1:
		return 0, fmt.Errorf("the sheets %s fit the format equally well or badly; name one, as in LAYOUT { SHEET %q; }", quoted(best), best[0])
	case len(names) > 1:
		r.notes = append(r.notes, fmt.Sprintf("read the sheet %q", best[0]))
	}
	return slices.Index(names, best[0]), nil
}

// fitOf ranks a sheet by whether it has cells, then a header, then by whether it is shown, and last by the fields that it names.
func fitOf(t tab, head [][]string, headings *format.Headings, fields int) int {
	if len(head) == 0 {
		return 0
	}
	_, named := headings.Find(head)
	rank := 1 + 2*min(named, 1)
	if !t.hidden {
		rank++
	}
	return rank*(fields+1) + named
}

func quoted(names []string) string {
	texts := make([]string, len(names))
	for i, name := range names {
		texts[i] = strconv.Quote(name)
	}
	return strings.Join(texts, ", ")
}

// head returns the rows of a sheet among which its header is looked for.
func (r *Reader) head(sheet int) (rows [][]string, _ error) {
	for row, err := range r.rows(sheet) {
		if err != nil {
			return nil, err
		}
		if rows = append(rows, slices.Clone(row)); len(rows) == format.HeaderRows {
			break
		}
	}
	return rows, nil
}

// rows yields the part of a sheet that the layout asks for, up to the last row with a value.
func (r *Reader) rows(sheet int) iter.Seq2[[]string, error] {
	part := r.layout.Range
	return func(yield func([]string, error) bool) {
		number, empty := 0, 0
		for row, err := range r.book.rows(sheet) {
			if err != nil {
				yield(nil, fmt.Errorf("sheet %q: %w", r.book.sheets()[sheet].name, err))
				return
			}
			if number++; number < max(part.Top, 1)+r.layout.Skip || part.Bottom > 0 && number > part.Bottom {
				continue // to the end, where the checksum is
			}
			if part.Right > 0 {
				row = row[:min(len(row), part.Right)]
			}
			if row = row[min(len(row), max(part.Left-1, 0)):]; firstText(row) == "" {
				empty++
				continue
			}
			for ; empty > 0; empty-- {
				if !yield(nil, nil) {
					return
				}
			}
			if !yield(r.settleMonths(row), nil) {
				return
			}
		}
	}
}

func firstText(row []string) string {
	for _, cell := range row {
		if text := strings.TrimSpace(cell); text != "" {
			return text
		}
	}
	return ""
}

// Traits implements importers.Reader. Unless there are true decimals, numbers may have been typed as text with either mark.
func (r *Reader) Traits() importers.Traits {
	if r.book.hasFractions() {
		return importers.Traits{Separator: ',', Decimal: decimalMark(r.layout)}
	}
	return importers.Traits{Separator: ','}
}

// Notes implements importers.Noter.
func (r *Reader) Notes() []string { return r.notes }

// Next implements importers.Reader.
func (r *Reader) Next(cells *importers.Cells) (finish func() error, err error) {
	for ; !cells.Full(); r.row++ {
		row, err, ok := r.next()
		if err != nil {
			return nil, err
		}
		if !ok {
			break
		}
		if r.inFooter = r.inFooter || r.layout.End != "" && r.row > r.header && strings.HasPrefix(firstText(row), r.layout.End); r.inFooter {
			continue
		}
		if slices.Contains(row, unsaved) {
			return nil, fmt.Errorf("row %d has a formula whose result was not saved; open the workbook in a spreadsheet program and save it",
				max(r.layout.Range.Top, 1)+r.layout.Skip+r.row)
		}
		if r.width = max(r.width, len(row)); row != nil {
			row = append(row, make([]string, r.width-len(row))...)
		}
		cells.AddRow(row)
	}
	if len(cells.Ends) == 0 {
		return nil, io.EOF
	}
	return nil, nil
}

// Close stops the reading.
func (r *Reader) Close() error {
	r.stop()
	return nil
}
