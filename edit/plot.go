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
	Row int64
	// Time is its period in a series, and empty in a group.
	Time    string
	Outlier bool
	// Lower, Upper and Forecast are NaN where the test has none.
	Value, Lower, Upper, Forecast float64
}

// Plots returns the groups or series of some ROWs, as the first outlier test in a
// rule saw them; none if it has no such test. Besides those records, a plot has
// at most so many: the first of a group, or the last of a series.
func (r *Result) Plots(ctx context.Context, rule Rule, rows []int64, most int) (plots []Plot, err error) {
	i := slices.IndexFunc(r.plan.Rules, func(own *program.Rule) bool {
		return own.Plot != nil && own.Step == rule.Step && own.Name == rule.Name
	})
	if i < 0 || len(rows) == 0 {
		return nil, nil
	}
	plot, current := r.plan.Rules[i].Plot, int64(0)
	err = r.each(ctx, plot.Points(rows, most), func(row []format.Value) {
		if first := whole(row[0]); first != current {
			plots, current = append(plots, Plot{Measure: plot.Measure, Keys: format.Text(row[1])}), first
		}
		last := &plots[len(plots)-1]
		last.Points = append(last.Points, Point{
			Row: whole(row[2]), Time: format.Text(row[3]), Outlier: row[4] == true,
			Value: figure(row[5]), Lower: figure(row[6]), Upper: figure(row[7]), Forecast: figure(row[8]),
		})
	})
	return plots, err
}

func figure(value format.Value) float64 {
	if n, ok := value.(decimal.Decimal); ok {
		return n.InexactFloat64()
	}
	return math.NaN()
}
