package sheets

import (
	"bytes"
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/editgo/edit-go/format"
)

// shownDigits is how many digits of a number Excel shows.
const shownDigits = 15

// A style is what a number format says of the meaning of a number. It never rounds one.
type style struct {
	date bool
	// month is set if a date is shown without its day, as when 2024-03 has been typed.
	month bool
	// digits is how many a whole number is filled to with zeros, as a code such as 007 is.
	digits int
}

var (
	literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general)`)
	elapsed  = regexp.MustCompile(`(?i)\[(h+|m+|s+)\]`)
)

// dayHidden parts the month of a date from a day that is not shown.
const dayHidden = "\x00"

// styleOf reads a number format. If the workbook gives it no code, it is one of Excel's own.
func styleOf(id int, code string) style {
	switch {
	case code == "":
		return style{date: 14 <= id && id <= 22 || 27 <= id && id <= 36 || id == 45 || id == 47 || 50 <= id && id <= 58, month: id == 17}
	case len(code) > 1 && strings.Trim(code, "0") == "":
		return style{digits: len(code)}
	}
	units := strings.ToLower(literals.ReplaceAllString(code, ""))
	return style{
		date:  !elapsed.MatchString(code) && strings.ContainsAny(units, "dmyhs"),
		month: strings.Contains(units, "y") && strings.Contains(units, "m") && !strings.ContainsAny(units, "dhs"),
	}
}

// decimalMark is the mark of a sheet's numbers. It is the layout's, so that they agree with those typed as text.
func decimalMark(layout format.Layout) byte {
	mark, _ := layout.DecimalMark() // the loader reports a layout that contradicts itself
	return cmp.Or(mark, '.')
}

// numbers turns the numbers of one workbook into text.
type numbers struct {
	from1904 bool
	mark     byte
	styles   []style
	// fractions is set once a number has had decimals.
	fractions bool
}

func (n *numbers) hasFractions() bool { return n.fractions }

func boolean(value bool) string { return strings.ToUpper(strconv.FormatBool(value)) }

// text returns a number that has the style at a position.
func (n *numbers) text(value float64, position int) string {
	return string(n.append(nil, value, position))
}

func (n *numbers) append(text []byte, value float64, position int) []byte {
	var s style
	if 0 <= position && position < len(n.styles) {
		s = n.styles[position]
	}
	const lastDay = 2_958_465 // 9999-12-31
	if s.date && 0 <= value && value <= lastDay {
		date := n.date(value)
		if month := len("2006-01"); s.month && len(date) == len(time.DateOnly) && date[month] == '-' {
			date = date[:month] + dayHidden + date[month:]
		}
		return append(text, date...)
	}
	start := len(text)
	if text = format.AppendFloat(text, value, 64); len(text)-start > shownDigits {
		value, _ = strconv.ParseFloat(string(strconv.AppendFloat(text[start:start], value, 'e', shownDigits-1, 64)), 64)
		text = format.AppendFloat(text[:start], value, 64)
	}
	switch written := text[start:]; {
	case math.IsNaN(value):
		return append(text, "NaN"...)
	case value != math.Trunc(value):
		n.fractions, written[bytes.IndexByte(written, '.')] = true, n.mark
	case len(written) < s.digits && value >= 0:
		return slices.Insert(text, start, bytes.Repeat([]byte("0"), s.digits-len(written))...)
	}
	return text
}

// date writes a count of days as a date, a time of day, or both.
func (n *numbers) date(days float64) string {
	const day, falseLeapDay = 24 * 60 * 60 * 1000, 60 // Excel has a 29 February 1900
	milliseconds := int64(math.Round(days * day))
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	switch whole := milliseconds / day; {
	case n.from1904:
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	case whole == falseLeapDay:
		return "1900-02-29"
	case whole < falseLeapDay:
		epoch = epoch.AddDate(0, 0, 1)
	}
	t := time.UnixMilli(epoch.UnixMilli() + milliseconds).UTC()
	switch {
	case milliseconds < day:
		return t.Format("15:04:05.999")
	case milliseconds%day == 0:
		return t.Format(time.DateOnly)
	}
	return t.Format("2006-01-02T15:04:05.999")
}
