package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/sheets"
)

// A sheet is some lines of text, and then a table.
type sheet struct {
	name string
	rows [][]cell
	// headings is the position in rows of the table's first.
	headings int
}

// A numeral is the text of a number that a cell can hold.
type numeral string

// A cell's value is nil, a string, an int64 or a numeral.
type cell struct {
	value   any
	look    look
	comment string
	// style is that of look in the workbook.
	style int
}

type look struct {
	// fill is a key of colours.
	fill string
	// align is left or right.
	align          string
	changed, title bool
}

var colours = map[string]struct{ fill, ink string }{
	"Error": {"FBD9D6", "9C1C12"}, "Warning": {"FFDDB8", "7A3E00"}, "Info": {"DAE8FB", "17498F"},
	"clean": {"DCF1E3", "17603A"}, "heading": {"26344A", "FFFFFF"},
}

const changedFill = "FFF27A"

// head starts the table.
func (s *sheet) head(headings []string) {
	row := make([]cell, len(headings))
	for i, heading := range headings {
		row[i] = cell{value: heading, look: look{fill: "heading"}}
	}
	s.headings, s.rows = len(s.rows), append(s.rows, row)
}

// measure returns a width and an alignment that suit the top of a column of the table.
func (s *sheet) measure(column int) (width float64, align string) {
	const measured, widest, padding = 200, 60, 7 // the padding has room for a filter's button
	longest, align := 0, "left"
	for _, row := range s.rows[s.headings:min(len(s.rows), s.headings+measured)] {
		longest = max(longest, utf8.RuneCountInString(format.Text(row[column].value)))
		switch row[column].value.(type) {
		case int64, numeral:
			align = "right"
		}
	}
	return float64(min(longest+padding, widest)), align
}

type book struct {
	*excelize.File
	styles map[look]int
	names  []string
}

func (b *book) style(l look) (id int, err error) {
	if id, ok := b.styles[l]; ok || l == (look{}) {
		return id, nil
	}
	colour := colours[l.fill]
	style := &excelize.Style{Font: &excelize.Font{Family: "Calibri", Size: 11, Color: colour.ink, Bold: l.fill == "heading" || l.title || l.changed && l.fill != ""}}
	if l.align != "" {
		style.Alignment = &excelize.Alignment{Horizontal: l.align, Indent: 1}
	}
	if l.changed {
		colour.fill = changedFill
	}
	if l.title {
		style.Font.Size = 16
	} else if colour.fill != "" {
		style.Fill = excelize.Fill{Type: "pattern", Pattern: 1, Color: []string{colour.fill}}
	}
	b.styles[l], err = b.NewStyle(style)
	return b.styles[l], err
}

// newSheet adds a sheet under the nearest name that one can have.
func (b *book) newSheet(wanted string) (name string, err error) {
	wanted = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:\/?*[]'`, r) || r > 0xFFFF {
			return '_'
		}
		return r
	}, wanted)
	name = fmt.Sprintf("%.*s", excelize.MaxSheetNameLength, wanted)
	for n := 2; slices.ContainsFunc(b.names, func(taken string) bool { return strings.EqualFold(taken, name) }); n++ {
		name = fmt.Sprintf("%.24s (%d)", wanted, n)
	}
	if b.names = append(b.names, name); len(b.names) == 1 {
		return name, b.SetSheetName(b.GetSheetName(0), name)
	}
	_, err = b.NewSheet(name)
	return name, err
}

// add adds a sheet with all but its cells, which get their styles.
func (b *book) add(s sheet) error {
	name, err := b.newSheet(s.name)
	if err != nil {
		return err
	}
	for i := range s.rows[s.headings] {
		width, align := s.measure(i)
		for _, row := range s.rows[s.headings:] {
			row[i].look.align = align
		}
		letters, nameErr := excelize.ColumnNumberToName(i + 1)
		err = cmp.Or(err, nameErr, b.SetColWidth(name, letters, letters, width))
	}
	if s.headings == 0 {
		err = cmp.Or(err, b.SetPanes(name, &excelize.Panes{Freeze: true, XSplit: 1, YSplit: 1, TopLeftCell: "B2", ActivePane: "bottomRight"}))
	}
	for _, row := range s.rows {
		for i := 0; i < len(row) && err == nil; i++ {
			row[i].style, err = b.style(row[i].look)
		}
	}
	return cmp.Or(err, b.annotate(name, s))
}

func (s sheet) fill(ctx context.Context, g *sheets.Grid) error {
	var text []byte
	for _, row := range s.rows {
		for _, c := range row {
			switch v := c.value.(type) {
			case string:
				text = append(text[:0], clipped(v)...)
				g.Text(text, c.style)
			case numeral:
				g.Number(append(text[:0], v...), c.style)
			case int64:
				g.Number(strconv.AppendInt(text[:0], v, 10), c.style)
			default:
				g.Empty(c.style)
			}
		}
		if err := cmp.Or(g.EndRow(), ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}

// clipped returns as much of a text as a cell holds.
func clipped(text string) string {
	if len(text) <= excelize.TotalCellChars {
		return text
	}
	units := utf16.Encode([]rune(text))
	return string(utf16.Decode(units[:min(len(units), excelize.TotalCellChars)]))
}

// annotate gives a sheet its comments, its filter and its layout in print.
func (b *book) annotate(name string, s sheet) error {
	const commentWidth, lineHeight, lineLength = 380, 20, 50
	for i, row := range s.rows {
		for j, c := range row {
			if c.comment == "" {
				continue
			}
			at, err := excelize.CoordinatesToCellName(j+1, i+1)
			height := lineHeight * uint(2+strings.Count(c.comment, "\n")+len(c.comment)/lineLength)
			if err = cmp.Or(err, b.AddComment(name, excelize.Comment{Cell: at, Author: "edit", Text: c.comment, Width: commentWidth, Height: height})); err != nil {
				return err
			}
		}
	}
	last, err := excelize.CoordinatesToCellName(len(s.rows[s.headings]), len(s.rows))
	return cmp.Or(err,
		b.SetSheetDimension(name, "A1:"+last),
		b.AutoFilter(name, fmt.Sprintf("A%d:%s", s.headings+1, last), nil),
		b.SetSheetProps(name, &excelize.SheetPropsOptions{FitToPage: new(true)}),
		b.SetPageLayout(name, &excelize.PageLayoutOptions{Orientation: new("landscape"), FitToHeight: new(0)}))
}
