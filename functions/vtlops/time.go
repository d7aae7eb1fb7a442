package vtlops

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// The types of time that only VTL has. Both are held as the text that format gives them.
var (
	IntervalType = format.Type{Kind: format.Interval}
	DurationType = format.Type{Kind: format.Duration}
)

var (
	opSame      = &fn.Op{SQL: "{0}"}
	opInterval  = &fn.Op{SQL: "(CAST({0} AS VARCHAR) || '/' || CAST({1} AS VARCHAR))"}
	opStart     = &fn.Op{SQL: "CAST(left({0}, 10) AS DATE)"}
	opEnd       = &fn.Op{SQL: "CAST(right({0}, 10) AS DATE)"}
	opDayOfYear = &fn.Op{SQL: "dayofyear({0})"}
	opMonthEnd  = &fn.Op{SQL: "last_day({0})"}
	opQuotient  = &fn.Op{SQL: "CAST(floor(CAST({0} AS DOUBLE) / {1}) AS {type})"}
	opCountOf   = &fn.Op{SQL: `CAST('0' || regexp_extract({0}, '(\d+)' || {1}, 1) AS BIGINT)`}
)

// FirstDay returns the day on which a date, period or interval starts.
func FirstDay(x fn.Expr) fn.Expr {
	if x.Type().Kind == format.Interval {
		return opStart.Of(fn.DateType, x)
	}
	return fn.FirstDay(x)
}

// LastDay returns the day on which a date, period or interval ends.
func LastDay(x fn.Expr) fn.Expr {
	if x.Type().Kind == format.Interval {
		return opEnd.Of(fn.DateType, x)
	}
	return fn.LastDay(x)
}

// Interval returns the interval from one date to another.
func Interval(first, last fn.Expr) fn.Expr { return opInterval.Of(IntervalType, first, last) }

// AsInterval returns the days of a date or period.
func AsInterval(x fn.Expr) fn.Expr {
	if text, ok := fn.ValueOf[string](x); ok {
		interval, _ := format.Interval.Spelling(text)
		return fn.Constant(format.Interval, interval)
	}
	return Interval(FirstDay(x), LastDay(x))
}

// AsPeriod returns the period that has the same days as a date or interval, or null.
func AsPeriod(x fn.Expr) fn.Expr {
	if x.Type().Kind == format.Date {
		return fn.PeriodOf(x, fn.Str("D"))
	}
	first, last := FirstDay(x), LastDay(x)
	days := fn.Add(fn.Elapsed(last, first), fn.Int(1))
	var longest []fn.When
	for i, least := range []int{365, 181, 90, 28, 7} {
		longest = append(longest, fn.When{Test: fn.Compare(days, fn.GreaterOrEqual, fn.Int(least)), Then: fn.Str(fn.Frequencies[i])})
	}
	period := fn.PeriodOf(first, fn.Case(fn.Str("D"), longest...))
	return fn.If(fn.Eq(AsInterval(period), x), period, fn.Null)
}

// Year returns the year of a date, the one in the name of a period, or the one in which an interval starts.
func Year(x fn.Expr) fn.Expr {
	if x.Type().Kind == format.Interval {
		x = FirstDay(x)
	}
	return fn.Year(x)
}

// Month returns the month in which a time starts.
func Month(x fn.Expr) fn.Expr { return fn.Month(FirstDay(x)) }

// DayOfMonth returns the day of the month on which a time ends.
func DayOfMonth(x fn.Expr) fn.Expr { return fn.DayOfMonth(LastDay(x)) }

// DayOfYear returns the day of the year on which a time ends.
func DayOfYear(x fn.Expr) fn.Expr { return opDayOfYear.Of(wholeBelow(367), LastDay(x)) }

// MonthEnd returns the last day of a date's month.
func MonthEnd(date fn.Expr) fn.Expr { return opMonthEnd.Of(fn.DateType, date) }

// MonthNumber returns a number that is one more for the month after a date's.
func MonthNumber(date fn.Expr) fn.Expr {
	return fn.Add(fn.Mul(fn.Year(date), fn.Int(12)), fn.Month(date))
}

// Quotient returns a / b rounded down, for whole numbers that a float holds.
func Quotient(a, b fn.Expr) fn.Expr { return opQuotient.Of(wholeBelow(a.Type().Bound()+1), a, b) }

// Indicator returns the frequency of a period, as a duration.
func Indicator(period fn.Expr) fn.Expr { return opSame.Of(DurationType, fn.Frequency(period)) }

// byLetter returns the value that is given for a duration that is the letter of a frequency, or otherwise.
func byLetter(duration, otherwise fn.Expr, value func(letter string) fn.Expr) fn.Expr {
	if text, ok := fn.ValueOf[string](duration); ok && slices.Contains(fn.Frequencies, text) {
		return value(text)
	}
	var branches []fn.When
	for _, letter := range fn.Frequencies {
		branches = append(branches, fn.When{Test: fn.Eq(fn.Text(duration), fn.Str(letter)), Then: value(letter)})
	}
	return fn.Case(otherwise, branches...)
}

// FrequencyRank is 0 for the letter of a year and more for shorter frequencies; null for any other text.
func FrequencyRank(letter fn.Expr) fn.Expr {
	return byLetter(letter, fn.Null, func(letter string) fn.Expr { return fn.Int(slices.Index(fn.Frequencies, letter)) })
}

// ISO returns the string that spells a duration as ISO 8601 does.
func ISO(duration fn.Expr) fn.Expr {
	return byLetter(duration, fn.Text(duration), func(letter string) fn.Expr { return fn.Str(format.ISODuration(letter)) })
}

// total adds up the parts of a duration, given what one of each is worth.
func total(duration fn.Expr, worth map[string]int) fn.Expr {
	iso, sum := ISO(duration), fn.Int(0)
	for _, unit := range strings.Split("YMWD", "") {
		if worth[unit] != 0 {
			sum = fn.Add(sum, fn.Mul(opCountOf.Of(wholeBelow(1e10), iso, fn.Str(unit)), fn.Int(worth[unit])))
		}
	}
	return sum
}

// Days returns the days of a duration, in which a year has 365 and a month 30.
func Days(duration fn.Expr) fn.Expr {
	return total(duration, map[string]int{"Y": 365, "M": 30, "W": 7, "D": 1})
}

// CalendarLength returns the months of a duration, and its days besides.
func CalendarLength(duration fn.Expr) (months, days fn.Expr) {
	if text, ok := fn.ValueOf[string](duration); ok {
		m, d, _ := format.ParseDuration(text)
		return fn.Int(m), fn.Int(d)
	}
	return total(duration, map[string]int{"Y": 12, "M": 1}), total(duration, map[string]int{"W": 7, "D": 1})
}

// YearsAndDays returns a number of days as a duration, in which a year has 365.
func YearsAndDays(days fn.Expr) fn.Expr { return split(days, 365, "Y") }

// MonthsAndDays returns a number of days as a duration, in which a month has 30.
func MonthsAndDays(days fn.Expr) fn.Expr { return split(days, 30, "M") }

func split(days fn.Expr, size int, unit string) fn.Expr {
	text := fn.Concat(fn.Str("P"), Quotient(days, fn.Int(size)), fn.Str(unit), fn.Mod(days, fn.Int(size)), fn.Str("D"))
	return opSame.Of(DurationType, fn.Strict(text, days))
}
