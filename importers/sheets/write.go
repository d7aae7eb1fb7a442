package sheets

import (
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
	sheet, err := file.NewStreamWriter(file.GetSheetName(0))
	if err != nil {
		return err
	}
	dateStyle, err := file.NewStyle(&excelize.Style{CustomNumFmt: new("yyyy-mm-dd")})
	if err != nil {
		return err
	}
	cells, number := make([]any, len(t.Fields)), 1
	for i, field := range t.Fields {
		cells[i] = field.Name
	}
	if err := sheet.SetRow("A1", cells); err != nil {
		return err
	}
	for row, err := range t.Rows {
		if err != nil {
			return err
		}
		for i, value := range row {
			text, _ := value.(string)
			if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return fmt.Errorf("record %d: %s has more than the %d characters that a cell holds", number, t.Fields[i].Name, excelize.TotalCellChars)
			}
			if at := strings.IndexFunc(text, isNoXML); at >= 0 { // excelize would replace it
				return fmt.Errorf("record %d: %s has the control character %+.1q, which a cell cannot hold", number, t.Fields[i].Name, text[at:])
			}
			cells[i] = cellOf(text, t.Fields[i].Kind, dateStyle)
		}
		number++
		if err := sheet.SetRow("A"+strconv.Itoa(number), cells); err != nil {
			return err
		}
	}
	if err := sheet.Flush(); err != nil {
		return err
	}
	return file.Write(w)
}

func isNoXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// Number returns the text of a number as a cell holds it: as a number, unless digits would be lost.
func Number(text string) any { return cellOf(text, format.Number, 0) }

func cellOf(text string, kind format.Kind, dateStyle int) any {
	switch {
	case text == "":
		return nil
	case kind == format.Boolean && (text == "true" || text == "false"):
		return text == "true"
	case kind.Numeric():
		mantissa, _, _ := strings.Cut(text, "e")
		digits := strings.Trim(strings.Replace(mantissa, ".", "", 1), "-0")
		number, err := strconv.ParseFloat(text, 64)
		if err == nil && strings.Trim(digits, "0123456789") == "" && (len(digits) <= shownDigits || isApproximate(text, number)) {
			return number
		}
	case kind == format.Date:
		// Excel has no dates before 1900, and counts wrongly until March of that year.
		if date, err := time.Parse(time.DateOnly, text); err == nil && text >= "1900-03-01" {
			return excelize.Cell{StyleID: dateStyle, Value: date}
		}
	}
	return text
}

// isApproximate reports whether a long number is a float, as a quotient is, which a cell holds in full.
func isApproximate(text string, number float64) bool {
	return strings.Contains(text, "e") || strings.Contains(text, ".") && strconv.FormatFloat(number, 'f', -1, 64) == text
}
