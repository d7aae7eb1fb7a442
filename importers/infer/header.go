package infer

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

func trim(cell string) string { return strings.TrimSpace(cell) }

func filled(row []string) (n int) {
	for _, cell := range row {
		if trim(cell) != "" {
			n++
		}
	}
	return n
}

// findHeader returns the position of the header among the first rows, or -1, and the number of columns.
func findHeader(rows [][]string, stated format.Header, traits importers.Traits) (header, width int) {
	most := 0
	for _, row := range rows {
		most, width = max(most, filled(row)), max(width, len(row))
	}
	switch {
	case most == 0:
		return -1, 0
	case traits.Typed:
		return 0, len(rows[0])
	}
	// A title fills few cells. A header may leave one empty, above the names of the rows.
	header = slices.IndexFunc(rows, func(row []string) bool {
		return 2*filled(row) > most || most == 2 && len(row) == 2 && trim(row[0]) == "" && trim(row[1]) != ""
	})
	if stated == format.HeaderNo || stated == format.HeaderUnknown && isRecord(rows[header], rows[header+1:]) {
		return -1, width
	}
	return header, len(rows[header])
}

// isRecord reports whether a row is like those below it: it has values, and has them wherever they do.
func isRecord(row []string, below [][]string) bool {
	hasValue := false
	for i, cell := range row {
		var own, others column
		years := true
		for _, other := range below {
			if i < len(other) && trim(other[i]) != "" {
				others.observe([]byte(trim(other[i])), 0, format.DatePattern{})
				years = years && isYear(trim(other[i]))
			}
		}
		if cell = trim(cell); cell == "" || others.kind() == format.String {
			continue
		}
		own.observe([]byte(cell), 0, format.DatePattern{})
		_, alike := format.CommonKind(own.kind(), others.kind())
		switch {
		case own.missing != nil:
		case !alike, isYear(cell) && !years:
			return false
		default:
			hasValue = true
		}
	}
	return hasValue
}

// isYear reports whether a number could be the heading of a year's column.
func isYear(cell string) bool {
	return len(cell) == 4 && "1700" <= cell && cell <= "2200" && strings.Trim(cell, "0123456789") == ""
}
