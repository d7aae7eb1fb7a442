package store

import (
	"math"

	"github.com/editgo/edit-go/format"
)

// Distinct reports whether it can show cheaply that no two rows agree on some
// columns. It can for codes and close whole numbers, which fit a bitmap.
func (t *Table) Distinct(columns []int) bool {
	least, sizes, cells := make([]int64, len(columns)), make([]int64, len(columns)), 1.0
	for i, column := range columns {
		var ok bool
		if least[i], sizes[i], ok = t.extent(column); !ok {
			return false
		}
		cells *= float64(sizes[i])
	}
	if cells > max(1<<27, 16*float64(t.Rows)) {
		return false
	}

	seen, c := make([]uint64, int64(cells)/64+1), t.NewCursor()
	var places, values [WindowSize]int64
	for _, b := range t.Blocks {
		for c.Open(b); c.Next(); {
			places, values := places[:c.Len()], values[:c.Len()]
			clear(places)
			for i, column := range columns {
				Integers(c, column, values)
				size, least := sizes[i], least[i]
				for row, value := range values {
					places[row] = places[row]*size + value - least
				}
			}
			for _, place := range places {
				word, bit := &seen[place>>6], uint64(1)<<(place&63)
				if *word&bit != 0 {
					return false
				}
				*word |= bit
			}
		}
	}
	return true
}

// extent returns the range of a column of codes or whole numbers with no nulls.
func (t *Table) extent(column int) (least, size int64, ok bool) {
	typ := t.Types[column]
	whole := typ.Kind == format.Date || typ.Kind == format.Boolean || typ.Kind.Numeric() && typ.Storage() <= format.Int64
	if typ.Codes == nil && !whole || len(t.Blocks) == 0 {
		return 0, 0, false
	}
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, b := range t.Blocks {
		v := b.Vectors[column]
		if v == nil || v.tags.least == 0 {
			return 0, 0, false
		}
		least, most = min(least, v.low.least), max(most, v.low.most)
	}
	if typ.Codes != nil {
		return 0, int64(len(typ.Codes.Values)), true
	}
	return least, most - least + 1, true
}
