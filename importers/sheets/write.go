package sheets

import (
	"bytes"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Write writes a table as an .xlsx workbook of one sheet. Text stays text, even
// if it starts with =, and so does a number that has more digits than Excel keeps.
func Write(w io.Writer, t importers.Table) error {
	if t.Len >= excelize.TotalRows || len(t.Fields) > excelize.MaxColumns {
		return fmt.Errorf("%d records of %d fields do not fit in a sheet, which holds %d of %d; write CSV or Parquet",
			t.Len, len(t.Fields), excelize.TotalRows-1, excelize.MaxColumns)
	}
	file := excelize.NewFile()
	defer file.Close()
	_ = file.SetSheetName(file.GetSheetName(0), t.Name) // a name that a sheet cannot have leaves the usual one
	dateStyle, err := file.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	if last, _ := excelize.CoordinatesToCellName(max(len(t.Fields), 1), int(t.Len)+1); err == nil {
		err = file.SetSheetDimension(file.GetSheetName(0), "A1:"+last)
	}
	if err != nil {
		return err
	}
	return Fill(w, file, func(g *Grid) error { return writeRecords(g, t, dateStyle) })
}

func writeRecords(g *Grid, t importers.Table, dateStyle int) error {
	for _, field := range t.Fields {
		g.Text([]byte(field.Name), 0)
	}
	if err := g.EndRow(); err != nil {
		return err
	}
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		for i, text := range row {
			if addValue(g, text, t.Fields[i].Kind, dateStyle) {
				continue
			}
			if isTooLong(text) {
				return fmt.Errorf("record %d: %s has more than the %d characters that a cell holds", g.row, t.Fields[i].Name, excelize.TotalCellChars)
			}
			if at := bytes.IndexFunc(text, isNoXML); at >= 0 {
				return fmt.Errorf("record %d: %s has the control character %+.1q, which a cell cannot hold", g.row, t.Fields[i].Name, text[at:])
			}
			g.Text(text, 0)
		}
		if err := g.EndRow(); err != nil {
			return err
		}
	}
	return nil
}

// isTooLong reports whether text has more characters than a cell holds.
func isTooLong(text []byte) bool {
	return len(text) > excelize.TotalCellChars && len(utf16.Encode(bytes.Runes(text))) > excelize.TotalCellChars
}

func isNoXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// addValue adds a cell that need not stay text, and reports whether this is one.
func addValue(g *Grid, text []byte, kind format.Kind, dateStyle int) bool {
	const epochSerial = 25_569 // of 1970-01-01
	switch {
	case kind == format.Boolean && (string(text) == "true" || string(text) == "false"):
		g.Boolean(string(text) == "true", 0)
	case kind.Numeric() && IsNumber(text):
		g.Number(text, 0)
	case kind == format.Date:
		// Excel has no dates before 1900, and counts wrongly until March of that year.
		date, err := time.Parse(time.DateOnly, string(text))
		if err != nil || string(text) < "1900-03-01" {
			return false
		}
		g.Number(strconv.AppendInt(make([]byte, 0, 8), date.Unix()/(24*60*60)+epochSerial, 10), dateStyle)
	default:
		return false
	}
	return true
}

// IsNumber reports whether a cell can hold text as a number, with no digit lost.
func IsNumber(text []byte) bool {
	if _, scale := format.ParseShort(text, '.'); scale < format.ShortDigits && len(text) <= shownDigits {
		return true
	}
	mantissa, _, _ := strings.Cut(string(text), "e")
	digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
	number, err := strconv.ParseFloat(string(text), 64)
	return err == nil && strings.Trim(digits, "0123456789") == "" && (len(digits) <= shownDigits || isApproximate(string(text), number))
}

// isApproximate reports whether a long number is a float, as a quotient is, which a cell holds in full.
func isApproximate(text string, number float64) bool {
	return strings.Contains(text, "e") || strings.Contains(text, ".") && strconv.FormatFloat(number, 'f', -1, 64) == text
}
