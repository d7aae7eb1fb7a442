package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/editgo/edit-go/importers"
)

type uniformFunc = func(buffer []int64) (coefficients []int64, scale int)

// uniformOf returns the Uniform of an importers.Column, for the types that data frames use most.
func uniformOf(values arrow.Array) uniformFunc {
	if values.NullN() > 0 {
		return nil
	}
	switch a := values.(type) {
	case *array.Int64:
		return func([]int64) ([]int64, int) { return a.Int64Values(), 0 }
	case *array.Float64:
		return func(buffer []int64) ([]int64, int) { return buffer, uniformFloats(buffer, a.Float64Values()) }
	case *array.Decimal128:
		return func(buffer []int64) ([]int64, int) {
			for row, n := range a.Values() {
				if buffer[row] = int64(n.LowBits()); n.HighBits() != buffer[row]>>63 {
					return nil, importers.SeeText
				}
			}
			return buffer, int(scaleOf(a))
		}
	}
	return nil
}

// uniformFloats fills in the coefficients at the least scale that holds all the values, and returns that.
func uniformFloats(coefficients []int64, values []float64) int {
scales:
	for scale, unit := range units {
		for row, f := range values {
			whole, ok := inUnits(f, unit)
			if !ok {
				continue scales
			}
			coefficients[row] = whole
		}
		return scale
	}
	return importers.SeeText
}
