package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	meta "github.com/parquet-go/parquet-go/format"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// A textFunc appends the text of the value at a position in a page.
type textFunc func(text []byte, i int) []byte

const (
	secondsPerDay = 24 * 60 * 60
	// julianEpoch is the Julian day of 1970-01-01, which old timestamps count in.
	julianEpoch = 2_440_588
)

func textOf(t parquet.Type, values encoding.Values) textFunc {
	var logical meta.LogicalTypeValue
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch values.Kind() {
	case encoding.Boolean:
		bits := values.Boolean()
		return func(text []byte, i int) []byte { return strconv.AppendBool(text, bits[i/8]>>(i%8)&1 != 0) }
	case encoding.Int32:
		return integers(values.Int32(), logical, math.MaxUint32)
	case encoding.Int64:
		return integers(values.Int64(), logical, math.MaxUint64)
	case encoding.Int96:
		stamps := values.Int96()
		return func(text []byte, i int) []byte {
			days, nanoseconds := int64(stamps[i][2])-julianEpoch, int64(stamps[i][1])<<32|int64(stamps[i][0])
			return append(text, format.Text(time.Unix(days*secondsPerDay, nanoseconds).UTC())...)
		}
	case encoding.Float:
		floats := values.Float()
		return func(text []byte, i int) []byte { return appendFloat(text, float64(floats[i]), 32) }
	case encoding.Double:
		floats := values.Double()
		return func(text []byte, i int) []byte { return appendFloat(text, floats[i], 64) }
	case encoding.ByteArray:
		data, offsets := values.ByteArray()
		write := bytesAs(logical)
		return func(text []byte, i int) []byte { return write(text, data[offsets[i]:offsets[i+1]]) }
	case encoding.FixedLenByteArray:
		data, size := values.FixedLenByteArray()
		write := bytesAs(logical)
		return func(text []byte, i int) []byte { return write(text, data[i*size:][:size]) }
	}
	return func(text []byte, _ int) []byte { return text } // a column of nulls
}

func integers[T int32 | int64](values []T, logical meta.LogicalTypeValue, mask uint64) textFunc {
	switch l := logical.(type) {
	case *meta.DecimalType:
		return func(text []byte, i int) []byte { return appendScaled(text, int64(values[i]), int(l.Scale)) }
	case *meta.DateType:
		return func(text []byte, i int) []byte {
			return time.Unix(int64(values[i])*secondsPerDay, 0).UTC().AppendFormat(text, time.DateOnly)
		}
	case *meta.TimestampType:
		return func(text []byte, i int) []byte {
			return append(text, format.Text(instant(int64(values[i]), l.Unit))...)
		}
	case *meta.TimeType:
		return func(text []byte, i int) []byte {
			return instant(int64(values[i]), l.Unit).AppendFormat(text, "15:04:05.999999999")
		}
	case *meta.IntType:
		if !l.IsSigned {
			return func(text []byte, i int) []byte { return strconv.AppendUint(text, uint64(values[i])&mask, 10) }
		}
	}
	return func(text []byte, i int) []byte { return strconv.AppendInt(text, int64(values[i]), 10) }
}

func instant(count int64, unit meta.TimeUnit) time.Time {
	switch unit.Value.(type) {
	case *meta.MilliSeconds:
		return time.UnixMilli(count).UTC()
	case *meta.MicroSeconds:
		return time.UnixMicro(count).UTC()
	}
	return time.Unix(0, count).UTC()
}

// appendScaled appends coefficient / 10^scale, without trailing zeros.
func appendScaled(text []byte, coefficient int64, scale int) []byte {
	size := uint64(coefficient)
	if coefficient < 0 {
		text, size = append(text, '-'), -size
	}
	for ; scale > 0 && size%10 == 0; scale-- {
		size /= 10
	}
	var buffer [2 * format.MaxDigits]byte
	at := len(buffer)
	for ; size > 0 || scale >= 0; size, scale = size/10, scale-1 {
		if scale == 0 && at < len(buffer) {
			at--
			buffer[at] = '.'
		}
		at--
		buffer[at] = byte('0' + size%10)
	}
	return append(text, buffer[at:]...)
}

// appendFloat appends the decimal that a float prints as. NaN is null, as pandas means it.
func appendFloat(text []byte, f float64, bits int) []byte {
	// Most floats are short decimals, and no other decimal of 15 digits has the same float.
	if scaled := math.RoundToEven(f * 1e4); bits == 64 && math.Abs(scaled) < 1e15 && scaled/1e4 == f {
		return appendScaled(text, int64(scaled), 4)
	} else if math.IsNaN(f) {
		return text
	}
	return strconv.AppendFloat(text, f, 'f', -1, bits)
}

func bytesAs(logical meta.LogicalTypeValue) func(text, value []byte) []byte {
	switch l := logical.(type) {
	case *meta.StringType, *meta.EnumType, *meta.JsonType:
		return func(text, value []byte) []byte { return append(text, value...) }
	case *meta.DecimalType:
		return func(text, value []byte) []byte { return appendWide(text, value, l.Scale) }
	case *meta.UUIDType:
		return func(text, id []byte) []byte {
			return fmt.Appendf(text, "%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:])
		}
	}
	return func(text, value []byte) []byte { // old writers do not mark their strings
		if utf8.Valid(value) {
			return append(text, value...)
		}
		return hex.AppendEncode(text, value)
	}
}

// appendWide appends a decimal whose coefficient is in big-endian two's complement.
func appendWide(text, value []byte, scale int32) []byte {
	for len(value) > 8 && value[0] == byte(int8(value[1])>>7) {
		value = value[1:]
	}
	negative := len(value) > 0 && value[0] >= 0x80
	if len(value) <= 8 {
		var word [8]byte
		if negative {
			binary.BigEndian.PutUint64(word[:], math.MaxUint64)
		}
		copy(word[8-len(value):], value)
		return appendScaled(text, int64(binary.BigEndian.Uint64(word[:])), int(scale))
	}
	coefficient := new(big.Int).SetBytes(value)
	if negative {
		coefficient.Sub(coefficient, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	return append(text, decimal.NewFromBigInt(coefficient, -scale).String()...)
}
