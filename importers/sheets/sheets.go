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

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A workbook is an open file of either kind.
type workbook interface {
	names() []string
	// rows yields every row of a sheet from the first. A row may end early.
	rows(sheet int) iter.Seq2[[]string, error]
	// hasFractions reports whether any number so far has had decimals.
	hasFractions() bool
}

// A Reader is an importers.Reader for one sheet.
type Reader struct {
	book   workbook
	layout format.Layout
	traits importers.Traits
	next   func() ([]string, error, bool)
	stop   func()
	// width is that of the widest row so far, to which the others are filled.
	width int
	// header is the position of the header, or -1, and row that of the next row.
	header, row int
	inFooter    bool
	notes       []string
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
	// Unless there are true decimals, numbers may have been typed as text with either mark.
	if r.traits.Separator = ','; book.hasFractions() {
		r.traits.Decimal = decimalMark(f.Layout)
	}
	r.header, _ = f.Headings().Find(head)
	r.next, r.stop = iter.Pull2(r.rows(sheet))
	return r, nil
}

// choose returns the sheet that the layout names or else the one that best fits the format.
func (r *Reader) choose(f *format.Format) (int, error) {
	names := r.book.names()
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
	for i, name := range names {
		head, err := r.head(i)
		if err != nil {
			return 0, err
		}
		if _, named := headings.Find(head); named > most {
			best, most = []string{name}, named
		} else if named == most && len(head) > 0 {
			best = append(best, name)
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
		if rows = append(rows, row); len(rows) == format.HeaderRows {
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
				yield(nil, fmt.Errorf("sheet %q: %w", r.book.names()[sheet], err))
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
			if !yield(row, nil) {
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

// Traits implements importers.Reader.
func (r *Reader) Traits() importers.Traits { return r.traits }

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
