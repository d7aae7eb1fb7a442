package format

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"time"
)

// A Day is a date, as the days since 1970-01-01.
type Day int32

const secondsPerDay = 24 * 60 * 60

func (d Day) String() string { return string(d.Append(nil)) }

// Append appends the day as in 2024-03-15.
func (d Day) Append(text []byte) []byte {
	return appendDate(text, time.Unix(int64(d)*secondsPerDay, 0).UTC())
}

// appendDate cuts a date out of the one layout that package time writes quickly.
func appendDate(text []byte, t time.Time) []byte {
	text = t.AppendFormat(text, time.RFC3339)
	return text[:bytes.LastIndexByte(text, 'T')]
}

func makeDay(year, month, day int) (Day, bool) {
	const shortestMonth = 28
	t := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	return Day(t.Unix() / secondsPerDay), year > 0 && 1 <= month && month <= 12 && day > 0 && (day <= shortestMonth || t.Day() == day)
}

// The two ways to read a date such as 03/04/2024.
const (
	DayFirst   = 'd'
	MonthFirst = 'm'
)

var (
	midnight   = regexp.MustCompile(`(?i)(?:[T ]0?0:00(?::00(?:\.0+)?)? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?| 12:00(?::00)? AM|Z|[+-](?:0\d|1[0-4]):\d\d)$`)
	threeParts = regexp.MustCompile(`^(\d{1,4})([-/.]) ?(\d{1,2})([-/.]) ?(\d{1,4})$`)

	namedMonths = []string{"2 Jan 2006", "2-Jan-2006", "2 January 2006", "2Jan2006", "Jan 2, 2006", "January 2, 2006"}
)

// ParseDate reads a date with a year of four digits, and perhaps the time
// 00:00. If the year is last and the month is a number, order says which comes
// first; with neither order, such a date is not read. With points, the day always does.
func ParseDate(text []byte, order byte) (Day, bool) {
	if day, ok := ParseYearFirst(text); ok {
		return day, true
	}
	if text = withoutMidnight(text); !hasYear(text) {
		return 0, false
	}
	m := threeParts.FindSubmatch(text)
	if m == nil {
		for _, layout := range namedMonths {
			if t, err := time.Parse(layout, string(text)); err == nil {
				return makeDay(t.Year(), int(t.Month()), t.Day())
			}
		}
		return ParseYearFirst(text)
	}
	a, b, c := atoi(m[1]), atoi(m[3]), atoi(m[5])
	switch {
	case !bytes.Equal(m[2], m[4]):
	case len(m[1]) == 4 && len(m[5]) <= 2:
		return makeDay(a, b, c)
	case len(m[1]) > 2 || len(m[5]) != 4:
	case order == DayFirst || m[2][0] == '.':
		return makeDay(c, b, a)
	case order == MonthFirst:
		return makeDay(c, a, b)
	}
	return 0, false
}

// hasYear reports whether text has four digits in a row.
func hasYear(text []byte) bool {
	run := 0
	for _, c := range text {
		if run++; c-'0' > 9 {
			run = 0
		} else if run == 4 {
			return true
		}
	}
	return false
}

// withoutMidnight also cuts a time zone, which SDMX and XML allow after any date or period.
func withoutMidnight(text []byte) []byte {
	if !bytes.ContainsAny(text, ":Z") {
		return text
	}
	return midnight.ReplaceAll(text, nil)
}

// ParseYearFirst reads 2024-03-15 and 20240315, which ParseDate tries first.
func ParseYearFirst(text []byte) (Day, bool) {
	switch {
	case len(text) == 10 && text[4] == '-' && text[7] == '-':
		return makeDay(atoi(text[:4]), atoi(text[5:7]), atoi(text[8:]))
	case len(text) == 8:
		return makeDay(atoi(text[:4]), atoi(text[4:6]), atoi(text[6:]))
	}
	return 0, false
}

// atoi reads a few digits, and returns -1 if text has anything else.
func atoi(text []byte) (n int) {
	for _, c := range text {
		if c-'0' > 9 {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}

// A DatePattern is a spelling of dates that a layout states. The zero pattern states none.
type DatePattern struct{ text, layout string }

func (p DatePattern) String() string { return p.text }

var (
	patternParts = regexp.MustCompile(`y+|M+|d+|[^\pL\d_]`)
	partLayouts  = map[string]string{"yyyy": "2006", "yy": "06", "MMMM": "January", "MMM": "Jan", "MM": "01", "M": "1", "dd": "02", "d": "2"}
)

// ParseDatePattern reads a pattern such as "dd/MM/yyyy".
func ParseDatePattern(pattern string) (DatePattern, error) {
	pattern = strings.NewReplacer("Y", "y", "D", "d", "m", "M").Replace(pattern)
	parts, layout, units := patternParts.FindAllString(pattern, -1), "", ""
	separated := len(parts) > 3
	for _, part := range parts {
		switch known, isUnit := partLayouts[part], strings.ContainsAny(part, "yMd"); {
		case !isUnit:
			layout += part
		case known == "":
			units += "??"
		case separated && (part == "MM" || part == "dd"): // spreadsheets drop the leading zero
			layout, units = layout+known[1:], units+part[:1]
		default:
			layout, units = layout+known, units+part[:1]
		}
	}
	if strings.Join(parts, "") != pattern || len(units) != 3 ||
		!strings.Contains(units, "y") || !strings.Contains(units, "M") || !strings.Contains(units, "d") {
		return DatePattern{}, errors.New(`must have a year, a month and a day, as "dd/MM/yyyy" has`)
	}
	return DatePattern{pattern, layout}, nil
}

// IsStated reports whether p is a pattern at all.
func (p DatePattern) IsStated() bool { return p.layout != "" }

// Parse reads a date in the pattern, or else as 2024-03-15, which importers give.
func (p DatePattern) Parse(text []byte) (Day, bool) {
	if t, err := time.Parse(p.layout, string(withoutMidnight(text))); err == nil {
		return makeDay(t.Year(), int(t.Month()), t.Day())
	}
	if !bytes.ContainsRune(text, '-') {
		return 0, false
	}
	return ParseYearFirst(text)
}
