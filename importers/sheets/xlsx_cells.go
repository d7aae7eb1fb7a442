package sheets

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/importers/internal/xmlscan"
)

// unsaved stands for a formula whose result was not saved. No XML has a zero byte.
const unsaved = "\x00formula"

func (x *xlsx) rows(sheet int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		x.fractions = false
		wanted := true
		err := scanPart(x.parts[sheet], func(s *xmlscan.Scanner) {
			for s.Child() {
				if string(s.Name) != "sheetData" {
					s.Skip()
				} else if wanted = x.readRows(s, yield); !wanted {
					s.Failf("no more is wanted")
				}
			}
		})
		if err != nil && wanted {
			yield(nil, damaged(err))
		}
	}
}

func (x *xlsx) readRows(s *xmlscan.Scanner, yield func([]string, error) bool) bool {
	for last, given, width := 0, 0, 0; s.Child(); {
		number := last + 1
		if r := s.Value("r"); r != nil {
			if number, _ = strconv.Atoi(string(r)); number <= last || number > excelize.TotalRows {
				s.Failf("row %s is out of place", r)
				break
			}
		}
		row := x.readRow(s, make([]string, 0, width))
		if last, width = number, len(row); width == 0 || s.Err() != nil { // a sheet may be formatted to its last row
			continue
		}
		for given++; given < number; given++ {
			if !yield(nil, nil) {
				return false
			}
		}
		if !yield(row, nil) {
			return false
		}
	}
	return true
}

func (x *xlsx) readRow(s *xmlscan.Scanner, row []string) []string {
	for last := 0; s.Child(); {
		if string(s.Name) != "c" {
			s.Skip()
			continue
		}
		column := 0
		for _, c := range s.Value("r") {
			if c >= 'A' && column <= excelize.MaxColumns {
				column = 26*column + int(c&^0x20-'A') + 1
			}
		}
		if column = cmp.Or(column, last+1); column <= last || column > excelize.MaxColumns {
			s.Failf("the cell %s is out of place", s.Value("r"))
		} else if text := x.readCell(s); text != "" {
			row = append(append(row, make([]string, column-1-len(row))...), text)
		}
		last = column
	}
	return row
}

func (x *xlsx) readCell(s *xmlscan.Scanner) string {
	kind, style := string(s.Value("t")), 0
	if number := s.Value("s"); number != nil {
		style, _ = strconv.Atoi(string(number))
	}
	value, inline, hasValue, isFormula := x.buffer[:0], "", false, false
	for s.Child() {
		switch string(s.Name) {
		case "v":
			x.buffer = s.AppendText(x.buffer[:0])
			value, hasValue = x.buffer, true
		case "is":
			inline = richText(s)
		default:
			isFormula = isFormula || string(s.Name) == "f"
			s.Skip()
		}
	}
	switch {
	case kind == "inlineStr":
		return cmp.Or(inline, string(value))
	case isFormula && (!hasValue || len(value) == 0 && kind != "str"):
		return unsaved
	case kind == "str" || kind == "e":
		return unescaped(string(value))
	case len(value) == 0:
		return ""
	case kind == "b":
		return boolean(string(value) == "1" || string(value) == "true")
	case kind == "d":
		return strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(string(value), "Z"), ".000"), "T00:00:00")
	case kind == "s":
		if i, err := strconv.Atoi(strings.TrimSpace(string(value))); err == nil && 0 <= i && i < len(x.shared) {
			return x.shared[i]
		}
		s.Failf("there is no shared string %s", value)
	}
	if number, err := strconv.ParseFloat(string(value), 64); err == nil {
		return x.text(number, style)
	}
	return string(value)
}

// richText returns the text of a string, whose runs may differ in font, without its pronunciation.
func richText(s *xmlscan.Scanner) string {
	var text string
	for s.Child() {
		switch string(s.Name) {
		case "t":
			text += unescaped(string(s.AppendText(make([]byte, 0, 64))))
		case "r":
			text += richText(s)
		default:
			s.Skip()
		}
	}
	return text
}

var (
	escape   = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)
	lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n") // Excel may write a CR both ways
)

// unescaped reads the characters that XML cannot hold, and gives LF for every line end, as CSV does.
func unescaped(text string) string {
	if strings.Contains(text, "_x") {
		text = escape.ReplaceAllStringFunc(text, func(code string) string {
			r, _ := strconv.ParseUint(code[2:6], 16, 16)
			return string(rune(r))
		})
	}
	if strings.Contains(text, "\r") {
		text = lineEnds.Replace(text)
	}
	return text
}
