package sheets

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"strconv"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

// Fill writes a new workbook, with the rows that a function gives each of its sheets in turn.
// Excelize makes all the rest, and would take ten times as long over the cells.
func Fill(w io.Writer, book *excelize.File, rows ...func(*Grid) error) error {
	empty, err := book.WriteToBuffer()
	if err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(empty.Bytes()), int64(empty.Len()))
	if err != nil {
		return err
	}
	fillers := map[string]func(*Grid) error{}
	for i, fill := range rows {
		fillers[fmt.Sprintf("xl/worksheets/sheet%d.xml", i+1)] = fill
	}
	out := zip.NewWriter(w)
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, compression) })
	for _, part := range parts.File {
		if fill := fillers[part.Name]; fill != nil {
			err = fillSheet(out, parts, part.Name, fill)
		} else {
			err = out.Copy(part)
		}
		if err != nil {
			return err
		}
	}
	return out.Close()
}

// compression is the level past which a sheet takes much longer, and gets little smaller.
const compression = 3

func fillSheet(out *zip.Writer, parts fs.FS, name string, fill func(*Grid) error) error {
	const opening, closing = "<sheetData>", "</sheetData>"
	empty, err := fs.ReadFile(parts, name)
	if err != nil {
		return err
	}
	before, rest, _ := bytes.Cut(empty, []byte(opening))
	_, after, ok := bytes.Cut(rest, []byte(closing))
	if !ok {
		return fmt.Errorf("%s has no place for its cells", name)
	}
	g := new(Grid)
	if g.out, err = out.Create(name); err != nil {
		return err
	}
	g.text.Write(before)
	g.text.WriteString(opening)
	err = fill(g)
	g.text.WriteString(closing)
	g.text.Write(after)
	return cmp.Or(err, g.flush())
}

// A Grid takes the cells of a sheet, row by row. Each has a style of the workbook, or 0. None is ever a formula.
type Grid struct {
	out  io.Writer
	text bytes.Buffer
	// row and column are those of the next cell, from 0.
	row, column int
	// columns has the letters of each.
	columns []string
	number  []byte
}

func (g *Grid) startRow() {
	g.number = strconv.AppendInt(g.number[:0], int64(g.row+1), 10)
	g.text.Write(append(append(append(g.text.AvailableBuffer(), `<row r="`...), g.number...), `">`...))
}

// start returns a cell up to its content, for the text to take.
func (g *Grid) start(style int, rest string) []byte {
	if g.column == 0 {
		g.startRow()
	}
	if g.column == len(g.columns) {
		letters, _ := excelize.ColumnNumberToName(g.column + 1) // the caller keeps within a sheet
		g.columns = append(g.columns, letters)
	}
	cell := append(append(append(g.text.AvailableBuffer(), `<c r="`...), g.columns[g.column]...), g.number...)
	if g.column++; style != 0 {
		cell = strconv.AppendInt(append(cell, `" s="`...), int64(style), 10)
	}
	return append(cell, rest...)
}

// Empty adds a cell with no value.
func (g *Grid) Empty(style int) {
	if cell := g.start(style, `"/>`); style != 0 {
		g.text.Write(cell)
	}
}

// Number adds a number, which is written with a decimal point.
func (g *Grid) Number(text []byte, style int) {
	g.text.Write(append(append(g.start(style, `"><v>`), text...), "</v></c>"...))
}

// Boolean adds true or false.
func (g *Grid) Boolean(value bool, style int) {
	digit := byte('0')
	if value {
		digit = '1'
	}
	g.text.Write(append(append(g.start(style, `" t="b"><v>`), digit), "</v></c>"...))
}

// Text adds a string. A character that XML cannot hold becomes U+FFFD.
func (g *Grid) Text(text []byte, style int) {
	if len(text) == 0 {
		g.Empty(style)
		return
	}
	opening := `" t="inlineStr"><is><t>`
	if text[0] <= ' ' || text[len(text)-1] <= ' ' || bytes.IndexByte(text, '\n') >= 0 {
		opening = `" t="inlineStr"><is><t xml:space="preserve">`
	}
	if bytes.Contains(text, []byte("_x")) && escape.Match(text) {
		text = bytes.ReplaceAll(text, []byte("_x"), []byte("_x005F_x"))
	}
	g.text.Write(g.start(style, opening))
	_ = xml.EscapeText(&g.text, text) // a buffer does not fail
	g.text.WriteString("</t></is></c>")
}

// EndRow ends a row, which may have no cells.
func (g *Grid) EndRow() error {
	if g.column > 0 {
		g.text.WriteString("</row>")
	}
	if g.row, g.column = g.row+1, 0; g.text.Len() < 1<<16 {
		return nil
	}
	return g.flush()
}

func (g *Grid) flush() error {
	_, err := g.text.WriteTo(g.out)
	return err
}
