package gesmes

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A frequency is one way to write periods, each of which has an ordinal.
type frequency struct {
	// code is the format code of one period, and rangeCode that of a first and a last.
	code, rangeCode string
	digits          int
	// perYear is set for parts of a year, which SDMX writes after infix. Otherwise
	// layout is set for days and minutes, which SDMX writes as in iso.
	perYear     int
	infix       string
	layout, iso string
	unit        time.Duration
}

const (
	day  = 24 * time.Hour
	week = 7 * day
)

var frequencies = []*frequency{
	{code: "610", rangeCode: "710", digits: 6, perYear: 12, infix: "-"},
	{code: "608", rangeCode: "708", digits: 5, perYear: 4, infix: "-Q"},
	{code: "602", rangeCode: "702", digits: 4, perYear: 1},
	{code: "604", rangeCode: "704", digits: 5, perYear: 2, infix: "-S"},
	{code: "616", rangeCode: "716", digits: 6, infix: "-W", unit: week},
	{code: "102", rangeCode: "711", digits: 8, layout: "20060102", iso: time.DateOnly, unit: day},
	{code: "203", digits: 12, layout: "200601021504", iso: "2006-01-02T15:04", unit: time.Minute},
	{code: "101", digits: 6, layout: "060102", iso: time.DateOnly, unit: day},
	{code: "201", digits: 10, layout: "0601021504", iso: "2006-01-02T15:04", unit: time.Minute},
}

// A span is so many periods from a first.
type span struct {
	*frequency
	first, count int
}

// parseSpan reads a period or a range of them.
func parseSpan(text, code []byte) (s span, ok bool) {
	for _, f := range frequencies {
		switch {
		case string(code) == f.code && len(text) == f.digits:
			first, ok := f.ordinal(text)
			return span{f, first, 1}, ok
		case string(code) == f.rangeCode && len(code) > 0 && len(text) == 2*f.digits:
			first, firstOK := f.ordinal(text[:f.digits])
			last, lastOK := f.ordinal(text[f.digits:])
			return span{f, first, last - first + 1}, firstOK && lastOK && last >= first
		}
	}
	return s, false
}

// zero is a Monday before every period, from which weeks, days and minutes count.
var zero = time.Date(0, time.January, 3, 0, 0, 0, 0, time.UTC).AddDate(0, 0, -7).Unix()

func (f *frequency) seconds() int64 { return int64(f.unit / time.Second) }

func (f *frequency) ordinal(text []byte) (int, bool) {
	if f.layout != "" {
		t, err := time.Parse(f.layout, string(text))
		return int((t.Unix() - zero) / f.seconds()), err == nil
	}
	year, part := 0, 0
	for i, c := range text {
		if c-'0' > 9 {
			return 0, false
		} else if i < 4 {
			year = 10*year + int(c-'0')
		} else {
			part = 10*part + int(c-'0')
		}
	}
	if f.unit == week { // the first is the one with 4 January
		t := time.Date(year, time.January, 4+7*(part-1), 0, 0, 0, 0, time.UTC)
		isoYear, _ := t.ISOWeek()
		return int((t.Unix() - zero) / f.seconds()), isoYear == year
	} else if f.perYear == 1 {
		return year, true
	}
	return year*f.perYear + part - 1, 1 <= part && part <= f.perYear
}

// appendPeriod appends a period as SDMX writes it.
func (f *frequency) appendPeriod(text []byte, ordinal int) []byte {
	if f.perYear > 0 {
		if text = appendPadded(text, ordinal/f.perYear, 4); f.perYear == 1 {
			return text
		}
		return appendPadded(append(text, f.infix...), ordinal%f.perYear+1, f.digits-4)
	}
	t := time.Unix(zero+int64(ordinal)*f.seconds(), 0).UTC()
	if f.unit == week {
		year, number := t.ISOWeek()
		return appendPadded(append(appendPadded(text, year, 4), f.infix...), number, 2)
	}
	return t.AppendFormat(text, f.iso)
}

func appendPadded(text []byte, n, digits int) []byte {
	for limit := 10; digits > 1; limit, digits = 10*limit, digits-1 {
		if n < limit {
			text = append(text, '0')
		}
	}
	return strconv.AppendInt(text, int64(n), 10)
}

// digitsOf returns a period that SDMX writes so as GESMES writes it.
func digitsOf(period string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, period)
}

// spanOf returns the span of one period that is written as in SDMX.
func spanOf(period string) (span, error) {
	digits := []byte(digitsOf(period))
	for _, f := range frequencies {
		if s, ok := parseSpan(digits, []byte(f.code)); ok && string(f.appendPeriod(nil, s.first)) == period {
			return s, nil
		}
	}
	return span{}, fmt.Errorf("%q is not a period that GESMES can write", period)
}

// text returns the span and its format code as components.
func (s span) text() string {
	first := digitsOf(string(s.appendPeriod(nil, s.first)))
	if s.count == 1 {
		return first + ":" + s.code
	}
	return first + digitsOf(string(s.appendPeriod(nil, s.first+s.count-1))) + ":" + s.rangeCode
}
