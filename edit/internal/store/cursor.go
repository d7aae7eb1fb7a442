package store

import (
	"math/bits"
	"strconv"

	"github.com/editgo/edit-go/format"
)

// WindowSize is the most rows that a cursor shows at a time.
const WindowSize = 2048

// A Cursor reads the blocks of a table, a window of rows at a time. What it
// returns is valid until the next call.
type Cursor struct {
	table      *Table
	block      *Block
	start, end int

	dictionaries map[int]Dictionary
	buffer       []byte
	tags         [WindowSize]int32
	low, high    [WindowSize]int64
}

// NewCursor returns a cursor that is in no block.
func (t *Table) NewCursor() *Cursor {
	return &Cursor{table: t, block: &Block{}, dictionaries: map[int]Dictionary{}}
}

// Open moves to before the first window of a block.
func (c *Cursor) Open(b *Block) {
	c.block, c.start, c.end = b, 0, 0
	clear(c.dictionaries)
}

// Next moves to the next window, and reports whether the block has one.
func (c *Cursor) Next() bool {
	c.start, c.end = c.end, min(c.end+WindowSize, c.block.Rows)
	return c.start < c.end
}

// Len returns the number of rows in the window.
func (c *Cursor) Len() int { return c.end - c.start }

// Before returns the number of rows in the table before the window.
func (c *Cursor) Before() int64 { return c.block.first + int64(c.start) }

var nulls Vector

func (c *Cursor) vector(column int) *Vector {
	if v := c.block.Vectors[column]; v != nil {
		return v
	}
	return &nulls
}

// MayHaveNulls reports whether Tags can have a 0.
func (c *Cursor) MayHaveNulls(column int) bool { return c.vector(column).tags.least <= 0 }

// Tags returns 0 for each null in the window and, for a string, its place in the Dictionary.
func (c *Cursor) Tags(column int) []int32 {
	unpack(c, &c.vector(column).tags, c.start, c.tags[:c.Len()])
	return c.tags[:c.Len()]
}

// Dictionary returns the strings that a column has in the block.
func (c *Cursor) Dictionary(column int) Dictionary {
	d, v := c.dictionaries[column], c.vector(column)
	if d.ends == nil && v.entries > 0 {
		d.ends = make([]int32, v.entries)
		unpack(c, &v.ends, 0, d.ends)
		d.text = c.table.space.read(v.text, 0, int(v.ends.most), new([]byte))
		c.dictionaries[column] = d
	}
	return d
}

var powers = func() (p [format.ShortDigits + 1]int64) {
	p[0] = 1
	for i := 1; i < len(p); i++ {
		p[i] = 10 * p[i-1]
	}
	return p
}()

// Integers fills to with a column's codes, or its coefficients at the column's scale.
func Integers[T Integer](c *Cursor, column int, to []T) {
	v, t := c.vector(column), c.table.Types[column]
	switch {
	case v.codes != nil:
		for i, tag := range c.Tags(column) {
			to[i] = T(v.codes[tag])
		}
	case t.Scale() == 0 || v.tags.width == 0 && tagScale(int32(v.tags.least)) == t.Scale():
		unpack(c, &v.low, c.start, to)
	default:
		unpack(c, &v.low, c.start, to)
		for i, tag := range c.Tags(column) {
			to[i] *= T(powers[t.Scale()-tagScale(tag)])
		}
	}
}

// words calls visit with the two's complement and the scale of each number in the window.
func (c *Cursor) words(column int, visit func(row int, low, high uint64, scale int)) {
	v := c.vector(column)
	unpack(c, &v.low, c.start, c.low[:c.Len()])
	unpack(c, &v.high, c.start, c.high[:c.Len()])
	for i, tag := range c.Tags(column) {
		visit(i, uint64(c.low[i]), uint64(c.high[i]+c.low[i]>>63), tagScale(tag))
	}
}

// Wide fills to with the low and high words of a column's coefficients at the column's scale.
func (c *Cursor) Wide(column int, to [][2]uint64) {
	target := c.table.Types[column].Scale()
	c.words(column, func(row int, low, high uint64, scale int) {
		for ; scale < target; scale += format.ShortDigits {
			factor := uint64(powers[min(target-scale, format.ShortDigits)])
			var carry uint64
			carry, low = bits.Mul64(low, factor)
			high = high*factor + carry
		}
		to[row] = [2]uint64{low, high}
	})
}

// Floats fills to with the floats nearest to a column's numbers.
func (c *Cursor) Floats(column int, to []float64) {
	var text []byte
	c.words(column, func(row int, low, high uint64, scale int) {
		d := format.Decimal{Low: low, High: high, Scale: scale}
		negative := int64(high) < 0
		if negative {
			d.Low, d.High = negate(low, high)
		}
		if d.High == 0 {
			text = strconv.AppendInt(append(strconv.AppendUint(text[:0], d.Low, 10), 'e'), int64(-scale), 10)
			to[row], _ = strconv.ParseFloat(string(text), 64) // the loader has checked the range
		} else {
			to[row] = d.Value().InexactFloat64()
		}
		if negative {
			to[row] = -to[row]
		}
	})
}
