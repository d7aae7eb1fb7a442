package format

import (
	"errors"
	"strconv"
	"strings"
)

// A Range is a block of a sheet. Its rows and columns count from 1, and 0 leaves a side open.
type Range struct{ Top, Left, Bottom, Right int }

// ParseRange reads B3:F20. Rows or columns may be left out, as in B3:F, B:F
// and 3:20, and a cell alone is the top left corner.
func ParseRange(text string) (r Range, err error) {
	first, last, hasLast := strings.Cut(strings.ToUpper(strings.NewReplacer("$", "", " ", "").Replace(text)), ":")
	var ok bool
	if r.Top, r.Left, ok = parseCorner(first); ok && hasLast {
		r.Bottom, r.Right, ok = parseCorner(last)
	}
	if !ok || r.Bottom > 0 && r.Bottom < r.Top || r.Right > 0 && r.Right < r.Left {
		return Range{}, errors.New(`must go from top left to bottom right, as in "B3:F20", "B3:F" or "B3"`)
	}
	return r, nil
}

func parseCorner(text string) (row, column int, ok bool) {
	digits := strings.TrimLeftFunc(text, func(r rune) bool { return 'A' <= r && r <= 'Z' })
	letters := text[:len(text)-len(digits)]
	for _, letter := range letters {
		column = 26*column + int(letter-'A') + 1
	}
	number, err := strconv.ParseUint(digits, 10, 31)
	return int(number), column, text != "" && len(letters) <= 3 && (digits == "" || err == nil && number > 0)
}

// String returns r as ParseRange reads it.
func (r Range) String() string {
	corner := func(row, column int) (text string) {
		for ; column > 0; column = (column - 1) / 26 {
			text = string(rune('A'+(column-1)%26)) + text
		}
		if row > 0 {
			text += strconv.Itoa(row)
		}
		return text
	}
	return strings.TrimSuffix(corner(r.Top, r.Left)+":"+corner(r.Bottom, r.Right), ":")
}
