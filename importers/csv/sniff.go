package csv

import (
	"bytes"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// noSeparator is the separator of a file with one column. No valid text has it.
const noSeparator = 0

// sniff returns the candidate under which the start of a file best fits the
// format, and the length of the text up to the end of its header.
func sniff(text, candidates []byte, f *format.Format) (separator byte, headLength int) {
	text = firstLines(text, 4*format.HeaderRows)
	headings, d := f.Headings(), dialectOf(f.Layout)
	var best []int
	columns := 0
	for _, candidate := range candidates {
		cells := &importers.Cells{Text: bytes.Clone(text)}
		d.separator = candidate
		d.split(cells)
		rows := cells.Strings(format.HeaderRows)
		header, named := -1, 0
		if f.Layout.Header != format.HeaderNo {
			header, named = headings.Find(rows)
		}
		width, fitting, parted := len(f.Fields), 0, 0
		if header >= 0 {
			width = len(rows[header])
		} else if width == 0 {
			width = usualWidth(rows)
		}
		for _, row := range rows {
			if len(row) >= width && width > 1 {
				fitting++
			}
			if len(row) > 1 && width > 1 {
				parted++
			}
		}
		// Commas that fit only as well as another separator are decimal marks, as in 1,5;2,5;x.
		score := []int{named, fitting, parted, width}
		if order := slices.Compare(score, best); order > 0 || order == 0 && separator == ',' && parted > 0 {
			best, separator, columns, headLength = score, candidate, width, 0
			if header >= 0 {
				headLength = int(cells.Row(header)[width-1].End)
			}
		}
	}
	if columns == 1 && len(candidates) > 1 {
		separator = noSeparator // a comma in the only column is text, or a decimal mark
	}
	return separator, headLength
}

// usualWidth returns the number of cells that most rows with several have, or
// 1. It stands in for the fields of a format that is still to be inferred.
func usualWidth(rows [][]string) int {
	width, counts := 1, map[int]int{}
	for _, row := range rows {
		if n := len(row); n > 1 {
			if counts[n]++; counts[n] > counts[width] {
				width = n
			}
		}
	}
	return width
}

func firstLines(text []byte, n int) []byte {
	end := 0
	for range n {
		next := bytes.IndexAny(text[end:], "\r\n")
		if next < 0 {
			return text
		}
		end = afterLineEnd(text, end+next)
	}
	return text[:end]
}
