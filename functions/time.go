package functions

import (
	"slices"

	"github.com/editgo/edit-go/format"
)

// A period is held as the text that format.ParsePeriod gives, so periods are
// equal if their texts are. Its frequency is one of A, S, Q, M, W and D.

// The types of time.
var (
	DateType   = format.Type{Kind: format.Date}
	PeriodType = format.Type{Kind: format.Period}
)

// Frequencies lists the frequencies of periods, from the longest.
var Frequencies = []string{"A", "S", "Q", "M", "W", "D"}

var (
	opFrequency = &Op{SQL: "CASE length({0}) WHEN 4 THEN 'A' WHEN 10 THEN 'D' " +
		"ELSE translate(substring({0}, 6, 1), '01', 'MM') END"}
	opMonths = &Op{SQL: "CASE {0} WHEN 'A' THEN 12 WHEN 'S' THEN 6 WHEN 'Q' THEN 3 WHEN 'M' THEN 1 ELSE 0 END"}
	opDays   = &Op{SQL: "CASE {0} WHEN 'W' THEN 7 WHEN 'D' THEN 1 ELSE 0 END"}

	opPeriodYear = &Op{SQL: "CAST(left({0}, 4) AS INTEGER)"}
	// {1} is the frequency and {2} the year. The first week is the one with 4 January.
	opFirstDay = &Op{SQL: "CASE {1} WHEN 'A' THEN make_date({2}, 1, 1) " +
		"WHEN 'S' THEN make_date({2}, 6 * CAST(right({0}, 1) AS INTEGER) - 5, 1) " +
		"WHEN 'Q' THEN make_date({2}, 3 * CAST(right({0}, 1) AS INTEGER) - 2, 1) " +
		"WHEN 'M' THEN make_date({2}, CAST(right({0}, 2) AS INTEGER), 1) " +
		"WHEN 'W' THEN CAST(date_trunc('week', make_date({2}, 1, 4)) AS DATE) + 7 * (CAST(right({0}, 2) AS INTEGER) - 1) " +
		"ELSE make_date({2}, CAST(substring({0}, 6, 2) AS INTEGER), CAST(right({0}, 2) AS INTEGER)) END"}
	opPeriodOf = &Op{Name: "period of", SQL: "CASE {1} WHEN 'A' THEN strftime({0}, '%Y') " +
		"WHEN 'S' THEN strftime({0}, '%Y-S') || ((month({0}) + 5) // 6) WHEN 'Q' THEN strftime({0}, '%Y-Q') || quarter({0}) " +
		"WHEN 'M' THEN strftime({0}, '%Y-%m') WHEN 'W' THEN strftime({0}, '%G-W%V') WHEN 'D' THEN strftime({0}, '%Y-%m-%d') END"}

	opMove      = &Op{Name: "move date", SQL: "CAST({0} + to_months(CAST({1} AS INTEGER)) AS DATE) + CAST({2} AS INTEGER)", Precedence: Additive}
	opMoveDays  = &Op{Name: opMove.Name, SQL: "{0} + CAST({2} AS INTEGER)", Precedence: Additive}
	opInRange   = &Op{SQL: "CASE WHEN {0} BETWEEN DATE '0001-01-01' AND DATE '9999-12-31' THEN {0} END"}
	opDayNumber = &Op{Name: "day number", SQL: "{0} - DATE '0001-01-01'", Precedence: Additive} // a Monday
	opToday     = &Op{SQL: "CAST(current_date AS DATE)"}
	opYear      = &Op{SQL: "year({0})"}
	opMonth     = &Op{SQL: "month({0})"}
	opDay       = &Op{SQL: "day({0})"}
	opQuotient  = &Op{SQL: "divide({0}, {1})"}
	opSortable  = &Op{SQL: "CAST({0} AS VARCHAR) || {1}", Precedence: Additive}
)

func wholeBelow(bound float64) format.Type { return format.Exact(format.Integer, bound, 0) }

// IsTime reports whether a kind is Date or Period.
func IsTime(kind format.Kind) bool { return kind == format.Date || kind == format.Period }

// Today returns the current date.
func Today() Expr { return opToday.Of(DateType) }

// Frequency returns the letter of a period's frequency.
func Frequency(period Expr) Expr { return opFrequency.Of(StringType, period) }

// FirstDay returns the day on which a period or date starts.
func FirstDay(x Expr) Expr {
	if x.Type().Kind != format.Period {
		return Cast(x, DateType)
	}
	return opFirstDay.Of(DateType, x, Frequency(x), Year(x))
}

// LastDay returns the day on which a period or date ends.
func LastDay(x Expr) Expr {
	if x.Type().Kind != format.Period {
		return Cast(x, DateType)
	}
	months, days := PeriodLength(x)
	return opMove.Of(DateType, FirstDay(x), months, Sub(days, Int(1)))
}

// PeriodLength returns how long a period is: either its months or its days, and 0 for the other.
func PeriodLength(period Expr) (months, days Expr) {
	frequency := Frequency(period)
	return opMonths.Of(wholeBelow(13), frequency), opDays.Of(wholeBelow(8), frequency)
}

// PeriodOf returns the period of a frequency that a date is in; null for any other letter.
func PeriodOf(date, frequency Expr) Expr { return opPeriodOf.Of(PeriodType, date, frequency) }

// MoveDate returns a date so many months and then days later. It keeps to the
// end of a shorter month, and is null outside the years 1 to 9999.
func MoveDate(date, months, days Expr) Expr {
	const farMonths, farDays = 200_000, 5_000_000 // past any year, and within what engines compute
	move := opMove
	if n, ok := intConstant(months); ok && n == 0 {
		move = opMoveDays
	}
	return opInRange.Of(DateType, move.Of(DateType, date, Clamp(months, -farMonths, farMonths), Clamp(days, -farDays, farDays)))
}

// Shift returns a number, date or period n units, days or periods later.
func Shift(x, n Expr) Expr {
	switch x.Type().Kind {
	case format.Date:
		return MoveDate(x, Int(0), Whole(n))
	case format.Period:
		months, days := PeriodLength(x)
		n = Whole(n)
		return PeriodOf(MoveDate(FirstDay(x), Mul(months, n), Mul(days, n)), Frequency(x))
	}
	return Add(x, n)
}

// Ordinal returns a whole number that is one more for the next day, or for the next period of the same frequency.
func Ordinal(x Expr) Expr {
	t, first := wholeBelow(4e6), FirstDay(x)
	if x.Type().Kind != format.Period {
		return opDayNumber.Of(t, first)
	}
	months, days := PeriodLength(x)
	return If(Eq(months, Int(0)), opQuotient.Of(t, opDayNumber.Of(t, first), days),
		opQuotient.Of(t, Add(Mul(Year(x), Int(12)), Sub(Month(first), Int(1))), months))
}

// Elapsed returns how many days or periods a is after b; null for periods of different frequencies.
func Elapsed(a, b Expr) Expr {
	difference := Sub(Ordinal(a), Ordinal(b))
	if a.Type().Kind == format.Period && b.Type().Kind == format.Period {
		return If(Eq(Frequency(a), Frequency(b)), difference, Null)
	}
	return difference
}

// Year returns the year of a date, or the one in the name of a period.
func Year(x Expr) Expr {
	if x.Type().Kind == format.Period {
		return opPeriodYear.Of(wholeBelow(1e4), x)
	}
	return opYear.Of(wholeBelow(1e4), FirstDay(x))
}

// Month returns the month, from 1, in which a date or period starts.
func Month(x Expr) Expr { return opMonth.Of(wholeBelow(13), FirstDay(x)) }

// DayOfMonth returns the day of the month on which a date or period starts.
func DayOfMonth(x Expr) Expr { return opDay.Of(wholeBelow(32), FirstDay(x)) }

// Sortable returns a value that SQL puts in the order of x. Periods of
// different frequencies are in the order in which they start.
// Those of two expressions cannot be compared with one another.
func Sortable(x Expr) Expr {
	if HasOneFrequency(x) {
		return x
	}
	return byStart(x)
}

// HasOneFrequency reports whether x is held as codes that differ only in their digits. Such periods sort as texts.
func HasOneFrequency(x Expr) bool {
	t := x.Type()
	if t.Kind != format.Period || t.Codes == nil {
		return false
	}
	isDigit := func(b byte) bool { return '0' <= b && b <= '9' }
	alike := func(a, b byte) bool { return a == b || isDigit(a) && isDigit(b) }
	first := []byte(t.Codes.Values[0])
	return !slices.ContainsFunc(t.Codes.Values, func(code string) bool { return !slices.EqualFunc(first, []byte(code), alike) })
}

// byStart is Sortable for values that are to be compared with others.
func byStart(x Expr) Expr {
	if x.Type().Kind != format.Period {
		return x
	}
	return opSortable.Of(StringType, FirstDay(x), x)
}

// fromStart returns the value of type t that byStart made x of.
func fromStart(x Expr, t format.Type) Expr {
	if t.Kind != format.Period {
		return x
	}
	return opSame.Of(PeriodType, From(x, Int(len("2024-01-01")+1)))
}

// Convert reads x as a date or period if it is a string constant and the kind is
// one of those. Anything else stays as it is.
func Convert(x Expr, kind format.Kind) (Expr, error) {
	text, ok := ValueOf[string](x)
	if !ok || x.Type().Kind != format.String || !IsTime(kind) {
		return x, nil
	}
	value, err := format.Parse(kind, text)
	return Constant(kind, value), err
}

// TimeKind returns the kind of the first date or period among xs, or Null.
func TimeKind(xs ...Expr) format.Kind {
	if i := slices.IndexFunc(xs, func(x Expr) bool { return IsTime(x.Type().Kind) }); i >= 0 {
		return xs[i].Type().Kind
	}
	return format.Null
}
