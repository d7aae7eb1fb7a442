package load

import (
	"bytes"
	"errors"
	"math"
	"slices"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
)

// A column of numbers is first taken as short ones, whether they were parsed from
// text or handed over by a typed source. Then all of them are judged together.

// shorts is the numbers of a block before they are judged.
type shorts struct {
	takesShorts  bool
	coefficients []int64
	scales       []uint8
	// uniform is the block's vector, if it could be made without a look at each row.
	uniform *store.Vector
}

// bounds is what a field allows, and what its numbers have needed so far.
type bounds struct {
	// A number has at most wholeDigits and decimals. limits has the least
	// coefficient that is too large at each scale, and greatest the largest so far.
	wholeDigits, decimals int
	limits, greatest      [format.ShortDigits]int64
	// kept is the scale up to which numbers keep their trailing zeros: one that another has needed.
	kept uint8
	// typ holds the numbers that greatest does not.
	typ format.Type
}

func boundsOf(f format.Field) bounds {
	b := bounds{wholeDigits: math.MaxInt32, decimals: math.MaxInt32}
	if f.Length > 0 {
		b.wholeDigits, b.decimals = f.Length-f.Decimals, f.Decimals
	} else if f.Kind == format.Integer {
		b.wholeDigits, b.decimals = format.MaxDigits, 0
	}
	for scale := range b.limits {
		if b.greatest[scale] = -1; scale <= b.decimals {
			b.limits[scale] = int64(math.Pow10(min(b.wholeDigits, format.ShortDigits-scale) + scale))
		}
	}
	return b
}

// admit reports whether a coefficient is short and fits its field, and takes note of it if so.
func (b *bounds) admit(coefficient int64, scale uint8) bool {
	if scale >= format.ShortDigits || coefficient == math.MinInt64 { // which has no size that an int64 holds
		return false
	}
	if size := max(coefficient, -coefficient); size > b.greatest[scale] {
		if size >= b.limits[scale] {
			return false
		}
		b.greatest[scale], b.kept = size, max(b.kept, min(scale, format.KeptZeros))
	}
	return true
}

func mayBeNumber(text string) bool {
	return slices.ContainsFunc(decimalMarks.readings[:], func(mark byte) bool {
		_, err := format.ParseNumber([]byte(text), mark)
		return err == nil
	})
}

// startShorts starts a block whose coefficients and scales the caller fills in, before judgeShorts.
func (c *converter) startShorts(rows int) {
	c.resetFaults(rows)
	c.coefficients, c.scales = c.numbers.Coefficients(rows), slices.Grow(c.scales[:0], rows)[:rows]
}

// judgeShorts keeps the numbers that fit their field, and calls byText for each other row that is not empty.
func (c *converter) judgeShorts(space *store.Space, byText func(row int)) {
	if scale, ok := c.commonScale(); ok {
		if least, most := store.Extremes(c.coefficients); c.admit(least, scale) && c.admit(most, scale) {
			c.uniform = store.Uniform(space, c.coefficients, least, most, int(scale))
			return
		}
	}
	c.numbers.SetScales(c.scales)
	c.hasEmpty = c.hasEmpty || bytes.IndexByte(c.scales, format.NoValue) >= 0
	// passed has, for null and then each scale, a size below which a number needs no look. The last is for all other scales.
	passed := [format.KeptZeros + 3]uint64{1}
	for row, scale := range c.scales {
		coefficient, place := c.coefficients[row], min(int(scale+1), len(passed)-1)
		switch size := uint64(max(coefficient, -coefficient)); {
		case size < passed[place]:
		case !c.setShort(row, coefficient, scale):
			c.numbers.SetNull(row)
			byText(row)
		case scale <= c.kept:
			passed[place] = uint64(c.greatest[scale] + 1)
		}
	}
}

// commonScale returns the scale of all the numbers of the block, if they have one and may keep it.
func (c *converter) commonScale() (scale uint8, ok bool) {
	if len(c.scales) == 0 || c.scales[0] > format.KeptZeros || bytes.Count(c.scales, c.scales[:1]) < len(c.scales) {
		return 0, false
	}
	return c.scales[0], c.scales[0] <= c.kept || slices.ContainsFunc(c.coefficients, func(x int64) bool { return x%10 != 0 })
}

// setShort converts the usual number, which is short and fits its field, and reports whether this is one.
func (c *converter) setShort(row int, coefficient int64, scale uint8) bool {
	for scale < format.ShortDigits && int(scale) > min(c.decimals, int(c.kept)) && coefficient%10 == 0 {
		coefficient, scale = coefficient/10, scale-1
	}
	if !c.admit(coefficient, scale) {
		return false
	}
	c.numbers.Set(row, coefficient, int(scale))
	return true
}

func (c *converter) setNumber(row int, cell []byte) {
	if coefficient, scale := format.ParseShort(cell, c.reading); c.setShort(row, coefficient, scale) {
		return
	}
	if c.reading == 0 && bytes.ContainsAny(cell, ".,") {
		c.undecided = true
		return
	}
	switch d, err := format.ParseNumber(cell, c.reading); {
	case errors.Is(err, format.ErrNotNumber) || c.Kind == format.Integer && d.Scale > 0:
		c.mistyped.set(row, cell)
	case err != nil || d.Scale > c.decimals || d.WholeDigits() > c.wholeDigits:
		c.overlong.set(row, cell)
	default:
		c.typ = format.Common(c.typ, d.Type(c.Kind))
		c.numbers.SetDecimal(row, d)
	}
}

// observedType returns the narrowest type that holds the values so far.
func (c *converter) observedType() format.Type {
	if !c.Kind.Numeric() {
		return format.Type{Kind: c.Kind}
	}
	t := format.Common(c.typ, format.Decimal{}.Type(c.Kind))
	for scale, size := range c.greatest {
		if size >= 0 {
			t = format.Common(t, format.Decimal{Low: uint64(size), Scale: scale}.Type(c.Kind))
		}
	}
	return t
}
