package store

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"github.com/editgo/edit-go/format"
)

// Distinct reports whether it can show cheaply that no two rows agree on some columns, which have no nulls.
func (t *Table) Distinct(columns []int) bool {
	if len(t.Blocks) == 0 || slices.ContainsFunc(columns, func(column int) bool { return !t.isComparable(column) }) {
		return false
	}
	least, sizes, cells := make([]int64, len(columns)), make([]int64, len(columns)), 1.0
	for i, column := range columns {
		if least[i], sizes[i] = t.extent(column); t.isPlainText(column) {
			return t.distinctHashes(columns)
		}
		cells *= float64(sizes[i])
	}
	if cells > max(1<<27, 16*float64(t.Rows)) {
		return t.distinctHashes(columns)
	}

	// Codes and close whole numbers fit a bitmap.
	seen := make([]uint64, int64(cells)/64+1)
	return t.allWindows(columns, func(i int, places, values []int64) {
		size, least := sizes[i], least[i]
		for row, value := range values {
			places[row] = places[row]*size + value - least
		}
	}, func(places []int64) bool {
		for _, place := range places {
			word, bit := &seen[place>>6], uint64(1)<<(place&63)
			if *word&bit != 0 {
				return false
			}
			*word |= bit
		}
		return true
	})
}

// distinctHashes is Distinct for any keys. Rows whose hashes differ do so too; the rare clash leaves the question to the engine.
func (t *Table) distinctHashes(columns []int) bool {
	const slotsPerRow, slotSize = 2, 4
	if t.Rows*slotsPerRow*slotSize > t.space.budget.total {
		return false
	}
	slots := make([]uint32, slotsPerRow*t.Rows)
	return t.allWindows(columns, func(_ int, hashes, values []int64) {
		for row, value := range values {
			hashes[row] = int64(maphash.Comparable(seed, [2]int64{hashes[row], value}))
		}
	}, func(hashes []int64) bool {
		for _, hash := range hashes {
			at, _ := bits.Mul64(uint64(hash), uint64(len(slots)))
			mark := max(uint32(hash), 1)
			for ; slots[at] != 0; at = (at + 1) % uint64(len(slots)) {
				if slots[at] == mark {
					return false
				}
			}
			slots[at] = mark
		}
		return true
	})
}

// allWindows folds the values of some columns into one key for each row, and
// reports whether the keys of every window pass a test. A string that has no code is its hash.
func (t *Table) allWindows(columns []int, fold func(i int, keys, values []int64), test func(keys []int64) bool) bool {
	c, allKeys, allValues := t.NewCursor(), make([]int64, WindowSize), make([]int64, WindowSize)
	for _, b := range t.Blocks {
		for c.Open(b); c.Next(); {
			keys, values := allKeys[:c.Len()], allValues[:c.Len()]
			clear(keys)
			for i, column := range columns {
				if t.isPlainText(column) {
					dictionary := c.Dictionary(column)
					for row, tag := range c.Tags(column) {
						values[row] = int64(maphash.Bytes(seed, dictionary.At(int(tag))))
					}
				} else {
					Integers(c, column, values)
				}
				fold(i, keys, values)
			}
			if t.Err() != nil || !test(keys) {
				return false
			}
		}
	}
	return true
}

func (t *Table) isPlainText(column int) bool { return t.isText(column) && t.Types[column].Codes == nil }

// isComparable reports whether a column has no nulls, and is of strings or of whole numbers that an int64 holds.
func (t *Table) isComparable(column int) bool {
	typ := t.Types[column]
	return (!typ.Kind.Numeric() || typ.Storage() <= format.Int64) &&
		!slices.ContainsFunc(t.Blocks, func(b *Block) bool { return b.Vectors[column] == nil || b.Vectors[column].tags.least == 0 })
}

// extent returns the range of a column of codes or whole numbers.
func (t *Table) extent(column int) (least, size int64) {
	if codes := t.Types[column].Codes; codes != nil {
		return 0, int64(len(codes.Values))
	}
	least, most := int64(math.MaxInt64), int64(math.MinInt64)
	for _, b := range t.Blocks {
		least, most = min(least, b.Vectors[column].low.least), max(most, b.Vectors[column].low.most)
	}
	return least, most - least + 1
}
