package outlier

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// How little a step must gain in the objective for estimation to end.
const (
	rough = 1e-5 // enough to compare models
	fine  = 1e-10
)

// estimate fits a model by exact maximum likelihood, from the parameters start
// if there are any. It returns nil if the series cannot support the model.
//
// The objective is a sum of squares, so this is the method of Levenberg and
// Marquardt, which takes a fraction of the evaluations of a general minimiser.
func estimate(m Model, y []float64, outliers []Outlier, start []float64, tolerance float64) *regression {
	const mostSteps, mostDamping = 100, 1e6
	g := newRegression(m, y, outliers)
	if start == nil {
		// An AR and an MA factor that start alike would cancel.
		ar := m.Regular.AR + m.Seasonal.AR
		start = slices.Concat(slices.Repeat([]float64{-0.1}, ar), slices.Repeat([]float64{-0.3}, m.parameters()-ar))
	}
	if g.freedom() < 1 || !g.evaluate(start) {
		return nil
	}
	for steps, damping := 0, 1e-3; steps < mostSteps && len(start) > 0; steps++ {
		at, best := g.partials, g.objective()
		curvature, gradient := g.slopes()
		for gradient == nil || !g.step(at, curvature, gradient, damping) || g.objective() >= best {
			if damping = max(10*damping, 0.1); gradient == nil || damping > mostDamping {
				g.evaluate(at)
				return g
			}
		}
		if damping /= 4; best-g.objective() < tolerance {
			break
		}
	}
	return g
}

// slopes returns the normal equations for a step from the present parameters, or nil.
func (g *regression) slopes() (*mat.SymDense, *mat.VecDense) {
	const nudge = 1e-7
	at, n := g.partials, len(g.residuals())
	base, jacobian := floats.ScaleTo(make([]float64, n), g.inflation, g.residuals()), mat.NewDense(len(at), n, nil)
	for i := range at {
		near, h := slices.Clone(at), math.Copysign(nudge, -at[i])
		if near[i] += h; !g.evaluate(near) {
			return nil, nil
		}
		row := floats.ScaleTo(jacobian.RawRowView(i), g.inflation/h, g.residuals())
		floats.AddScaled(row, -1/h, base)
		// A parameter that presses against the boundary stays there, and the others go on.
		if math.Abs(at[i]) >= boundary && floats.Dot(row, base)*at[i] < 0 {
			clear(row)
		}
	}
	var curvature mat.SymDense
	var gradient mat.VecDense
	curvature.SymOuterK(1, jacobian)
	gradient.MulVec(jacobian, mat.NewVecDense(n, base))
	return &curvature, &gradient
}

// boundary is as near to 1 as a partial autocorrelation gets. The likelihood is
// flat where an MA root is exactly 1, so a search could not leave from there.
const boundary = 0.9999

// step evaluates the parameters that the damped normal equations lead to.
func (g *regression) step(from []float64, curvature *mat.SymDense, gradient *mat.VecDense, damping float64) bool {
	damped, ridge := mat.NewSymDense(len(from), nil), damping*curvature.Trace()/float64(len(from))
	damped.CopySym(curvature)
	for i := range from {
		damped.SetSym(i, i, curvature.At(i, i)+ridge)
	}
	var factor mat.Cholesky
	var change mat.VecDense
	if !factor.Factorize(damped) || factor.SolveVecTo(&change, gradient) != nil {
		return false
	}
	to := make([]float64, len(from))
	for i, x := range from {
		// A step stops short of the boundary, where there is often a lesser optimum.
		const reach = 0.8
		to[i] = min(max(x-change.AtVec(i), x-reach*(1+x), -boundary), x+reach*(1-x), boundary)
	}
	return g.evaluate(to)
}
