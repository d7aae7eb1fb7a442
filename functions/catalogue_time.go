package functions

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
)

var dateOrPeriod = Param{Name: "date", Kind: format.Date, OrPeriod: true}

var timeFunctions = []*Function{
	{
		Name: "today", Doc: "The date of the run, by the engine's clock.",
		Build:    func([]Expr) Expr { return Today() },
		Examples: []Example{{"today() > '2024-12-31'", "true"}},
	},
	{
		Name: "year", Params: []Param{dateOrPeriod}, Doc: "The year of a date or period.",
		Build:    unary(Year),
		Examples: []Example{{"year('2024-02-29')", "2024"}, {"year('2020-W01')", "2020"}},
	},
	{
		Name: "month", Params: []Param{dateOrPeriod}, Doc: "The month of a date, or the one in which a period starts.",
		Build:    unary(Month),
		Examples: []Example{{"month('2024-02-29')", "2"}, {"month('2024-Q3')", "7"}},
	},
	{
		Name: "day", Params: []Param{dateOrPeriod}, Doc: "The day of the month of a date, or that on which a period starts.",
		Build:    unary(DayOfMonth),
		Examples: []Example{{"day('2024-02-29')", "29"}},
	},
	{
		Name: "period", Params: []Param{dateOrPeriod, {Name: "frequency", Kind: format.String}},
		Doc: "The period that a date, or the start of a period, is in. The frequency is A, S, Q, M, W or D.",
		Check: func(args []Expr) *ArgError {
			if letter, ok := ValueOf[string](args[1]); ok && !slices.Contains(Frequencies, strings.ToUpper(letter)) {
				return &ArgError{1, "a frequency is one of " + strings.Join(Frequencies, ", ")}
			}
			return nil
		},
		Build: binary(func(x, frequency Expr) Expr { return PeriodOf(FirstDay(x), opLetter.Of(StringType, frequency)) }),
		Examples: []Example{
			{"period('2024-05-17', 'Q')", "2024-Q2"}, {"period('2021-01-03', 'W')", "2020-W53"}, {"period('2024-Q4', 'S') + 1", "2025-S1"},
		},
	},
}

var opLetter = &Op{SQL: "translate({0}, 'asqmwd', 'ASQMWD')"}
