package outlier

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A regression is a series with ARIMA errors, and its fit at some ARMA parameters.
//
// A missing value is filled, and given a regressor of its own. That regressor's
// coefficient is then the error of the filling, which is also how forecasts are made.
type regression struct {
	Model
	y        []float64 // NaN where missing
	outliers []Outlier
	partials []float64

	// columns are differenced: a regressor for each missing value, then each
	// outlier, then the mean, and last the series.
	columns [][]float64
	missing []int

	whitener
	// white is the columns whitened, and then made orthogonal by r. The last is the residuals.
	white [][]float64
	r     [][]float64 // upper triangular, by column
	// inflation times the residuals' norm is the root of what exact likelihood minimises.
	inflation float64
}

// newRegression returns a regression that has not been fitted.
func newRegression(m Model, y []float64, outliers []Outlier) *regression {
	g := &regression{Model: m, y: y, outliers: outliers}
	for t, v := range y {
		if math.IsNaN(v) {
			g.missing = append(g.missing, t)
			g.columns = append(g.columns, m.difference(Outlier{Additive, t}.regressor(len(y))))
		}
	}
	for _, o := range outliers {
		g.columns = append(g.columns, m.difference(o.regressor(len(y))))
	}
	w := m.difference(filled(y))
	if m.Mean {
		g.columns = append(g.columns, slices.Repeat([]float64{1}, len(w)))
	}
	g.columns = append(g.columns, w)
	for i := range g.columns {
		g.white, g.r = append(g.white, make([]float64, len(w))), append(g.r, make([]float64, i+1))
	}
	return g
}

// filled returns y with each missing value replaced by the one before it. The first must be there.
func filled(y []float64) []float64 {
	y = slices.Clone(y)
	for t, v := range y {
		if math.IsNaN(v) {
			y[t] = y[t-1]
		}
	}
	return y
}

func (g *regression) regressors() int      { return len(g.columns) - 1 }
func (g *regression) residuals() []float64 { return g.white[g.regressors()] }

// observations counts the differenced values, less the missing ones.
func (g *regression) observations() int { return len(g.residuals()) - len(g.missing) }

func (g *regression) freedom() int { return len(g.residuals()) - g.regressors() - g.parameters() }

// evaluate fits the regressors by generalised least squares, at the given ARMA
// parameters. It reports false if they cannot be told apart.
func (g *regression) evaluate(partials []float64) bool {
	if g.partials = partials; !g.set(g.Model, partials, len(g.residuals())) {
		return false
	}
	logDet := g.logDet(0)
	for j, x := range g.white {
		copy(x, g.columns[j])
		g.whiten(x)
		before := floats.Dot(x, x)
		for i, unit := range g.white[:j] {
			g.r[j][i] = floats.Dot(unit, x)
			floats.AddScaled(x, -g.r[j][i], unit)
		}
		after := floats.Dot(x, x)
		if g.r[j][j] = math.Sqrt(after); j == g.regressors() {
			break
		}
		if after <= 1e-12*before {
			return false
		}
		floats.Scale(1/g.r[j][j], x)
		if j < len(g.missing) {
			logDet += math.Log(after) // as if the value had been left out
		}
	}
	g.inflation = math.Exp(logDet / float64(2*g.observations()))
	return !math.IsNaN(g.objective())
}

// rounding is the least norm of residuals, so that a series that its model
// explains entirely divides nothing by zero. Series are scaled to a size of about 1.
const rounding = 1e-9

// norm returns the root of the residuals' sum of squares.
func (g *regression) norm() float64 { return max(g.r[g.regressors()][g.regressors()], rounding) }

// objective returns the logarithm of what exact likelihood minimises.
func (g *regression) objective() float64 { return 2 * math.Log(g.norm()*g.inflation) }

// bic scores the last n values of a complete series, given those before them.
// Models that difference it differently can then be compared.
func (g *regression) bic(n int) float64 {
	first := len(g.residuals()) - n
	norm := max(floats.Norm(g.residuals()[first:], 2), rounding)
	return 2*math.Log(norm) + (g.logDet(first)+float64(g.parameters())*math.Log(float64(n)))/float64(n)
}

// sigma estimates the standard deviation of the innovations.
func (g *regression) sigma() float64 { return g.norm() / math.Sqrt(float64(g.freedom())) }

// coefficient returns the estimate for regressor i, and its standard error.
func (g *regression) coefficient(i int) (estimate, standardError float64) {
	k := g.regressors()
	row := make([]float64, k) // of the inverse of r
	row[i] = 1 / g.r[i][i]
	for j := i + 1; j < k; j++ {
		row[j] = -floats.Dot(row[:j], g.r[j][:j]) / g.r[j][j]
	}
	return floats.Dot(row, g.r[k][:k]), g.sigma() * floats.Norm(row, 2)
}

// significance returns the size of the t statistic of regressor i.
func (g *regression) significance(i int) float64 {
	estimate, standardError := g.coefficient(i)
	return math.Abs(estimate / standardError)
}

// linearised returns the series with its missing values estimated and its outliers taken out.
func (g *regression) linearised() []float64 {
	y := filled(g.y)
	for i, t := range g.missing {
		excess, _ := g.coefficient(i)
		y[t] -= excess
	}
	for i, o := range g.outliers {
		size, _ := g.coefficient(len(g.missing) + i)
		floats.AddScaled(y, -size, o.regressor(len(y)))
	}
	return y
}

// forecast returns the next n values, all from one origin, and their standard errors.
func (g *regression) forecast(n int) (values, standardErrors []float64, ok bool) {
	longer := newRegression(g.Model, slices.Concat(g.y, slices.Repeat([]float64{math.NaN()}, n)), g.outliers)
	if !longer.evaluate(g.partials) {
		return nil, nil, false
	}
	values = filled(longer.y)[len(g.y):]
	for h := range n {
		excess, standardError := longer.coefficient(len(g.missing) + h)
		values[h], standardErrors = values[h]-excess, append(standardErrors, standardError)
	}
	return values, standardErrors, true
}
