package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/number"

	"github.com/editgo/edit-go/edit"
)

// The area that a plot's points are in, within the viewBox of page.html.
const plotLeft, plotRight, plotTop, plotBottom = 64, 308, 10, 120

// A plotView is a plot in the units of its drawing.
type plotView struct {
	Measure, Keys string
	Dots          []dot
	Forecasts     []dot
	// Line joins the dots of a series, and From and To are its ends.
	Line, From, To string
	Ticks          []dot
	// Bands are the accepted ranges: that of a group, or one for each tested period.
	Bands []band
}

type dot struct {
	X, Y    float64
	Text    string
	Outlier bool
}

type band struct{ X, Y, Width, Height float64 }

// plotsOf returns the plots of a rule's first findings, if it has an outlier test.
func plotsOf(ctx context.Context, w *words, res *edit.Result, r *rule) ([]plotView, error) {
	if r.unjudged {
		return nil, nil
	}
	plots, err := res.Plots(ctx, r.Rule, r.first, plotPoints)
	var views []plotView
	for _, plot := range plots[:min(len(plots), plotsOfRule)] {
		views = append(views, draw(w, plot))
	}
	return views, err
}

// draw lays out a series in the order of time, and a group in that of its values.
func draw(w *words, plot edit.Plot) plotView {
	points := plot.Points
	view := plotView{Measure: plot.Measure, Keys: plot.Keys, From: points[0].Time, To: points[len(points)-1].Time}
	if view.From == "" {
		slices.SortStableFunc(points, func(a, b edit.Point) int { return cmp.Compare(a.Value, b.Value) })
	}
	low, high := extent(points)
	tenths := func(f float64) float64 { return math.Round(f*10) / 10 }
	y := func(value float64) float64 {
		return tenths(plotBottom - (value-low)/cmp.Or(high-low, 1)*(plotBottom-plotTop))
	}
	figure := func(value float64) string {
		if math.Abs(value) >= 1e7 {
			return fmt.Sprintf("%.3g", value)
		}
		return w.printer.Sprint(number.Decimal(value, number.Precision(4)))
	}
	lastBounded := points[0]
	accept := func(p edit.Point, left, width float64) {
		if !math.IsNaN(p.Lower) || !math.IsNaN(p.Upper) {
			top, bottom := y(known(p.Upper, high)), y(known(p.Lower, low))
			view.Bands, lastBounded = append(view.Bands, band{tenths(left), top, tenths(width), max(tenths(bottom-top), 1)}), p
		}
	}

	const narrowestBand = 8
	periodWidth := max((plotRight-plotLeft)/float64(len(points)), narrowestBand)
	for i, p := range points {
		x := tenths(plotLeft + (float64(i)+0.5)/float64(len(points))*(plotRight-plotLeft))
		label := cmp.Or(p.Time, p.Keys)
		if p.Time == "" && p.Row > 0 {
			label = w.Say("at.row", rowText(p.Row))
		}
		view.Dots = append(view.Dots, dot{x, y(p.Value), w.Say("labelled", label, figure(p.Value)), p.Outlier})
		if p.Time != "" {
			view.Line += fmt.Sprintf("%g,%g ", x, y(p.Value))
			accept(p, x-periodWidth/2, periodWidth)
		}
		if !math.IsNaN(p.Forecast) {
			view.Forecasts = append(view.Forecasts, dot{X: x, Y: y(p.Forecast), Text: w.Say("labelled", w.Say("plot.forecast"), figure(p.Forecast))})
		}
	}
	if view.From == "" {
		accept(points[0], plotLeft, plotRight-plotLeft)
	}
	const lineHeight = 11
	for _, value := range []float64{lastBounded.Upper, lastBounded.Lower, high, low} {
		crowded := func(tick dot) bool { return math.Abs(tick.Y-y(value)) < lineHeight }
		if !math.IsNaN(value) && !slices.ContainsFunc(view.Ticks, crowded) {
			view.Ticks = append(view.Ticks, dot{Y: y(value), Text: figure(value)})
		}
	}
	return view
}

// extent returns the least and the greatest of all that is drawn.
func extent(points []edit.Point) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, p := range points {
		for _, value := range []float64{p.Value, p.Lower, p.Upper, p.Forecast} {
			low, high = min(low, known(value, low)), max(high, known(value, high))
		}
	}
	return low, high
}

func known(value, otherwise float64) float64 {
	if math.IsNaN(value) {
		return otherwise
	}
	return value
}
