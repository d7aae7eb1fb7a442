package edit

import (
	"context"
	"math"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A Plot is a group or series as an outlier test saw it.
type Plot struct {
	// Measure says what the values are, and Keys which group this is.
	Measure, Keys string
	Points        []Point
}

// A Point is one record in a Plot.
type Point struct {
	// Row and Keys are as in a Finding.
	Row  int64
	Keys string
	// Time is its period in a series, and empty in a group.
	Time    string
	Outlier bool
	// Lower, Upper and Forecast are NaN where the test has none.
	Value, Lower, Upper, Forecast float64
}

// Plots returns the groups or series of some findings of a rule, as its first outlier test saw
// them; none if it has no such test, or the findings have neither Row nor Keys. Besides
// their records, a plot has at most so many: the first of a group, or the last of a series.
func (r *Result) Plots(ctx context.Context, rule Rule, findings []Finding, most int) (plots []Plot, err error) {
	i := slices.IndexFunc(r.plan.Rules, func(own *program.Rule) bool {
		return own.Plot != nil && own.Step == rule.Step && own.Name == rule.Name
	})
	var rows []int64
	var keys []string
	for _, f := range findings {
		if f.Row > 0 {
			rows = append(rows, f.Row)
		} else if f.Keys != "" {
			keys = append(keys, f.Keys)
		}
	}
	if i < 0 || rows == nil && keys == nil {
		return nil, nil
	}
	plot := r.plan.Rules[i].Plot
	var current []format.Value
	err = r.each(ctx, plot.Points(rows, keys, most), func(row []format.Value) {
		if group := row[9:]; plots == nil || !slices.EqualFunc(group, current, sameText) {
			plots, current = append(plots, Plot{Measure: plot.Measure, Keys: format.Text(row[0])}), group
		}
		last := &plots[len(plots)-1]
		last.Points = append(last.Points, Point{
			Row: whole(row[1]), Keys: format.Text(row[2]), Time: format.Text(row[3]), Outlier: row[4] == true,
			Value: figure(row[5]), Lower: figure(row[6]), Upper: figure(row[7]), Forecast: figure(row[8]),
		})
	})
	return plots, err
}

func sameText(a, b format.Value) bool { return format.Text(a) == format.Text(b) }

func figure(value format.Value) float64 {
	if n, ok := value.(decimal.Decimal); ok {
		return n.InexactFloat64()
	}
	return math.NaN()
}
