package script

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/outlier"
	"github.com/editgo/edit-go/program"
)

// forecasts are the figures of TERROR, which are null for a record that is not tested.
type forecasts struct {
	score, forecast fn.Expr
	// valueAt returns the value that would have some score.
	valueAt func(score float64) fn.Expr
	// keys part the records into series.
	keys []fn.Expr
}

var transforms = map[string]outlier.Transform{"AUTO": outlier.Tested, "LOG": outlier.Log, "NONE": outlier.Level}

func terror(c *outlierCall) fn.Expr {
	const mostTested, longestSeason = 120, 53
	limit, frequency := c.positive("limit", 4), c.count("frequency", 0, 1, longestSeason)
	settings := outlier.Terror{
		Back:      c.count("nback", 1, 1, mostTested),
		Transform: transforms[c.choice("transform", "AUTO", "LOG", "NONE")], LogBias: c.positive("fct", 0.95),
		Airline: c.choice("model", "AUTO", "AIRLINE") == "AIRLINE",
		Mean:    c.flag("mean", true), Outliers: c.flag("outliers", true),
	}
	if kind := c.order.Kind; kind != format.Period && kind != format.Integer {
		c.Errorf(c.call.across.order.Span, "%s needs a PERIOD or a NUMBER to put a series in order, and %s is %s", c.function, c.order.Name, kind.Noun())
		return fn.Null
	}
	f := judge(c, []any{settings, frequency}, func(j *judgement) forecasts { return c.forecasts(j, settings, frequency) })
	switch c.function {
	case "terrorScore":
		return f.score
	case "terrorForecast":
		return f.forecast
	}
	return c.plotted(program.Plot{
		Keys: f.keys, Time: c.order.Value, Value: c.args[0], Lower: f.valueAt(-limit), Upper: f.valueAt(limit), Forecast: f.forecast,
		Outlier: fn.IsTrue(fn.Compare(fn.Abs(f.score), fn.GreaterOrEqual, outlier.Number(limit))),
	})
}

func (c *outlierCall) forecasts(j *judgement, settings outlier.Terror, frequency int) forecasts {
	frame, keys, ordinal := c.scope.frame, c.keys, c.order.Value
	if c.order.Kind == format.Period {
		// Months and the quarters that they add up to are different series.
		keys = append(slices.Clip(keys), frame.Let("frequency", fn.Frequency(ordinal)))
		ordinal = frame.Let("ordinal", fn.Ordinal(ordinal))
	}
	g, series := groupBy(program.NewFilter(frame.Rel, fn.IsNotNull(ordinal)), keys)
	season := fn.Int(max(frequency, 1))
	if frequency == 0 && c.order.Kind == format.Period {
		season = outlier.PeriodsInYear(g.keys[len(c.keys)])
	}
	shown, last := c.keyText(g.keys[:len(c.keys)]), series.Reduce("last", fn.MaxOf(ordinal))
	name := fn.Concat(fn.Str(c.call.span().String()+": the series"), fn.Strict(fn.Concat(fn.Str(" "), shown), shown))
	values := series.Reduce("series", outlier.SeriesOf(ordinal, c.args[0]))
	g.Rel = program.NewFilter(g.Rel, fn.IsNotNull(last)) // with no BY there is a group even when there are no records
	report := outlier.Report{Expr: g.Let("report", c.Supported(c.call.span(), settings.Call(values, season, name)))}

	// The first records come apart, so that the stored reports never lack a column and have to be made again.
	starts, first := groupBy(frame.Rel, keys)
	j.groups, j.row = starts.onto(g.Rel, g.keys), first.Reduce("record", fn.MinOf(c.scope.dataset.Row))
	j.warning = program.Check{
		Message:   "the series is too small, or otherwise unfit, for terror to judge",
		Condition: fn.If(fn.IsNull(report.Reason()), fn.True, fn.Null),
		Keys:      shown, Values: fn.Listing(fn.Labelled{Label: "reason", Value: report.Reason()}),
	}
	frame.Rel = g.onto(frame.Rel, keys)
	age := fn.Sub(last, ordinal)
	tested := fn.Compare(age, fn.Less, fn.Int(settings.Back))
	return forecasts{
		frame.Let("score", fn.If(tested, report.Score(age), fn.Null)),
		frame.Let("forecast", fn.If(tested, report.Forecast(age), fn.Null)),
		func(score float64) fn.Expr { return fn.If(tested, report.ValueAt(age, score), fn.Null) },
		keys,
	}
}
