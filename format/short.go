package format

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// ShortDigits is the most digits of a short number, which is coefficient / 10^scale with a scale below that.
const ShortDigits = 18

// These stand in place of the scale of a short number.
const (
	// NoValue is for an empty cell, and has the coefficient 0.
	NoValue = math.MaxUint8 - iota
	// NotShort is for any other cell, whose text must then be read.
	NotShort
)

// A Span is where a cell is in some text.
type Span struct{ Start, End uint32 }

var tens = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// ParseShorts is a quick first try before ParseNumber, on the spans at some positions. It
// reads only digits, with a minus and a decimal mark at most, and leaves trailing zeros in.
//
// Most of loading is spent here. It takes eight bytes at a time, since a loop over
// single digits ends where the processor cannot foresee.
func ParseShorts(text []byte, spans []Span, positions []int32, mark byte, coefficients []int64, scales []uint8) {
	coefficients, scales = coefficients[:len(positions)], scales[:len(positions)]
	for i, position := range positions {
		span := spans[position]
		if end, size := int(span.End), span.End-span.Start; size <= 8 && end >= 8 && end <= len(text) {
			if word := digitWord(binary.LittleEndian.Uint64(text[end-8:end]), size); nonDigits(word) == 0 {
				coefficients[i], scales[i] = wordValue(word), uint8((size-1)>>8) // NoValue if it is empty
				continue
			}
		}
		coefficients[i], scales[i] = ParseShort(text[span.Start:span.End], mark)
	}
}

// ParseShort is ParseShorts for one cell.
func ParseShort(text []byte, mark byte) (coefficient int64, scale uint8) {
	if len(text) == 0 {
		return 0, NoValue
	}
	sign := int64(1)
	if text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) == 0 || len(text) > ShortDigits {
		return 0, NotShort
	}
	for len(text) > 0 {
		size, room := min(len(text), 8), text[:cap(text)]
		if len(room) < 8 {
			var padded [8]byte
			copy(padded[:], text)
			room = padded[:]
		}
		word := digitWord(binary.LittleEndian.Uint64(room)<<((64-8*size)&63), uint32(size))
		text = text[size:]
		if others := nonDigits(word); others != 0 {
			at := bits.TrailingZeros64(others) & 56
			if others&(others-1) != 0 || byte(word>>at)^'0' != mark || scale != 0 {
				return 0, NotShort
			}
			if scale = uint8(len(text) + 7 - at/8); scale == 0 {
				return 0, NotShort
			}
			before := uint64(1)<<at - 1
			word, size = word&before<<8|word&(^before<<8), size-1
		}
		coefficient = coefficient*tens[size] + wordValue(word)
	}
	return sign * coefficient, scale
}

const eachByte = 0x0101010101010101

// lastBytes has a mask for each number of a word's last bytes, which are its highest.
var lastBytes = [...]uint64{0, 0xff << 56, 0xffff << 48, 0xffffff << 40, 0xffffffff << 32, 0xffffffffff << 24, 0xffffffffffff << 16, 0xffffffffffffff << 8, math.MaxUint64}

// digitWord returns the last size bytes of a word of text as digits, with zeros before them.
func digitWord(text uint64, size uint32) uint64 { return (text ^ eachByte*'0') & lastBytes[size] }

// nonDigits has a bit for each byte of a word that is no digit, and perhaps for one after a byte that is not ASCII.
func nonDigits(word uint64) uint64 { return (word + eachByte*(0x7f-9) | word) & (eachByte * 0x80) }

// wordValue joins neighbouring digits, then pairs, then fours.
func wordValue(word uint64) int64 {
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10_000<<32 + 1) >> 32)
}

// ShortFloats gives the floats of a column as the short numbers that they print as.
type ShortFloats struct {
	// usual is the scale that is tried first, so that a number may have trailing zeros, up to the scale of an earlier one.
	usual uint8
}

// Next returns a float as ParseShort does a cell. NaN is NoValue.
func (s *ShortFloats) Next(f float64) (coefficient int64, scale uint8) {
	const mostTried = 6
	if whole, ok := inUnits(f, s.usual); ok {
		return whole, s.usual
	} else if math.IsNaN(f) {
		return 0, NoValue
	}
	for scale := s.usual + 1; scale <= mostTried; scale++ {
		if whole, ok := inUnits(f, scale); ok {
			if scale <= KeptZeros {
				s.usual = scale
			}
			return whole, scale
		}
	}
	return 0, NotShort
}

// AppendFloat appends the decimal that a float of so many bits prints as. NaN has none, as pandas means it for null.
func AppendFloat(text []byte, f float64, bits int) []byte {
	if whole, ok := inUnits(f, KeptZeros); ok && bits == 64 {
		return AppendShort(text, whole, KeptZeros)
	} else if math.IsNaN(f) {
		return text
	}
	return strconv.AppendFloat(text, f, 'f', -1, bits)
}

// KeptZeros is the scale up to which a loaded number may keep its trailing zeros, so that amounts in cents share one scale.
const KeptZeros = 4

// inUnits returns f times 10^scale, if f prints as a decimal that this makes whole. No
// two decimals of 15 digits have the same float, so one that leads back to f is it.
func inUnits(f float64, scale uint8) (int64, bool) {
	unit := float64(tens[scale])
	whole := math.RoundToEven(f * unit)
	return int64(whole), whole/unit == f && math.Abs(whole) < 1e15
}

// MostScale is that of the widest decimals in Arrow and Parquet.
const MostScale = 76

// AppendShort appends coefficient / 10^scale, without trailing zeros. The scale is from 0 to MostScale.
func AppendShort(text []byte, coefficient int64, scale int) []byte {
	size := uint64(coefficient)
	if coefficient < 0 {
		text, size = append(text, '-'), -size
	}
	for ; scale > 0 && size%10 == 0; scale-- {
		size /= 10
	}
	var buffer [len("0.") + MostScale]byte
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
