package store

import (
	"math/bits"

	"github.com/editgo/edit-go/format"
)

// scaleTag returns a number for a scale that is never 0, the tag of null.
func scaleTag(scale int) int16 {
	if scale >= 0 {
		scale++
	}
	return int16(scale)
}

func tagScale(tag int32) int {
	if tag > 0 {
		tag--
	}
	return int(tag)
}

// Numbers builds the vectors of a column of numbers, or of anything else that is held as one.
type Numbers struct {
	low, high []int64
	tags      []int16
}

// Reset starts a vector of so many nulls.
func (n *Numbers) Reset(rows int) {
	n.low, n.tags, n.high = resize(n.low, rows), resize(n.tags, rows), n.high[:0]
	clear(n.low)
	clear(n.tags)
}

// Coefficients starts a vector of so many rows, and returns room for their coefficients. SetScales must follow.
func (n *Numbers) Coefficients(rows int) []int64 {
	n.low, n.high = resize(n.low, rows), n.high[:0]
	return n.low
}

// SetScales makes short numbers of the Coefficients, or nulls where the scale is format.NoValue.
func (n *Numbers) SetScales(scales []uint8) {
	n.tags = resize(n.tags, len(scales))
	for row, scale := range scales {
		n.tags[row] = int16(scale + 1)
	}
}

// SetNull sets a row to null.
func (n *Numbers) SetNull(row int) { n.low[row], n.tags[row] = 0, 0 }

// Repeat sets each row to what its source has, which is itself or an earlier row.
func (n *Numbers) Repeat(sources []int32) {
	repeat(n.low, sources)
	repeat(n.tags, sources)
	repeat(n.high, sources[:len(n.high)])
}

func repeat[T Integer](values []T, sources []int32) {
	for row, source := range sources {
		values[row] = values[source]
	}
}

// Set sets a row to coefficient / 10^scale, where scale is not negative.
func (n *Numbers) Set(row int, coefficient int64, scale int) {
	n.low[row], n.tags[row] = coefficient, int16(scale+1)
}

// SetDecimal sets a row to any number.
func (n *Numbers) SetDecimal(row int, d format.Decimal) {
	low, high := d.Low, d.High
	if d.Negative {
		low, high = negate(low, high)
	}
	n.low[row], n.tags[row] = int64(low), scaleTag(d.Scale)
	// Stored beside a signed low word, the high word of most numbers is 0.
	if high += low >> 63; high != 0 {
		if len(n.high) == 0 {
			n.high = resize(n.high, len(n.low))
			clear(n.high)
		}
		n.high[row] = int64(high)
	}
}

func negate(low, high uint64) (uint64, uint64) {
	low, borrow := bits.Sub64(0, low, 0)
	return low, -high - borrow
}

// Vector returns what has been set.
func (n *Numbers) Vector(s *Space) *Vector {
	tags := pack(s, n.tags)
	if tags.least == 0 && tags.most == 0 {
		return nil
	}
	return &Vector{tags: tags, low: pack(s, n.low), high: pack(s, n.high)}
}

// Uniform returns the vector of coefficients that have one scale and no nulls, given their Extremes.
func Uniform(s *Space, coefficients []int64, least, most int64, scale int) *Vector {
	return &Vector{tags: pack(s, []int16{scaleTag(scale)}), low: packBetween(s, coefficients, least, most)}
}
