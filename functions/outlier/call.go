package outlier

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A series crosses from SQL to Go as one text, and so does what the test made of it.

var (
	opSeries    = &fn.Op{SQL: "string_agg(CAST({0} AS VARCHAR) || ' ' || coalesce(CAST({1} AS VARCHAR), 'NaN'), ';')"}
	opFrequency = &fn.Op{SQL: "CASE {0} WHEN 'M' THEN 12 WHEN 'Q' THEN 4 WHEN 'S' THEN 2 ELSE 1 END"}
	opReason    = &fn.Op{SQL: "nullif(split_part({0}, ';', 1), '')"}
	opFigure    = &fn.Op{SQL: "TRY_CAST(split_part({0}, ';', CAST({1} AS BIGINT)) AS DOUBLE)"}
	// opShifted moves a forecast {0} by {1}, which is in logarithms if {2} is 1.
	opShifted = &fn.Op{SQL: "CASE {2} WHEN 1 THEN exp(least(ln(greatest({0}, 1e-300)) + {1}, 690)) ELSE {0} + {1} END"}
)

// SeriesOf is the aggregate that gathers a series. Its periods are numbered by whole numbers.
func SeriesOf(ordinal, value fn.Expr) fn.Expr {
	return opSeries.Of(fn.StringType, ordinal, fn.Float(value))
}

// PeriodsInYear returns the length of the season for the letter of a frequency. Weeks and days have none.
func PeriodsInYear(frequency fn.Expr) fn.Expr { return opFrequency.Of(fn.PositionType, frequency) }

// A Report is what the test made of a series: why it was not tested, if so, and
// then some figures for each tested period, from the last.
type Report struct{ fn.Expr }

// The figures of a period, in their order.
const (
	scoreAt = iota
	forecastAt
	standardErrorAt
	loggedAt
	figuresOfPeriod
)

// Reason is why the series was not tested, or null.
func (r Report) Reason() fn.Expr { return opReason.Of(fn.StringType, r.Expr) }

// Score is the score of the period that is age before the last, or null.
func (r Report) Score(age fn.Expr) fn.Expr { return r.figure(age, scoreAt) }

// Forecast is the forecast of the period that is age before the last, or null.
func (r Report) Forecast(age fn.Expr) fn.Expr { return r.figure(age, forecastAt) }

// ValueAt is the value that would have some score in the period that is age before the last, or null.
func (r Report) ValueAt(age fn.Expr, score float64) fn.Expr {
	shift := fn.Mul(r.figure(age, standardErrorAt), Number(score))
	return opShifted.Of(fn.GoFloat, r.Forecast(age), shift, r.figure(age, loggedAt))
}

func (r Report) figure(age fn.Expr, at int) fn.Expr {
	const first = 2 // parts count from 1, and the reason leads
	return opFigure.Of(fn.GoFloat, r.Expr, fn.Add(fn.Mul(age, fn.Int(figuresOfPeriod)), fn.Int(first+at)))
}

// Call returns the Report on a series that SeriesOf gathered. The name of the
// series leads the error for two values in one period.
func (o Terror) Call(series, periodsInYear, name fn.Expr) fn.Expr {
	f := &fn.GoFunc{Name: fmt.Sprint("terror ", o), Slow: true, Explains: true, Call: func(args []any) (any, error) {
		text, _ := args[1].(string)
		observations, err := parseSeries(text)
		if err != nil {
			return nil, fmt.Errorf("%s %w", args[0], err)
		}
		return o.report(observations, int(args[2].(int64))), nil
	}}
	return f.Op().Of(fn.StringType, name, series, fn.Cast(periodsInYear, fn.GoInteger))
}

type observation struct {
	ordinal int64
	value   float64
}

// parseSeries returns observations in the order of their periods.
func parseSeries(text string) (series []observation, _ error) {
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		ordinalText, valueText, _ := strings.Cut(pair, " ")
		ordinal, err := strconv.ParseInt(ordinalText, 10, 61) // so that differences fit
		if err != nil {
			return nil, fmt.Errorf("has %s for the number of a period", ordinalText)
		}
		value, err := strconv.ParseFloat(valueText, 64)
		if err != nil {
			return nil, fmt.Errorf("has %q, which is not %s", valueText, format.Number.Noun())
		}
		series = append(series, observation{ordinal, value})
	}
	slices.SortFunc(series, func(a, b observation) int { return cmp.Compare(a.ordinal, b.ordinal) })
	for i := 1; i < len(series); i++ {
		if series[i].ordinal == series[i-1].ordinal {
			return nil, errors.New("has two records for one period; BY must tell the series apart")
		}
	}
	return series, nil
}

func (o Terror) report(observations []observation, period int) string {
	series, err := spread(observations, period)
	if err != nil {
		return err.Error()
	}
	result, err := o.Test(series, period)
	if err != nil {
		return err.Error()
	}
	var text []byte
	for _, p := range slices.Backward(result.Points) {
		figures := [figuresOfPeriod]float64{scoreAt: p.Score, forecastAt: p.Forecast, standardErrorAt: p.StandardError}
		if result.Log {
			figures[loggedAt] = 1
		}
		for _, figure := range figures {
			if text = append(text, ';'); !math.IsNaN(figure) {
				text = strconv.AppendFloat(text, min(max(figure, -1e300), 1e300), 'g', -1, 64)
			}
		}
	}
	return string(text)
}

// spread returns a value for each period from the first that has one, with NaN in the gaps.
func spread(observations []observation, period int) ([]float64, error) {
	present := slices.DeleteFunc(slices.Clone(observations), func(o observation) bool { return math.IsNaN(o.value) })
	if len(present) == 0 {
		return nil, admitCounts(0, 0, period)
	}
	first := present[0].ordinal
	length := int(observations[len(observations)-1].ordinal-first) + 1
	if err := admitCounts(length, len(present), period); err != nil {
		return nil, err
	}
	series := slices.Repeat([]float64{math.NaN()}, length)
	for _, o := range present {
		series[o.ordinal-first] = o.value
	}
	return series, nil
}
