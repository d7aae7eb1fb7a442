package outlier

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/lapack64"
	"gonum.org/v1/gonum/mat"
)

// Orders are the degrees of the regular or the seasonal part of a model.
type Orders struct{ AR, Diff, MA int }

// A Model is a seasonal ARIMA model, without its parameters.
type Model struct {
	Regular, Seasonal Orders
	// Period is the number of periods in a year.
	Period int
	// Mean is set if the differenced series has a constant.
	Mean bool
}

func airline(period int, mean bool) Model {
	m := Model{Regular: Orders{0, 1, 1}, Period: period, Mean: mean}
	if period > 1 {
		m.Seasonal = m.Regular
	}
	return m
}

// String returns the orders: "(0 1 1)(0 1 1)".
func (m Model) String() string {
	r, s := m.Regular, m.Seasonal
	return fmt.Sprintf("(%d %d %d)(%d %d %d)", r.AR, r.Diff, r.MA, s.AR, s.Diff, s.MA)
}

func (m Model) parameters() int { return m.Regular.AR + m.Seasonal.AR + m.Regular.MA + m.Seasonal.MA }

// lost returns how many values differencing takes from a series.
func (m Model) lost() int { return m.Regular.Diff + m.Seasonal.Diff*m.Period }

// difference returns the differenced series, in the memory of y.
func (m Model) difference(y []float64) []float64 {
	for i := range m.Regular.Diff + m.Seasonal.Diff {
		lag := 1
		if i < m.Seasonal.Diff {
			lag = m.Period
		}
		for t := len(y) - 1; t >= lag; t-- {
			y[t] -= y[t-lag]
		}
		y = y[min(lag, len(y)):]
	}
	return y
}

// factors returns the coefficients, after the leading 1, of the AR, seasonal AR,
// MA and seasonal MA polynomials. They are given by partial autocorrelations,
// because any between -1 and 1 make a stationary and invertible model.
func (m Model) factors(partials []float64) (factors [4][]float64) {
	partials = slices.Clone(partials)
	for i, degree := range [4]int{m.Regular.AR, m.Seasonal.AR, m.Regular.MA, m.Seasonal.MA} {
		c := partials[:degree]
		for k := 1; k < degree; k++ {
			lower := slices.Clone(c[:k])
			for j := range k {
				c[j] += c[k] * lower[k-1-j]
			}
		}
		factors[i], partials = c, partials[degree:]
	}
	return factors
}

// product multiplies a regular and a seasonal factor. The result starts with its 1.
func (m Model) product(regular, seasonal []float64) []float64 {
	factor := append([]float64{1}, regular...)
	c := make([]float64, len(factor)+len(seasonal)*m.Period)
	copy(c, factor)
	for i, weight := range seasonal {
		floats.AddScaled(c[(i+1)*m.Period:][:len(factor)], weight, factor)
	}
	return c
}

// A whitener turns an ARMA series into independent values of the innovations'
// variance. It follows Ansley (1979): once the AR filter is applied to all but the
// first values, the covariance is a band, whose Cholesky factor is quick to find.
type whitener struct {
	ar     []float64
	factor blas64.TriangularBand
}

// set prepares for series of n values. It reports false if the covariance is singular.
func (w *whitener) set(m Model, partials []float64, n int) bool {
	f := m.factors(partials)
	ar, ma := m.product(f[0], f[1]), m.product(f[2], f[3])
	p, q := len(ar)-1, len(ma)-1
	width := max(p, q+1)

	// At each lag: the covariance of two filtered values, and of a plain with a filtered one.
	filtered, mixed, psi := make([]float64, width), make([]float64, width+1), slices.Clone(ma)
	for k := range psi {
		for j := 1; j <= min(k, p); j++ {
			psi[k] -= ar[j] * psi[k-j]
		}
	}
	for lag := range ma {
		filtered[lag], mixed[lag] = floats.Dot(ma[lag:], ma[:q+1-lag]), floats.Dot(ma[lag:], psi[:q+1-lag])
	}
	plain, ok := autocovariances(ar, mixed[:p+1])
	if !ok {
		return false
	}

	band := slices.Grow(w.factor.Data[:0], n*width)[:n*width]
	for t := range n {
		row := band[t*width:][:width]
		if t < p {
			copy(row, mixed)
			copy(row, plain[:p-t])
		} else {
			copy(row, filtered)
		}
	}
	w.ar = ar
	w.factor, ok = lapack64.Pbtrf(blas64.SymmetricBand{Uplo: blas.Upper, N: n, K: width - 1, Stride: width, Data: band})
	return ok
}

// autocovariances solves the Yule-Walker equations of an ARMA process.
func autocovariances(ar, mixed []float64) ([]float64, bool) {
	if len(ar) == 1 {
		return mixed, true
	}
	system := mat.NewDense(len(ar), len(ar), nil).RawMatrix()
	for k := range ar {
		for j, c := range ar {
			system.Data[k*system.Stride+max(k-j, j-k)] += c
		}
	}
	solution, pivots := slices.Clone(mixed), make([]int, len(ar))
	if !lapack64.Getrf(system, pivots) {
		return nil, false
	}
	lapack64.Getrs(blas.NoTrans, system, blas64.General{Rows: len(ar), Cols: 1, Stride: 1, Data: solution}, pivots)
	return solution, true
}

// whiten works in place.
func (w *whitener) whiten(x []float64) {
	if p := len(w.ar) - 1; p > 0 && p < len(x) {
		plain := slices.Clone(x)
		for lag := 1; lag <= p; lag++ {
			floats.AddScaled(x[p:], w.ar[lag], plain[p-lag:len(x)-lag])
		}
	}
	blas64.Tbsv(blas.Trans, w.factor, blas64.Vector{N: len(x), Inc: 1, Data: x})
}

// logDet returns the logarithm of the determinant of the covariance, of the
// values from first on and given those before.
func (w *whitener) logDet(first int) float64 {
	sum, product := 0.0, 1.0
	for t := first; t < w.factor.N; t++ {
		// One logarithm serves many factors, for as long as their product is in range.
		if product *= w.factor.Data[t*w.factor.Stride]; product > 1e100 {
			sum, product = sum+math.Log(product), 1
		}
	}
	return 2 * (sum + math.Log(product))
}
