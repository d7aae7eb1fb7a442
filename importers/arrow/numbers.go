package arrow

import (
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

type numbersFunc = func(coefficients []int64, scales []int8)

// numbersOf returns the Numbers of an importers.Column, or nil if values are read only as text.
func numbersOf(values arrow.Array) numbersFunc {
	fill := valueNumbers(values)
	if fill == nil || values.NullN() == 0 {
		return fill
	}
	return func(coefficients []int64, scales []int8) {
		fill(coefficients, scales)
		for row := range scales {
			if values.IsNull(row) {
				scales[row] = importers.SeeText
			}
		}
	}
}

// scaleOf returns the scale that the type of some values states.
func scaleOf(values arrow.Array) int8 {
	t, ok := values.DataType().(arrow.DecimalType)
	switch {
	case !ok:
		return 0
	case t.GetScale() < 0 || t.GetScale() >= format.ShortDigits:
		return importers.SeeText
	}
	return int8(t.GetScale())
}

func valueNumbers(values arrow.Array) numbersFunc {
	scale := scaleOf(values)
	if scale == importers.SeeText {
		return nil
	}
	switch a := values.(type) {
	case *array.Int8:
		return scaled(a.Int8Values(), 0)
	case *array.Int16:
		return scaled(a.Int16Values(), 0)
	case *array.Int32:
		return scaled(a.Int32Values(), 0)
	case *array.Int64:
		return scaled(a.Int64Values(), 0)
	case *array.Uint8:
		return scaled(a.Uint8Values(), 0)
	case *array.Uint16:
		return scaled(a.Uint16Values(), 0)
	case *array.Uint32:
		return scaled(a.Uint32Values(), 0)
	case *array.Decimal32:
		return scaled(a.Values(), scale)
	case *array.Decimal64:
		return scaled(a.Values(), scale)
	case *array.Decimal128:
		return func(coefficients []int64, scales []int8) {
			for row, n := range a.Values() {
				if coefficients[row], scales[row] = int64(n.LowBits()), scale; n.HighBits() != coefficients[row]>>63 {
					scales[row] = importers.SeeText
				}
			}
		}
	case *array.Float64:
		return func(coefficients []int64, scales []int8) {
			for row, f := range a.Float64Values() {
				coefficients[row], scales[row] = shortDecimal(f)
			}
		}
	}
	return nil
}

func scaled[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []T, scale int8) numbersFunc {
	return func(coefficients []int64, scales []int8) {
		for row, value := range values {
			coefficients[row], scales[row] = int64(value), scale
		}
	}
}

// units has the powers of ten at which floats are tried.
var units = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6}

// shortDecimal returns the decimal that f prints as, if that has few digits.
func shortDecimal(f float64) (coefficient int64, scale int8) {
	for scale, unit := range units {
		if whole, ok := inUnits(f, unit); ok {
			return whole, int8(scale)
		}
	}
	return 0, importers.SeeText
}

// inUnits returns f times unit, if f prints as a decimal that this makes whole. No
// two decimals of 15 digits have the same float, so one that leads back to f is it.
func inUnits(f, unit float64) (int64, bool) {
	whole := math.RoundToEven(f * unit)
	return int64(whole), whole/unit == f && math.Abs(whole) < 1e15
}
