package outlier

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// simulate returns a series of a model, with innovations of deviation 1.
func simulate(random *rand.Rand, m Model, partials []float64, n int) []float64 {
	const warmUp = 200
	f := m.factors(partials)
	ar, ma := m.product(f[0], f[1]), m.product(f[2], f[3])
	shocks, y := make([]float64, warmUp+n), make([]float64, warmUp+n)
	for t := range y {
		shocks[t] = random.NormFloat64()
		for lag, c := range ma[:min(len(ma), t+1)] {
			y[t] += c * shocks[t-lag]
		}
		for lag := 1; lag < min(len(ar), t+1); lag++ {
			y[t] -= ar[lag] * y[t-lag]
		}
	}
	for _, lag := range slices.Concat(slices.Repeat([]int{1}, m.Regular.Diff), slices.Repeat([]int{m.Period}, m.Seasonal.Diff)) {
		for t := lag; t < len(y); t++ {
			y[t] += y[t-lag]
		}
	}
	return y[warmUp:]
}

func withBack(spec Terror, back int) Terror {
	spec.Back = back
	return spec
}

// The covariance here is built in full, from the weights of the model's infinite moving average.
func TestWhiteningMatchesTheFullCovariance(t *testing.T) {
	const n, weights = 20, 4000
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		m := Model{Regular: Orders{random.IntN(4), 0, random.IntN(4)}, Seasonal: Orders{random.IntN(2), 0, random.IntN(2)}, Period: 4}
		partials := make([]float64, m.parameters())
		for i := range partials {
			partials[i] = 1.4*random.Float64() - 0.7
		}
		f := m.factors(partials)
		ar, psi := m.product(f[0], f[1]), make([]float64, weights)
		copy(psi, m.product(f[2], f[3]))
		for k := range psi {
			for j := 1; j < min(len(ar), k+1); j++ {
				psi[k] -= ar[j] * psi[k-j]
			}
		}
		covariance := mat.NewSymDense(n, nil)
		for i := range n {
			for j := i; j < n; j++ {
				covariance.SetSym(i, j, floats.Dot(psi[j-i:], psi[:weights-j+i]))
			}
		}
		var full mat.Cholesky
		var solved mat.VecDense
		x := simulate(random, m, partials, n)
		require.True(t, full.Factorize(covariance))
		require.NoError(t, full.SolveVecTo(&solved, mat.NewVecDense(n, x)))
		want := floats.Dot(x, solved.RawVector().Data)

		var w whitener
		require.True(t, w.set(m, partials, n))
		w.whiten(x)
		assert.InEpsilon(t, want, floats.Dot(x, x), 1e-8, m)
		assert.InDelta(t, full.LogDet(), w.logDet(0), 1e-8, m)
	}
}

func TestScoresOfCleanSeriesAreStandard(t *testing.T) {
	for name, c := range map[string]struct {
		model    Model
		partials []float64
		length   int
	}{
		"airline":      {airline(12, false), []float64{-0.4, -0.6}, 144},
		"short":        {airline(12, false), []float64{-0.4, -0.6}, 48},
		"quarterly":    {airline(4, false), []float64{-0.2, -0.5}, 60},
		"stationary":   {Model{Regular: Orders{AR: 2}, Period: 12}, []float64{-0.5, 0.5}, 120},
		"annual, walk": {Model{Regular: Orders{Diff: 1}, Period: 1}, nil, 40},
	} {
		random := rand.New(rand.NewPCG(3, 4))
		var scores []float64
		for range 60 {
			got, err := withBack(specs["TR3"], 1).Test(simulate(random, c.model, c.partials, c.length), c.model.Period)
			require.NoError(t, err, name)
			scores = append(scores, got.Points[0].Score)
		}
		mean, deviation := stat.MeanStdDev(scores, nil)
		assert.InDelta(t, 0, mean, 0.45, name)
		assert.InDelta(t, 1.1, deviation, 0.35, name)
	}
}

func TestIdentifiesAModelThatIsNotTheAirline(t *testing.T) {
	random, found := rand.New(rand.NewPCG(5, 6)), 0
	want := Model{Regular: Orders{AR: 2, Diff: 1}, Period: 12}
	for range 10 {
		got, err := withBack(specs["TR3"], 1).Test(simulate(random, want, []float64{-0.4, 0.6}, 240), 12)
		require.NoError(t, err)
		if got.Model.String() == want.String() {
			found++
		}
	}
	assert.GreaterOrEqual(t, found, 7)
}

func TestFindsEachShapeOfPastOutlier(t *testing.T) {
	for _, shape := range []Shape{Additive, LevelShift, TransitoryChange} {
		y, want := simulate(rand.New(rand.NewPCG(7, 8)), airline(12, false), []float64{-0.5, -0.6}, 120), Outlier{shape, 70}
		floats.AddScaled(y, 20, want.regressor(len(y)))
		y[0], y[30] = math.NaN(), math.NaN()
		got, err := Terror{Back: 1, Transform: Level, Airline: true, Outliers: true}.Test(y, 12)
		require.NoError(t, err)
		assert.Contains(t, got.Outliers, want)
	}
}

func TestUnitDoesNotMatter(t *testing.T) {
	y := simulate(rand.New(rand.NewPCG(9, 10)), airline(4, false), []float64{-0.5, -0.6}, 40)
	want, err := withBack(specs["TR1"], 1).Test(y, 4)
	require.NoError(t, err)
	for _, unit := range []float64{1e-200, 1e200} {
		got, err := withBack(specs["TR1"], 1).Test(floats.ScaleTo(make([]float64, len(y)), unit, y), 4)
		require.NoError(t, err)
		assert.InDelta(t, want.Points[0].Score, got.Points[0].Score, 1e-3)
	}
}

func TestSeriesWithoutNoise(t *testing.T) {
	for _, name := range []string{"TR1", "TR3"} {
		y := floats.Span(make([]float64, 40), 0.1, 4)
		y[39] += 0.01
		got, err := withBack(specs[name], 2).Test(y, 4)
		require.NoError(t, err)
		assert.InDelta(t, 0, got.Points[0].Score, 0.01, name)
		assert.Greater(t, got.Points[1].Score, 5.0, name)
	}
}

// Whatever a series is, the test ends with a reason or with finite figures.
func TestOddSeries(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for range 300 {
		y, levels := make([]float64, random.IntN(50)), 2+random.IntN(5)
		for i := range y {
			if y[i] = math.Pow(10, float64(random.IntN(levels))) - float64(levels%2); random.IntN(10) == 0 {
				y[i] = math.NaN()
			}
		}
		got, err := withBack(specs["TR3"], 1+random.IntN(12)).Test(y, []int{1, 2, 4, 12}[random.IntN(4)])
		if err != nil {
			continue
		}
		for h, p := range got.Points {
			assert.Equal(t, math.IsNaN(y[len(y)-len(got.Points)+h]), math.IsNaN(p.Score), y)
			assert.Positive(t, p.StandardError, y)
		}
	}
}

func BenchmarkSeries(b *testing.B) {
	for _, name := range []string{"TR1", "TR3"} {
		b.Run(name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 2))
			for b.Loop() {
				y := simulate(random, airline(12, false), []float64{-0.4, -0.6}, 144)
				floats.AddConst(2000, y)
				_, err := withBack(specs[name], 1).Test(y, 12)
				require.NoError(b, err)
			}
		})
	}
}
