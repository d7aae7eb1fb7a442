package sheets

import (
	"bytes"
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/importers"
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
	var row []string
	for last, given := 0, 0; s.Child(); {
		number := last + 1
		if r := s.Value("r"); r != nil {
			if number, _ = strconv.Atoi(string(r)); number <= last || number > excelize.TotalRows {
				s.Failf("row %s is out of place", r)
				break
			}
		}
		if last, row = number, importers.Strings(row, x.readRow(s)); len(row) == 0 || s.Err() != nil { // a sheet may be formatted to its last row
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

// readRow returns the cells of a row, up to the last with a value. They are valid until the next call.
func (x *xlsx) readRow(s *xmlscan.Scanner) [][]byte {
	x.row, x.rowText = x.row[:0], x.rowText[:0]
	for last := 0; s.Child(); {
		if string(s.Name) != "c" {
			s.Skip()
			continue
		}
		c := cellOf(s)
		if c.column = cmp.Or(c.column, last+1); c.column <= last || c.column > excelize.MaxColumns {
			s.Failf("the cell %s is out of place", s.Value("r"))
			break
		}
		start := len(x.rowText)
		if x.rowText, last = x.appendCell(x.rowText, s, c), c.column; len(x.rowText) > start {
			x.row = append(append(x.row, make([][]byte, c.column-1-len(x.row))...), x.rowText[start:])
		}
	}
	return x.row
}

// A cell is what the start tag of one says.
type cell struct {
	column, style int
	kind          string
}

var cellKinds = [...]string{"s", "inlineStr", "str", "b", "d", "e"}

func cellOf(s *xmlscan.Scanner) (c cell) {
	for i := range s.Attributes {
		switch a := &s.Attributes[i]; string(a.Name) {
		case "r":
			for _, letter := range a.Value {
				if letter >= 'A' && c.column <= excelize.MaxColumns {
					c.column = 26*c.column + int(letter&^0x20-'A') + 1
				}
			}
		case "s":
			c.style, _ = strconv.Atoi(string(a.Value))
		case "t":
			if i := slices.Index(cellKinds[:], string(a.Value)); i >= 0 {
				c.kind = cellKinds[i]
			}
		}
	}
	return c
}

func (x *xlsx) appendCell(text []byte, s *xmlscan.Scanner, c cell) []byte {
	value, start, hasValue, isFormula := x.buffer[:0], len(text), false, false
	for s.Child() {
		switch string(s.Name) {
		case "v":
			x.buffer = s.AppendText(x.buffer[:0])
			value, hasValue = x.buffer, true
		case "is":
			text = appendRichText(text[:start], s)
		default:
			isFormula = isFormula || string(s.Name) == "f"
			s.Skip()
		}
	}
	if c.kind == "inlineStr" && len(text) > start {
		return text
	}
	switch text = text[:start]; {
	case c.kind == "inlineStr":
		return append(text, value...)
	case isFormula && (!hasValue || len(value) == 0 && c.kind != "str"):
		return append(text, unsaved...)
	case c.kind == "str" || c.kind == "e":
		return append(text, unescaped(value)...)
	case len(value) == 0:
		return text
	case c.kind == "b":
		return append(text, boolean(string(value) == "1" || string(value) == "true")...)
	case c.kind == "d":
		return append(text, strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(string(value), "Z"), ".000"), "T00:00:00")...)
	case c.kind == "s":
		if i, err := strconv.Atoi(string(bytes.TrimSpace(value))); err == nil && 0 <= i && i < len(x.shared) {
			return append(text, x.shared[i]...)
		}
		s.Failf("there is no shared string %s", value)
	}
	if number, err := strconv.ParseFloat(string(value), 64); err == nil {
		return x.append(text, number, c.style)
	}
	return append(text, value...)
}

// appendRichText appends the text of a string, whose runs may differ in font, without its pronunciation.
func appendRichText(text []byte, s *xmlscan.Scanner) []byte {
	for s.Child() {
		switch start := len(text); string(s.Name) {
		case "t":
			text = s.AppendText(text)
			text = append(text[:start], unescaped(text[start:])...)
		case "r":
			text = appendRichText(text, s)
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
func unescaped(text []byte) []byte {
	if bytes.Contains(text, []byte("_x")) {
		text = escape.ReplaceAllFunc(text, func(code []byte) []byte {
			r, _ := strconv.ParseUint(string(code[2:6]), 16, 16)
			return utf8.AppendRune(nil, rune(r))
		})
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = []byte(lineEnds.Replace(string(text)))
	}
	return text
}
