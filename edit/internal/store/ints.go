package store

import (
	"encoding/binary"
	"math/bits"
)

// Integer is a type that packed numbers go in and come out as.
type Integer interface {
	~int16 | ~int32 | ~int64 | ~uint8 | ~uint16
}

// ints is whole numbers, stored as their distances from the least in as few bytes as those need.
type ints struct {
	least, most int64
	width       int
	data        blob
}

func pack[T Integer](s *Space, values []T) ints {
	if len(values) == 0 {
		return ints{}
	}
	least, most := values[0], values[0]
	for _, v := range values {
		least, most = min(least, v), max(most, v)
	}
	p := ints{least: int64(least), most: int64(most)}
	p.width = [...]int{0, 1, 2, 4, 4, 8, 8, 8, 8}[(bits.Len64(uint64(p.most-p.least))+7)/8]
	if p.width == 0 {
		return p
	}
	data, base := make([]byte, p.width*len(values)), p.least
	switch p.width {
	case 1:
		for i, v := range values[:len(data)] {
			data[i] = byte(int64(v) - base)
		}
	case 2:
		for i, v := range values {
			binary.LittleEndian.PutUint16(data[2*i:], uint16(int64(v)-base))
		}
	case 4:
		for i, v := range values {
			binary.LittleEndian.PutUint32(data[4*i:], uint32(int64(v)-base))
		}
	default:
		for i, v := range values {
			binary.LittleEndian.PutUint64(data[8*i:], uint64(int64(v)-base))
		}
	}
	p.data = s.keep(data)
	return p
}

// unpack fills to with the numbers of p from a position on.
func unpack[T Integer](c *Cursor, p *ints, from int, to []T) {
	data, base := c.table.space.read(p.data, from*p.width, (from+len(to))*p.width, &c.buffer), p.least
	switch p.width {
	case 0:
		for i := range to {
			to[i] = T(base)
		}
	case 1:
		for i, b := range data[:len(to)] {
			to[i] = T(base + int64(b))
		}
	case 2:
		for i := range to {
			to[i] = T(base + int64(binary.LittleEndian.Uint16(data[2*i:])))
		}
	case 4:
		for i := range to {
			to[i] = T(base + int64(binary.LittleEndian.Uint32(data[4*i:])))
		}
	default:
		for i := range to {
			to[i] = T(base + int64(binary.LittleEndian.Uint64(data[8*i:])))
		}
	}
}
