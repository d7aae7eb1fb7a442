package format

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

// IsSpelt reports whether a value of the kind is held as its one proper spelling.
func (k Kind) IsSpelt() bool { return k == Period || k == Interval || k == Duration }

// Spelling reads a period, an interval or a duration, and returns the text that it is held as.
func (k Kind) Spelling(text string) (spelling string, ok bool) {
	switch k {
	case Interval:
		first, last, ok := ParseInterval(text)
		return IntervalText(first, last), ok
	case Duration:
		_, _, ok := ParseDuration(text)
		return text, ok
	}
	return ParsePeriod(text)
}

// IntervalText returns the text that an interval is held as: 2024-01-01/2024-12-31.
func IntervalText(first, last time.Time) string {
	return first.Format(time.DateOnly) + "/" + last.Format(time.DateOnly)
}

// ParseInterval returns the first and last day of a date, of a period, or of
// two of those with a slash between them, one of which may be a duration instead.
func ParseInterval(text string) (first, last time.Time, ok bool) {
	from, to, isPair := strings.Cut(text, "/")
	if !isPair {
		to = from
	}
	first, _, hasFirst := extent(from)
	_, last, hasLast := extent(to)
	if months, days, ok := ParseDuration(to); ok && hasFirst {
		last, hasLast = first.AddDate(0, months, days-1), true
	} else if months, days, ok := ParseDuration(from); ok && hasLast {
		first, hasFirst = last.AddDate(0, 0, 1).AddDate(0, -months, -days), true
	}
	const lastYear = 9999
	return first, last, hasFirst && hasLast && !last.Before(first) && first.Year() > 0 && last.Year() <= lastYear
}

// extent returns the first and last day of a period or date.
func extent(text string) (first, last time.Time, ok bool) {
	period, ok := ParsePeriod(text)
	if !ok {
		return first, last, false
	}
	if day, err := time.Parse(time.DateOnly, period); err == nil {
		return day, day, true
	}
	year, _ := strconv.Atoi(period[:4])
	unit, n := "A", 1
	if rest := period[4:]; rest != "" {
		digits := strings.TrimLeft(rest, "-SQW")
		if unit, n = rest[1:len(rest)-len(digits)], atoi([]byte(digits)); unit == "" {
			unit = "M"
		}
	}
	first = time.Date(year, time.January, 1, 0, 0, 0, 0, time.UTC)
	if unit == "W" {
		fourth := first.AddDate(0, 0, 3) // it is in the first week
		first = fourth.AddDate(0, 0, -(int(fourth.Weekday())+6)%7)
	}
	months, days, _ := ParseDuration(unit)
	return first.AddDate(0, (n-1)*months, (n-1)*days), first.AddDate(0, n*months, n*days-1), true
}

var (
	isoDuration = regexp.MustCompile(`^P(?:(\d{1,7})Y)?(?:(\d{1,7})M)?(?:(\d{1,7})W)?(?:(\d{1,7})D)?$`)
	// indicators has the duration of each letter that names a frequency.
	indicators = map[string]string{"A": "P1Y", "S": "P6M", "Q": "P3M", "M": "P1M", "W": "P1W", "D": "P1D"}
)

// ISODuration returns a duration as ISO 8601 spells it.
func ISODuration(text string) string {
	if iso, ok := indicators[text]; ok {
		return iso
	}
	return text
}

// ParseDuration reads the letter of a frequency, or a duration such as P1Y2M10D.
func ParseDuration(text string) (months, days int, ok bool) {
	m := isoDuration.FindStringSubmatch(ISODuration(text))
	if m == nil || text == "P" {
		return 0, 0, false
	}
	count := func(i int) int {
		n, _ := strconv.Atoi(m[i]) // a part that is left out is 0
		return n
	}
	return 12*count(1) + count(2), 7*count(3) + count(4), true
}
