package mask

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/editgo/edit-go/format"
)

// A calendar is the mask of a date, period or duration, or of the one or two sides of an interval.
type calendar struct {
	kind  format.Kind
	sides []side
}

// A side spells a stretch of days, or a duration.
type side struct {
	parts      []part
	isDuration bool
}

func (s side) has(units string) bool {
	return slices.ContainsFunc(s.parts, func(p part) bool { return p.unit != 0 && strings.IndexByte(units, p.unit) >= 0 })
}

func newCalendar(kind format.Kind, text string) (*calendar, error) {
	c := &calendar{kind: kind}
	all := splitParts(text, kind == format.Interval)
	for _, parts := range all {
		s := side{parts: parts, isDuration: kind == format.Duration}
		// In an interval, a duration starts with the letter P itself.
		if len(all) == 2 && len(parts) > 0 && (parts[0].unit == 'P' || parts[0].text == "P") {
			s.parts[0], s.isDuration = part{text: "P"}, true
		}
		switch {
		case s.isDuration && (!s.has("YSQMWDP") || s.has("NnaC")):
			return nil, errors.New(`the mask of a duration is made as in "P" or "\PY\YDDD\D"`)
		case !s.isDuration && !s.has("Y"):
			return nil, errors.New(`the mask of a time needs a year, as in "YYYY-MM-DD"`)
		}
		c.sides = append(c.sides, s)
	}
	return c, nil
}

func (s side) scan(text string) (fields, bool) {
	f := fields{}
	for i, p := range s.parts {
		var ok bool
		ends := i+1 == len(s.parts) || s.parts[i+1].unit == 0 || s.parts[i+1].unit == 'P'
		if text, ok = p.scan(text, f, s.isDuration && ends); !ok {
			return nil, false
		}
	}
	return f, text == ""
}

func (s side) print(f fields) string {
	var b strings.Builder
	for _, p := range s.parts {
		b.WriteString(p.print(f, s.isDuration))
	}
	return b.String()
}

// read returns the duration or the period that text spells. The time of day is checked and left out.
func (s side) read(text string) (string, bool) {
	f, ok := s.scan(text)
	switch {
	case !ok:
		return "", false
	case s.isDuration:
		return s.duration(f)
	case f['h'] > 24 || f['m'] > 59 || f['s'] > 60:
		return "", false
	}
	const lastShortYear = 68 // as in POSIX
	year := f['Y']
	if century, ok := f['C']; ok && year < 100 {
		year += 100 * century
	} else if f['y'] == 1 && year <= lastShortYear {
		year += 2000
	} else if f['y'] == 1 {
		year += 1900
	}
	return s.period(year, f)
}

// period returns the period that the smallest unit in f names, which counts within the next larger.
func (s side) period(year int, f fields) (string, bool) {
	in := func(letter byte, n int) (string, bool) {
		return format.ParsePeriod(fmt.Sprintf("%04d%c%d", year, letter, n))
	}
	period, ok := in('A', 1)
	switch {
	case s.has("P"):
		if _, numbered := f['p']; !numbered && f['P'] == 'A' {
			return period, ok
		}
		return in(byte(f['P']), f['p'])
	case s.has("W"):
		period, ok = in('W', f['W'])
	case s.has("MN"):
		period, ok = in('M', cmp.Or(f['M'], f[monthName]))
	case s.has("Q"):
		period, ok = in('Q', f['Q'])
	case s.has("S"):
		period, ok = in('S', f['S'])
	}
	if !ok || !s.has("D") {
		return period, ok
	}
	first, last, _ := format.ParseInterval(period)
	day := first.AddDate(0, 0, f['D']-1)
	return day.Format(time.DateOnly), f['D'] > 0 && !day.After(last)
}

func (s side) duration(f fields) (string, bool) {
	if s.has("P") {
		letter, n := strings.ReplaceAll(string(rune(f['P'])), "H", "S"), cmp.Or(f['p'], 1)
		if n == 1 {
			return letter, true
		}
		f[strings.ReplaceAll(letter, "A", "Y")[0]] = n
	}
	text := "P"
	for _, unit := range "YMWD" {
		n := f[byte(unit)]
		if unit == 'M' {
			n += 3*f['Q'] + 6*f['S']
		}
		if n > 0 || s.has(string(unit)) {
			text += fmt.Sprintf("%d%c", n, unit)
		}
	}
	return text, text != "P"
}

func (c *calendar) read(text string) (string, bool) {
	texts := []string{text}
	if len(c.sides) == 2 {
		texts = strings.SplitN(text, "/", 2)
	}
	if len(texts) != len(c.sides) {
		return "", false
	}
	for i, s := range c.sides {
		var ok bool
		if texts[i], ok = s.read(texts[i]); !ok {
			return "", false
		}
	}
	if text = strings.Join(texts, "/"); c.kind != format.Date {
		return c.kind.Spelling(text)
	}
	first, _, ok := format.ParseInterval(text)
	return first.Format(time.DateOnly), ok
}

func (c *calendar) write(value string) (string, bool) {
	if c.kind == format.Duration {
		return c.sides[0].writeDuration(value)
	}
	first, last, ok := format.ParseInterval(value)
	var texts []string
	for i, s := range c.sides {
		f := s.fieldsOf([]time.Time{first, last}[i])
		switch {
		case s.isDuration:
			f = s.length(between(first, last))
		case s.has("Pp"):
			period, isPeriod := PeriodOf(first, last)
			f, ok = s.periodFields(period, first), ok && isPeriod
		}
		texts = append(texts, s.print(f))
	}
	return strings.Join(texts, "/"), ok
}

func (s side) fieldsOf(day time.Time) fields {
	month, weekday := int(day.Month()), (int(day.Weekday())+6)%7+1
	f := fields{
		'C': day.Year() / 100, 'Y': day.Year(), 'S': (month + 5) / 6, 'Q': (month + 2) / 3, 'M': month, 'D': day.YearDay(),
		monthName: month, dayName: weekday, meridiem: 1,
	}
	within := func(months int) int {
		return day.YearDay() - time.Date(day.Year(), time.Month((month-1)/months*months+1), 1, 0, 0, 0, 0, time.UTC).YearDay() + 1
	}
	switch {
	case s.has("W"):
		f['Y'], f['W'] = day.ISOWeek()
		f['D'] = weekday
	case s.has("MN"):
		f['D'] = day.Day()
	case s.has("Q"):
		f['D'] = within(3)
	case s.has("S"):
		f['D'] = within(6)
	}
	if s.has("a") {
		f['h'] = 12
	}
	return f
}

func (s side) periodFields(period string, first time.Time) fields {
	f := s.fieldsOf(first)
	switch {
	case len(period) <= len("2024"):
		f['P'] = 'A'
	case len(period) == len(time.DateOnly):
		f['P'], f['p'] = 'D', first.YearDay()
	case period[5] == 'W':
		f['P'] = 'W'
		f['Y'], f['p'] = first.ISOWeek()
	case period[5] == 'S' || period[5] == 'Q':
		f['P'], f['p'] = int(period[5]), f[period[5]]
	default:
		f['P'], f['p'] = 'M', f['M']
	}
	return f
}

// between returns the whole months from one day to the end of another, and the days besides.
func between(first, last time.Time) (months, days int) {
	end := last.AddDate(0, 0, 1)
	months = 12*(end.Year()-first.Year()) + int(end.Month()-first.Month())
	for first.AddDate(0, months, 0).After(end) {
		months--
	}
	return months, int(end.Sub(first.AddDate(0, months, 0)).Hours() / 24)
}

// length shares months and days among the units that s has. Months that it has no unit for count 30 days each.
func (s side) length(months, days int) fields {
	f := fields{}
	share := func(amount *int, unit byte, size int) {
		if s.has(string(unit)) {
			f[unit], *amount = *amount/size, *amount%size
		}
	}
	share(&months, 'Y', 12)
	share(&months, 'S', 6)
	share(&months, 'Q', 3)
	share(&months, 'M', 1)
	days += months/12*365 + months%12*30
	share(&days, 'W', 7)
	f['D'] = days
	return f
}

func (s side) writeDuration(value string) (string, bool) {
	months, days, _ := format.ParseDuration(value)
	if !s.has("P") {
		f := s.length(months, days)
		return s.print(f), f['D'] == 0 || s.has("D")
	}
	for _, letter := range "ASQMWD" {
		m, d, _ := format.ParseDuration(string(letter))
		if n := (months + days) / (m + d); n*m == months && n*d == days && (n == 1 || s.has("p")) {
			return s.print(fields{'P': int(letter), 'p': n}), true
		}
	}
	return "", false
}

// PeriodOf returns the period that has exactly the days from first to last.
func PeriodOf(first, last time.Time) (period string, ok bool) {
	year, month := first.Year(), int(first.Month())
	weekYear, week := first.ISOWeek()
	for _, candidate := range []string{
		fmt.Sprintf("%04d", year), fmt.Sprintf("%04dS%d", year, (month+5)/6), fmt.Sprintf("%04dQ%d", year, (month+2)/3),
		fmt.Sprintf("%04dM%d", year, month), fmt.Sprintf("%04dW%d", weekYear, week), first.Format(time.DateOnly),
	} {
		if from, to, ok := format.ParseInterval(candidate); ok && from.Equal(first) && to.Equal(last) {
			return format.ParsePeriod(candidate)
		}
	}
	return "", false
}
