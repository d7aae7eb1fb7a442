package outlier

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/functions/outlier/outliertest"
)

type record map[string]string

func (r record) number(name string) float64 {
	f, err := strconv.ParseFloat(r[name], 64)
	if err != nil {
		return math.NaN()
	}
	return f
}

func reference(t *testing.T, name string) []record {
	return outliertest.Cases[record](t, "../../../shared/outliers/"+name)
}

var specs = map[string]Terror{
	"airline_log":   {Transform: Log, Airline: true},
	"airline_level": {Transform: Level, Airline: true},
	"TR1":           {LogBias: 0.95, Airline: true, Mean: true, Outliers: true},
	"TR3":           {LogBias: 0.95, Mean: true, Outliers: true},
}

func verdict(score float64) string {
	switch size := math.Abs(score); {
	case size >= 5:
		return "likely"
	case size >= 4:
		return "possible"
	}
	return "ok"
}

func TestAgreesWithJDemetra(t *testing.T) {
	points := reference(t, "terror_series.csv")
	for _, want := range reference(t, "terror_expected.csv") {
		t.Run(want["series"]+"/"+want["spec"]+"/"+want["nback"]+"/"+want["step"], func(t *testing.T) {
			rows := slices.DeleteFunc(slices.Clone(points), func(p record) bool { return p["series"] != want["series"] })
			var series []float64
			for _, p := range rows {
				series = append(series, p.number("value"))
			}
			spec := specs[want["spec"]]
			spec.Back = int(want.number("nback"))
			got, err := spec.Test(series, int(rows[0].number("frequency")))
			if want["verdict"] == "not_tested" {
				require.Error(t, err)
				return
			}
			require.NoError(t, err)

			p := got.Points[int(want.number("step"))-1]
			var outliers []string
			for _, o := range got.Outliers {
				outliers = append(outliers, fmt.Sprintf("%s:%s-%s", o.Shape, rows[o.At]["year"], rows[o.At]["period"]))
			}
			t.Logf("%v mean %t %.5f %v score %.4f; want %s mean %s %s [%s] %s", got.Model, got.Model.Mean, got.Parameters, outliers, p.Score,
				want["model"], want["mean"], want["arma_parameters"], want["outliers"], want["score"])
			assert.Equal(t, want["log"] == "1", got.Log)
			assert.Equal(t, want["verdict"], verdict(p.Score))
			if want["series"] != "drivers" && spec.Airline { // its level shift is on the border
				assert.ElementsMatch(t, strings.Fields(want["outliers"]), outliers)
			}
			sameOutliers := slices.Equal(slices.Sorted(slices.Values(outliers)), slices.Sorted(strings.FieldsSeq(want["outliers"])))
			if sameOutliers && got.Model.String() == want["model"] && got.Model.Mean == (want["mean"] == "1") {
				assert.InDelta(t, want.number("score"), p.Score, 0.05)
			}
			if spec.Outliers {
				return
			}
			var parameters []float64
			for text := range strings.FieldsSeq(want["arma_parameters"]) {
				parameters = append(parameters, record{"c": text}.number("c"))
			}
			assert.InDeltaSlice(t, parameters, got.Parameters, 0.001)
			if want["series"] == "air_past_outlier" {
				// The reference stopped short of the optimum, and its forecast is that of where it stopped.
				g := estimate(got.Model, scale{1, true}.all(series[:len(series)-1]), nil, nil, fine)
				optimum := g.objective()
				require.True(t, g.evaluate(parameters))
				assert.Less(t, optimum, g.objective())
				forecasts, _, _ := g.forecast(1)
				p.Forecast = math.Exp(forecasts[0])
			}
			assert.InEpsilon(t, want.number("forecast"), p.Forecast, 0.0001)
			assert.InEpsilon(t, want.number("se"), p.StandardError, 0.001)
			assert.InDelta(t, want.number("score"), p.Score, 0.005)
		})
	}
}

func TestLikelihoodAgreesWithR(t *testing.T) {
	points := reference(t, "terror_series.csv")
	for _, want := range reference(t, "terror_airline_r.csv") {
		var y []float64
		var period int
		for _, p := range points {
			if p["series"] == want["series"] {
				y, period = append(y, scale{1, want["log"] == "1"}.of(p.number("value"))), int(p.number("frequency"))
			}
		}
		g := estimate(airline(period, false), y[:len(y)-int(want.number("nback"))], nil, nil, fine)
		require.NotNil(t, g)
		n := float64(g.observations())
		assert.InDelta(t, want.number("n_diff"), n, 0, want)
		assert.InDelta(t, want.number("theta"), g.partials[0], 0.001, want)
		assert.InDelta(t, want.number("loglik"), -n/2*(math.Log(2*math.Pi)+1+g.objective()-math.Log(n)), 0.001, want)
	}
}
