package parquet

import (
	"slices"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/editgo/edit-go/format"
)

// values is what a page or a dictionary holds.
type values struct {
	count        int
	isDictionary bool
	text         textFunc
	// numbers, if set, gives the values at the places of a piece as short numbers.
	numbers numbersFunc
	// isInvalid is set if some string is not UTF-8.
	isInvalid func(i int) bool
}

type numbersFunc func(places []int32, coefficients []int64, scales []uint8)

func logicalOf(t parquet.Type) meta.LogicalTypeValue {
	if l := t.LogicalType(); l != nil {
		return l.Value
	}
	return nil
}

// isSound reports whether values of a type can be read at all.
func isSound(t parquet.Type) bool {
	const uuidSize = 16
	switch l := logicalOf(t).(type) {
	case *meta.DecimalType:
		return 0 <= l.Scale && l.Scale <= format.MostScale
	case *meta.UUIDType:
		return t.Kind() == parquet.FixedLenByteArray && t.Length() == uuidSize
	}
	return true
}

func valuesOf(t parquet.Type, zone *time.Location, data encoding.Values) *values {
	logical := logicalOf(t)
	v, scale := &values{text: textOf(logical, zone, data)}, scaleOf(logical)
	switch data.Kind() {
	case encoding.Boolean:
		v.count = 8 * len(data.Boolean())
	case encoding.Int32:
		v.count, v.numbers = len(data.Int32()), scaled(data.Int32(), scale)
	case encoding.Int64:
		v.count, v.numbers = len(data.Int64()), scaled(data.Int64(), scale)
	case encoding.Int96:
		v.count = len(data.Int96())
	case encoding.Float:
		v.count = len(data.Float())
	case encoding.Double:
		v.count, v.numbers = len(data.Double()), doubles(data.Double())
	case encoding.ByteArray:
		text, offsets := data.ByteArray()
		if v.count = max(len(offsets)-1, 0); isString(logical) && !areUTF8(text, offsets) {
			v.isInvalid = func(i int) bool { return !utf8.Valid(text[offsets[i]:offsets[i+1]]) }
		}
	case encoding.FixedLenByteArray:
		all, size := data.FixedLenByteArray()
		if v.count = len(all) / size; logical != nil && scale != format.NotShort {
			v.numbers = wide(all, size, scale)
		}
	}
	return v
}

func isString(logical meta.LogicalTypeValue) bool {
	switch logical.(type) {
	case *meta.StringType, *meta.EnumType, *meta.JsonType:
		return true
	}
	return false
}

func areUTF8(text []byte, offsets []uint32) bool {
	return utf8.Valid(text) && !slices.ContainsFunc(offsets, func(at uint32) bool { return int(at) < len(text) && !utf8.RuneStart(text[at]) })
}

// scaleOf returns the scale of whole numbers of a type, or format.NotShort if they stand for anything else.
func scaleOf(logical meta.LogicalTypeValue) uint8 {
	switch l := logical.(type) {
	case nil:
		return 0
	case *meta.IntType:
		if l.IsSigned || l.BitWidth < 32 {
			return 0
		}
	case *meta.DecimalType:
		if 0 <= l.Scale && l.Scale < format.ShortDigits {
			return uint8(l.Scale)
		}
	}
	return format.NotShort
}

func scaled[T int32 | int64](values []T, scale uint8) numbersFunc {
	if scale == format.NotShort {
		return nil
	}
	return func(places []int32, coefficients []int64, scales []uint8) {
		for row, place := range places {
			if place == 0 {
				coefficients[row], scales[row] = 0, format.NoValue
			} else {
				coefficients[row], scales[row] = int64(values[place-1]), scale
			}
		}
	}
}

func doubles(values []float64) numbersFunc {
	return func(places []int32, coefficients []int64, scales []uint8) {
		var floats format.ShortFloats
		for row, place := range places {
			if place == 0 {
				coefficients[row], scales[row] = 0, format.NoValue
			} else {
				coefficients[row], scales[row] = floats.Next(values[place-1])
			}
		}
	}
}

func wide(values []byte, size int, scale uint8) numbersFunc {
	return func(places []int32, coefficients []int64, scales []uint8) {
		for row, place := range places {
			if place == 0 {
				coefficients[row], scales[row] = 0, format.NoValue
			} else if n, ok := narrow(values[int(place-1)*size:][:size]); ok {
				coefficients[row], scales[row] = n, scale
			} else {
				scales[row] = format.NotShort
			}
		}
	}
}
