// Package outlier holds the outlier methods: the expressions of those that compare
// the records of a group, and TERROR, which tests the newest values of a time series
// against the forecasts of a seasonal ARIMA model of the values before them.
package outlier

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// A Transform says whether a series is modelled in logarithms.
type Transform uint8

// The transforms.
const (
	// Tested chooses by the likelihood of the airline model.
	Tested Transform = iota
	Log
	Level
)

// MaxHistory is the most periods, before the tested ones, that a model is fitted to.
const MaxHistory = 600

// Terror is the settings of the test.
type Terror struct {
	// Back is how many periods at the end of a series are tested.
	Back      int
	Transform Transform
	// LogBias favours logarithms in a near tie if it is below 1.
	LogBias float64
	// Airline fixes the model, which is otherwise identified for each series.
	Airline bool
	// Mean allows the differenced series a constant, and Outliers looks for those in its past.
	Mean, Outliers bool
}

// A Result is what the test made of one series.
type Result struct {
	Log   bool
	Model Model
	// Parameters are the AR, seasonal AR, MA and seasonal MA coefficients, each as in 1 + cB.
	Parameters []float64
	Outliers   []Outlier
	// Points has one for each tested period.
	Points []Point
}

// A Point is the forecast of one period.
type Point struct {
	Forecast float64
	// StandardError is in logarithms if the model is. Score is the forecast's
	// error in those units, and NaN for a missing value.
	StandardError, Score float64
}

// The reasons why a series of enough values is not tested.
var (
	errRepeats     = errors.New("over 80% of its values repeat the one before")
	errGaps        = errors.New("too many of its periods have no value")
	errNotPositive = errors.New("it has values with no logarithm")
	errNoFit       = errors.New("no model could be fitted")
)

// admitCounts says why a series of so many periods, and so many values, is not tested.
func admitCounts(length, values, period int) error {
	if fewest := max(8, 3*period); values < fewest {
		return fmt.Errorf("it has %d of the %d values that are needed", values, fewest)
	}
	if length-values > values*33/100 {
		return errGaps
	}
	return nil
}

func admit(series []float64, period int) error {
	values, repeats := slices.DeleteFunc(slices.Clone(series), math.IsNaN), 0
	if err := admitCounts(len(series), len(values), period); err != nil {
		return err
	}
	for t := 1; t < len(values); t++ {
		if values[t] == values[t-1] {
			repeats++
		}
	}
	if repeats > len(values)*80/100 {
		return errRepeats
	}
	return nil
}

// Test judges the end of a series with so many periods in a year, in which NaN
// is a missing value. The error says why the series was not tested.
func (o Terror) Test(series []float64, period int) (*Result, error) {
	if err := admit(series, period); err != nil {
		return nil, err
	}
	origin := max(len(series)-o.Back, 0)
	first := max(origin-MaxHistory, 0)
	for first < origin && math.IsNaN(series[first]) {
		first++
	}
	history := series[first:origin]
	s, err := o.scale(history, period)
	if err != nil {
		return nil, err
	}
	g := o.fit(s.all(history), period)
	if g == nil {
		return nil, errNoFit
	}
	forecasts, standardErrors, ok := g.forecast(o.Back)
	if !ok {
		return nil, errNoFit
	}

	factors := g.factors(g.partials)
	result := &Result{Log: s.log, Model: g.Model, Parameters: slices.Concat(factors[:]...)}
	for _, past := range g.outliers {
		result.Outliers = append(result.Outliers, Outlier{past.Shape, first + past.At})
	}
	for h, forecast := range forecasts {
		p := Point{s.back(forecast), standardErrors[h], (s.of(series[origin+h]) - forecast) / standardErrors[h]}
		if !s.log {
			p.StandardError *= s.unit
		}
		result.Points = append(result.Points, p)
	}
	return result, nil
}

func (o Terror) fit(y []float64, period int) *regression {
	g := estimate(airline(period, o.Mean), y, nil, nil, rough)
	if g == nil {
		return nil
	}
	if o.Outliers {
		g = g.withOutliers(criticalValue(len(y)))
	}
	if !o.Airline {
		g = automatic(g, o.Outliers)
	}
	return estimate(g.Model, y, g.outliers, g.partials, fine)
}

// A scale takes values to those that are modelled, which are of size 1 or so whatever their unit.
type scale struct {
	unit float64
	log  bool
}

func (s scale) of(v float64) float64 {
	if s.log {
		// Under a model of logarithms, zero and below are as far off as a value can be.
		return math.Log(max(v/s.unit, 1e-300))
	}
	return v / s.unit
}

func (s scale) back(v float64) float64 {
	if s.log {
		v = math.Exp(v)
	}
	return v * s.unit
}

func (s scale) all(values []float64) []float64 {
	y := make([]float64, len(values))
	for t, v := range values {
		y[t] = s.of(v)
	}
	return y
}

// scale chooses between logarithms and levels.
func (o Terror) scale(history []float64, period int) (scale, error) {
	values := slices.DeleteFunc(slices.Clone(history), math.IsNaN)
	if len(values) == 0 {
		return scale{}, errNoFit
	}
	least := slices.Min(values)
	unit := max(slices.Max(values), -least, math.SmallestNonzeroFloat64)
	levels, logs := scale{unit, false}, scale{unit, true}
	switch {
	case o.Transform == Log && least <= 0:
		return scale{}, errNotPositive
	case o.Transform == Log:
		return logs, nil
	case o.Transform == Level || least <= 0:
		return levels, nil
	}
	inLevels := estimate(airline(period, true), levels.all(history), nil, nil, rough)
	inLogs := estimate(airline(period, true), logs.all(history), nil, nil, rough)
	if inLevels == nil || inLogs == nil {
		return scale{}, errNoFit
	}
	if inLogs.objective()+2*stat.Mean(logs.all(values), nil)+math.Log(o.LogBias) < inLevels.objective() {
		return logs, nil
	}
	return levels, nil
}
