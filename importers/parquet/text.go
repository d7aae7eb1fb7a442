package parquet

import (
	"encoding/hex"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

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

func textOf(logical meta.LogicalTypeValue, zone *time.Location, values encoding.Values) textFunc {
	switch values.Kind() {
	case encoding.Boolean:
		bits := values.Boolean()
		return func(text []byte, i int) []byte { return strconv.AppendBool(text, bits[i/8]>>(i%8)&1 != 0) }
	case encoding.Int32:
		return integers(values.Int32(), logical, zone, math.MaxUint32)
	case encoding.Int64:
		return integers(values.Int64(), logical, zone, math.MaxUint64)
	case encoding.Int96:
		stamps := values.Int96()
		return func(text []byte, i int) []byte {
			days, nanoseconds := int64(stamps[i][2])-julianEpoch, int64(stamps[i][1])<<32|int64(stamps[i][0])
			return format.AppendText(text, time.Unix(days*secondsPerDay, nanoseconds).In(zone))
		}
	case encoding.Float:
		floats := values.Float()
		return func(text []byte, i int) []byte { return format.AppendFloat(text, float64(floats[i]), 32) }
	case encoding.Double:
		floats := values.Double()
		return func(text []byte, i int) []byte { return format.AppendFloat(text, floats[i], 64) }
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

func integers[T int32 | int64](values []T, logical meta.LogicalTypeValue, zone *time.Location, mask uint64) textFunc {
	switch l := logical.(type) {
	case *meta.DecimalType:
		return func(text []byte, i int) []byte { return format.AppendShort(text, int64(values[i]), int(l.Scale)) }
	case *meta.DateType:
		return func(text []byte, i int) []byte { return format.Day(values[i]).Append(text) }
	case *meta.TimestampType:
		return func(text []byte, i int) []byte {
			return format.AppendText(text, instant(int64(values[i]), l.Unit).In(zone))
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

func bytesAs(logical meta.LogicalTypeValue) func(text, value []byte) []byte {
	if isString(logical) {
		return func(text, value []byte) []byte { return append(text, value...) }
	}
	switch l := logical.(type) {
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

// narrow returns a number in big-endian two's complement, if an int64 holds it.
func narrow(value []byte) (n int64, ok bool) {
	for len(value) > 8 && value[0] == byte(int8(value[1])>>7) {
		value = value[1:]
	}
	for i, b := range value {
		if n = n<<8 | int64(b); i == 0 {
			n = int64(int8(b))
		}
	}
	return n, len(value) <= 8
}

// appendWide appends a decimal whose coefficient is in big-endian two's complement.
func appendWide(text, value []byte, scale int32) []byte {
	if n, ok := narrow(value); ok {
		return format.AppendShort(text, n, int(scale))
	}
	coefficient := new(big.Int).SetBytes(value)
	if len(value) > 0 && value[0] >= 0x80 {
		coefficient.Sub(coefficient, new(big.Int).Lsh(big.NewInt(1), uint(8*len(value))))
	}
	return append(text, decimal.NewFromBigInt(coefficient, -scale).String()...)
}
