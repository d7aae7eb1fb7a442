package arrow

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/editgo/edit-go/format"
)

type numbersFunc = func(coefficients []int64, scales []uint8)

// numbersOf returns the Numbers of an importers.Column, or nil if values are read only as text.
func numbersOf(values arrow.Array) numbersFunc {
	fill := valueNumbers(values)
	if fill == nil || values.NullN() == 0 {
		return fill
	}
	return func(coefficients []int64, scales []uint8) {
		fill(coefficients, scales)
		for row := range scales {
			if values.IsNull(row) {
				coefficients[row], scales[row] = 0, format.NoValue
			}
		}
	}
}

// scaleOf returns the scale that the type of some values states.
func scaleOf(values arrow.Array) uint8 {
	t, ok := values.DataType().(arrow.DecimalType)
	switch {
	case !ok:
		return 0
	case t.GetScale() < 0 || t.GetScale() >= format.ShortDigits:
		return format.NotShort
	}
	return uint8(t.GetScale())
}

func valueNumbers(values arrow.Array) numbersFunc {
	scale := scaleOf(values)
	if scale == format.NotShort {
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
		return func(coefficients []int64, scales []uint8) {
			for row, n := range a.Values() {
				if coefficients[row], scales[row] = int64(n.LowBits()), scale; n.HighBits() != coefficients[row]>>63 {
					scales[row] = format.NotShort
				}
			}
		}
	case *array.Float64:
		return func(coefficients []int64, scales []uint8) {
			var floats format.ShortFloats
			for row, f := range a.Float64Values() {
				coefficients[row], scales[row] = floats.Next(f)
			}
		}
	}
	return nil
}

func scaled[T ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32](values []T, scale uint8) numbersFunc {
	return func(coefficients []int64, scales []uint8) {
		for row, value := range values {
			coefficients[row], scales[row] = int64(value), scale
		}
	}
}
