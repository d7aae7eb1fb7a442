package outlier

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// automatic returns the fit of the model that suits a series best. It starts
// from the fit of the airline model, which it keeps unless another is better.
func automatic(start *regression, findOutliers bool) *regression {
	// A choice among models fits the noise of fewer values, and then flags far too much.
	const fewestToChoose, significantMean = 24, 1.96
	g := start
	if start.observations() >= fewestToChoose {
		g = chosen(start, findOutliers)
	}
	if g.Mean && g.significance(g.regressors()-1) < significantMean {
		m := g.Model
		m.Mean = false
		if plain := estimate(m, g.y, g.outliers, g.partials, rough); plain != nil {
			return plain
		}
	}
	return g
}

// chosen returns the best model if its residuals look independent, and otherwise start.
func chosen(start *regression, findOutliers bool) *regression {
	const stricter = 0.88
	critical := criticalValue(len(start.y))
	g, ok := identified(start, findOutliers, critical)
	if !ok && findOutliers {
		// What is left in the residuals may be outliers that were just too small.
		g, ok = identified(start.withOutliers(stricter*critical), true, stricter*critical)
	}
	if !ok {
		return start
	}
	return g
}

// identified fits the best model for the series less the outliers of start, and
// reports whether its residuals look independent.
func identified(start *regression, findOutliers bool, critical float64) (*regression, bool) {
	g := start
	if best := search(start.linearised(), start.Model); best != nil && best.Model != start.Model {
		if g = estimate(best.Model, start.y, start.outliers, best.partials, rough); g == nil {
			return nil, false
		}
		if findOutliers {
			g = g.withoutWeakOutliers(critical).withOutliers(critical)
		}
	}
	return g, g.passesLjungBox()
}

// search returns the model of least BIC, among the usual one and those with the
// differencing that y needs, or nil. The regular and the seasonal orders are chosen in turn.
func search(y []float64, usual Model) *regression {
	seasonal := usual.Period > 1 && isSeasonal(y, usual.Period)
	m, ok := differencing(y, usual, seasonal)
	if !ok {
		return nil
	}
	var best *regression
	tried, scored := map[Model]bool{}, len(y)-max(m.lost(), usual.lost())
	try := func(m Model) {
		if tried[m] {
			return
		}
		tried[m] = true
		if g := estimate(m, y, nil, nil, rough); g != nil && (best == nil || g.bic(scored) < best.bic(scored)) {
			best = g
		}
	}
	// vary tries all orders up to a limit for one part of the best model so far.
	vary := func(most int, part func(*Model) *Orders) {
		for ar := 0; ar <= most && best != nil; ar++ {
			for ma := range most + 1 {
				candidate := best.Model
				part(&candidate).AR, part(&candidate).MA = ar, ma
				try(candidate)
			}
		}
	}

	const valuesForEachOrder = 15
	mostRegular, mostSeasonal := min(3, max((len(y)-m.lost())/valuesForEachOrder, 1)), 0
	if seasonal {
		mostRegular, mostSeasonal = min(mostRegular, max(m.Period/2, 1)), 1
	}
	m.Regular.MA, m.Seasonal.MA = 1, mostSeasonal
	try(m)
	vary(mostRegular, func(m *Model) *Orders { return &m.Regular })
	vary(mostSeasonal, func(m *Model) *Orders { return &m.Seasonal })
	try(usual)
	return best
}

// isSeasonal tests, at 99%, whether the changes in y are like those of one and
// two years before. A series too short to show that is taken to be seasonal.
func isSeasonal(y []float64, period int) bool {
	const fewestYears = 5
	changes := Model{Regular: Orders{Diff: 1}}.difference(slices.Clone(y))
	r := autocorrelations(changes, 2*period)
	for lag := range r {
		if r[lag] < 0 || lag%period != 0 {
			r[lag] = 0
		}
	}
	return len(y) < fewestYears*period || ljungBox(r, len(changes)) > distuv.ChiSquared{K: 2}.Quantile(0.99)
}

// differencing returns a model that only differences, once for each AR root that is estimated near 1.
func differencing(y []float64, usual Model, seasonal bool) (Model, bool) {
	const firstLimit, laterLimit, cancelling = 0.97, 0.91, 0.1
	m, season := Model{Period: usual.Period, Mean: true}, 0
	if seasonal {
		season = 1
	}
	// probe fits further orders, and differences once more where their roots ask for it.
	probe := func(ar, ma int, limit float64) (changed, ok bool) {
		trial, before := m, m
		trial.Regular.AR, trial.Regular.MA, trial.Seasonal.AR, trial.Seasonal.MA = ar, ma, season, ma*season
		g := estimate(trial, y, nil, nil, rough)
		if g == nil {
			return false, false
		}
		f := g.factors(g.partials)
		isUnit := func(ar, ma []float64) bool { return root(ar) > limit && root(ar)-root(ma) > cancelling }
		if m.Regular.Diff < 2 && isUnit(f[0], f[2]) {
			m.Regular.Diff++
		}
		if m.Seasonal.Diff < 1 && isUnit(f[1], f[3]) {
			m.Seasonal.Diff++
		}
		return m != before, true
	}
	_, ok := probe(2, 0, firstLimit)
	for changed := true; changed && ok; {
		changed, ok = probe(1, 1, laterLimit)
	}
	m.Mean = usual.Mean || m.lost() == 0
	return m, ok
}

// root returns the greatest real inverse root of a polynomial of degree 2 at most, or 0.
func root(factor []float64) float64 {
	var c [2]float64
	copy(c[:], factor)
	z := (complex(-c[0], 0) + cmplx.Sqrt(complex(c[0]*c[0]-4*c[1], 0))) / 2
	if math.Abs(imag(z)) > 0.05 {
		return 0
	}
	return real(z)
}

// passesLjungBox tests, at 95%, that no autocorrelation is left in the residuals.
func (g *regression) passesLjungBox() bool {
	e := g.residuals()
	lags := max(min(max(4*g.Period, 8), 24, len(e)/2), g.parameters()+1)
	return ljungBox(autocorrelations(e, lags), len(e)) <= distuv.ChiSquared{K: float64(lags - g.parameters())}.Quantile(0.95)
}

// autocorrelations returns one for each lag from 0 to most that x is long enough for.
func autocorrelations(x []float64, most int) []float64 {
	x = slices.Clone(x)
	floats.AddConst(-stat.Mean(x, nil), x)
	r := make([]float64, min(most+1, len(x)))
	for lag := range r {
		r[lag] = floats.Dot(x[lag:], x[:len(x)-lag]) / max(floats.Dot(x, x), math.SmallestNonzeroFloat64)
	}
	return r
}

func ljungBox(r []float64, n int) (statistic float64) {
	for lag := 1; lag < len(r); lag++ {
		statistic += r[lag] * r[lag] * float64(n) * float64(n+2) / float64(n-lag)
	}
	return statistic
}
