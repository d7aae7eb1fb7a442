package outlier

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Shape is how an outlier's effect goes on.
type Shape uint8

// The shapes. Where two fit equally well, as they do at the last point, the first is taken.
const (
	Additive Shape = iota
	LevelShift
	TransitoryChange
)

// decays has how much of each shape's effect is left a period later.
var decays = [...]float64{Additive: 0, LevelShift: 1, TransitoryChange: 0.7}

func (s Shape) String() string { return [...]string{"AO", "LS", "TC"}[s] }

// An Outlier is a disturbance in the past of a series, which its model allows for.
type Outlier struct {
	Shape Shape
	// At is its position in the series, from 0.
	At int
}

func (o Outlier) regressor(length int) []float64 {
	x := make([]float64, length)
	for t, effect := o.At, 1.0; t < length && effect > 1e-30; t++ {
		x[t], effect = effect, effect*decays[o.Shape]
	}
	return x
}

// criticalValue returns the t statistic from which a disturbance is an outlier.
func criticalValue(length int) float64 { return 3.3 + 0.0025*float64(min(max(length, 50), 450)-50) }

// withOutliers returns g fitted again with the outliers that it is found to have.
func (g *regression) withOutliers(critical float64) *regression {
	const mostRounds, mostOutliers = 50, 30
	var tried [][]Outlier
	for len(tried) < mostRounds && len(g.outliers) < mostOutliers {
		tried = append(tried, g.outliers)
		o, t := g.strongestCandidate()
		if t < critical {
			break
		}
		wider := g.refit(append(slices.Clone(g.outliers), o))
		if wider == nil {
			break
		}
		g = wider.withoutWeakOutliers(critical)
		if slices.ContainsFunc(tried, func(set []Outlier) bool { return slices.Equal(set, g.outliers) }) {
			break
		}
	}
	return g
}

func (g *regression) refit(outliers []Outlier) *regression {
	return estimate(g.Model, g.y, outliers, g.partials, rough)
}

func (g *regression) withoutWeakOutliers(critical float64) *regression {
	for len(g.outliers) > 0 {
		strengths := make([]float64, len(g.outliers))
		for i := range strengths {
			strengths[i] = g.significance(len(g.missing) + i)
		}
		weakest := floats.MinIdx(strengths)
		if strengths[weakest] >= critical {
			break
		}
		narrower := g.refit(slices.Delete(slices.Clone(g.outliers), weakest, weakest+1))
		if narrower == nil {
			break
		}
		g = narrower
	}
	return g
}

// strongestCandidate returns the outlier that would explain most of the
// residuals, and the size of its t statistic under their robust deviation.
func (g *regression) strongestCandidate() (best Outlier, t float64) {
	e, pulse := g.residuals(), make([]float64, len(g.y))
	var shapes [len(decays)][]float64
	for shape := range shapes {
		shapes[shape] = make([]float64, len(e))
	}
	// Each shape is a pulse plus what is left of the same shape a period later, so one whitening serves all.
	for at := len(g.y) - 1; at >= 0; at-- {
		clear(pulse)
		pulse[at] = 1
		white := g.difference(pulse)
		g.whiten(white)
		taken := math.IsNaN(g.y[at]) || slices.ContainsFunc(g.outliers, func(o Outlier) bool { return o.At == at })
		for shape, x := range shapes {
			floats.AddScaledTo(x, white, decays[shape], x)
			if taken || at == 0 && Shape(shape) == LevelShift {
				continue
			}
			if strength := math.Abs(floats.Dot(x, e)) / math.Sqrt(floats.Dot(x, x)); strength > t*(1+1e-9) {
				best, t = Outlier{Shape(shape), at}, strength
			}
		}
	}
	return best, t / max(robustDeviation(e), 1e-3*g.sigma())
}

func robustDeviation(e []float64) float64 {
	distances := slices.Clone(e)
	centre := median(distances)
	for i, v := range distances {
		distances[i] = math.Abs(v - centre)
	}
	return 1.483 * median(distances)
}

// median sorts x.
func median(x []float64) float64 {
	slices.Sort(x)
	return (x[(len(x)-1)/2] + x[len(x)/2]) / 2
}
