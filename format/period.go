package format

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	yearFirst = regexp.MustCompile(`^(\d{4})(?:[- _]?([ASHBQTMWD])(\d{0,3})|-(\d{2}))?$`)
	yearLast  = regexp.MustCompile(`^([SHQTMW])(\d{1,2})[- /](\d{4})$`)
)

// weekOf reads a week as pandas writes it, by its Monday and its Sunday.
func weekOf(from, to string) (period string, ok bool) {
	monday, err := time.Parse(time.DateOnly, from)
	year, week := monday.ISOWeek()
	return fmt.Sprintf("%04d-W%02d", year, week), err == nil && year > 0 && monday.Weekday() == time.Monday && monday.AddDate(0, 0, 6).Format(time.DateOnly) == to
}

// ParsePeriod reads a period in any SDMX spelling, and returns the one spelling
// that it is held in: 2024, 2024-S1, 2024-Q1, 2024-03, 2024-W05 or 2024-03-15.
// T is a quarter, as in French, Italian and Spanish, but 2024-T1 is not read,
// since in SDMX it is four months. Weeks are those of ISO 8601.
func ParsePeriod(text string) (period string, ok bool) {
	text = strings.ToUpper(string(withoutMidnight([]byte(text))))
	if len(text) == len("2024.0") { // a year, from a column of floats
		text = strings.TrimSuffix(text, ".0")
	}
	if strings.Contains(text, "-T") {
		return "", false
	}
	var yearText, unit, number string
	if m := yearFirst.FindStringSubmatch(text); m != nil {
		if yearText, unit, number = m[1], m[2], m[3]; m[4] != "" {
			unit, number = "M", m[4]
		}
	} else if m := yearLast.FindStringSubmatch(text); m != nil {
		yearText, unit, number = m[3], m[1], m[2]
	} else if from, to, ok := strings.Cut(text, "/"); ok {
		return weekOf(from, to)
	} else {
		day, ok := ParseYearFirst([]byte(text))
		return day.String(), ok
	}

	year, _ := strconv.Atoi(yearText)
	n, _ := strconv.Atoi(number)
	within := func(most int) bool { return year > 0 && 1 <= n && n <= most }
	switch unit {
	case "", "A":
		return yearText, year > 0 && (number == "" || n == 1)
	case "S", "H", "B":
		return fmt.Sprintf("%s-S%d", yearText, n), within(2)
	case "Q", "T":
		return fmt.Sprintf("%s-Q%d", yearText, n), within(4)
	case "M":
		return fmt.Sprintf("%s-%02d", yearText, n), within(12)
	case "W":
		_, weeks := time.Date(year, time.December, 28, 0, 0, 0, 0, time.UTC).ISOWeek()
		return fmt.Sprintf("%s-W%02d", yearText, n), within(weeks)
	}
	day := time.Date(year, time.January, n, 0, 0, 0, 0, time.UTC)
	return day.Format(time.DateOnly), within(366) && day.Year() == year
}
