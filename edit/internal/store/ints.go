package store

import (
	"math/bits"
	"unsafe"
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

// Extremes returns the least and the greatest of one or more values.
func Extremes[T Integer](values []T) (least, most T) {
	least, most = values[0], values[0]
	for ; len(values) >= 4; values = values[4:] { // so that each comparison need not wait for the last
		v := (*[4]T)(values)
		least, most = min(least, min(min(v[0], v[1]), min(v[2], v[3]))), max(most, max(max(v[0], v[1]), max(v[2], v[3])))
	}
	for _, v := range values {
		least, most = min(least, v), max(most, v)
	}
	return least, most
}

func pack[T Integer](s *Space, values []T) ints {
	if len(values) == 0 {
		return ints{}
	}
	least, most := Extremes(values)
	return packBetween(s, values, least, most)
}

func packBetween[T Integer](s *Space, values []T, least, most T) ints {
	p := ints{least: int64(least), most: int64(most)}
	p.width = [...]int{0, 1, 2, 4, 4, 8, 8, 8, 8}[(bits.Len64(uint64(p.most-p.least))+7)/8]
	if p.width == 0 {
		return p
	}
	data := make([]byte, p.width*len(values))
	switch p.width {
	case 1:
		shift(data, values, -p.least)
	case 2:
		shift(view[uint16](data), values, -p.least)
	case 4:
		shift(view[uint32](data), values, -p.least)
	default:
		shift(view[int64](data), values, -p.least)
	}
	p.data = s.keep(data)
	return p
}

// unpack fills to with the numbers of p from a position on.
func unpack[T Integer](c *Cursor, p *ints, from int, to []T) {
	data := c.table.space.read(p.data, from*p.width, (from+len(to))*p.width, &c.buffer)
	switch p.width {
	case 0:
		for i := range to {
			to[i] = T(p.least)
		}
	case 1:
		shift(to, data, p.least)
	case 2:
		shift(to, view[uint16](data), p.least)
	case 4:
		shift(to, view[uint32](data), p.least)
	default:
		shift(to, view[int64](data), p.least)
	}
}

// view returns bytes as numbers in the machine's order, which will do as they never leave the process.
func view[T uint16 | uint32 | int64](data []byte) []T {
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(data))), len(data)/int(unsafe.Sizeof(T(0))))
}

// shift adds the same to each number. Every stored value passes here twice, and the compiler unrolls no loop.
func shift[To, From Integer | ~uint32](to []To, from []From, by int64) {
	offset, i := To(by), 0
	for ; i+8 <= len(to); i += 8 {
		t, f := (*[8]To)(to[i:]), (*[8]From)(from[i:])
		t[0], t[1], t[2], t[3] = To(f[0])+offset, To(f[1])+offset, To(f[2])+offset, To(f[3])+offset
		t[4], t[5], t[6], t[7] = To(f[4])+offset, To(f[5])+offset, To(f[6])+offset, To(f[7])+offset
	}
	for ; i < len(to); i++ {
		to[i] = To(from[i]) + offset
	}
}
