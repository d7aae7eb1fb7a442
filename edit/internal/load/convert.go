package load

import (
	"bytes"
	"errors"
	"math"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A converter turns the cells of one column into values, and gathers what is known of them.
type converter struct {
	Column
	missing []string
	// reading is the decimal mark or the order of dates, or 0 while it is not known.
	reading byte
	dates   format.DatePattern
	// periods has the spelling of each text that has been read; none if it is no period.
	periods map[string][]byte

	numbers            store.Numbers
	strings            store.Strings
	mistyped, overlong faults

	// A number has at most wholeDigits and decimals. limits has the least
	// coefficient that is too large at each scale, and greatest the largest so far.
	wholeDigits, decimals int
	limits, greatest      [format.ShortDigits]int64
	// typ holds the numbers that greatest does not.
	typ      format.Type
	hasEmpty bool

	// undecided is set if the block needs the reading and that is not known
	// yet. Its cells are then kept as text, and the block is listed in waiting.
	undecided bool
	waiting   []*store.Block
	votes     votes
}

func newConverter(column Column, missing []string, reading byte, dates format.DatePattern) *converter {
	c := &converter{Column: column, missing: missing, reading: reading, dates: dates, wholeDigits: math.MaxInt32, decimals: math.MaxInt32}
	if c.Length > 0 {
		c.wholeDigits, c.decimals = c.Length-c.Decimals, c.Decimals
	} else if c.Kind == format.Integer {
		c.wholeDigits, c.decimals = format.MaxDigits, 0
	}
	for scale := range c.limits {
		if c.greatest[scale] = -1; scale <= c.decimals {
			c.limits[scale] = int64(math.Pow10(min(c.wholeDigits, format.ShortDigits-scale) + scale))
		}
	}
	return c
}

func (c *converter) isText() bool { return c.Kind == format.String || c.Kind.IsSpelt() }

func (c *converter) reset(rows int) {
	if c.undecided = false; c.isText() {
		c.strings.Reset(rows)
	} else {
		c.numbers.Reset(rows)
	}
	c.mistyped.reset(rows)
	c.overlong.reset(rows)
}

// convert sets the rows from first on to the column's cells of some records.
func (c *converter) convert(cells *importers.Cells, records []int32, first int) {
	if c.Cell < 0 {
		c.hasEmpty = true
		return
	}
	text, spans := cells.Text, cells.Spans[c.Cell:]
	plainNumbers := c.Kind.Numeric() && c.missing == nil
	verbatim := c.Verbatim && c.Kind == format.String
	for i, record := range records {
		span := spans[record]
		cell := text[span.Start:span.End]
		if plainNumbers {
			if coefficient, scale, ok := format.ParseShort(cell, c.reading); ok && c.setShort(first+i, coefficient, scale) {
				continue
			}
		}
		switch cell = trim(cell); {
		case verbatim && (span.Start < span.End || cells.IsEmptyString(span)) && (c.missing == nil || !c.isMissing(cell)):
			c.strings.Set(first+i, text[span.Start:span.End])
		case len(cell) == 0 || c.missing != nil && c.isMissing(cell):
			c.hasEmpty = true
		case c.Kind == format.String:
			c.strings.Set(first+i, cell)
		default:
			c.set(first+i, cell)
		}
	}
}

// set converts a cell that is not empty, of any kind but String.
func (c *converter) set(row int, cell []byte) {
	switch c.Kind {
	case format.Boolean:
		c.setBoolean(row, cell)
	case format.Date:
		c.setDate(row, cell)
	case format.Period, format.Interval, format.Duration:
		c.setPeriod(row, cell)
	default:
		c.setNumber(row, cell)
	}
}

func (c *converter) isMissing(cell []byte) bool {
	for _, missing := range c.missing {
		if string(cell) == missing {
			return true
		}
	}
	return false
}

// keptZeros is the scale up to which trailing zeros stay. Amounts in cents then
// share one scale, and a padded column does not use up the digits of exact arithmetic.
const keptZeros = 4

// setShort converts the usual number, which is short and fits its field, and reports whether this is one.
func (c *converter) setShort(row int, coefficient int64, scale int) bool {
	for scale > min(c.decimals, keptZeros) && coefficient%10 == 0 {
		coefficient, scale = coefficient/10, scale-1
	}
	if !c.admit(max(coefficient, -coefficient), scale) {
		return false
	}
	c.numbers.Set(row, coefficient, scale)
	return true
}

// admit reports whether a coefficient of some size is short and fits its field, and takes note of it if so.
func (c *converter) admit(size int64, scale int) bool {
	if size > c.greatest[scale] {
		if size >= c.limits[scale] {
			return false
		}
		c.greatest[scale] = size
	}
	return true
}

func (c *converter) setNumber(row int, cell []byte) {
	if coefficient, scale, ok := format.ParseShort(cell, c.reading); ok && c.setShort(row, coefficient, scale) {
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

func (c *converter) setBoolean(row int, cell []byte) {
	switch value, ok := format.ParseBoolean(cell); {
	case !ok:
		c.mistyped.set(row, cell)
	case value:
		c.numbers.Set(row, 1, 0)
	default:
		c.numbers.Set(row, 0, 0)
	}
}

func (c *converter) setDate(row int, cell []byte) {
	var day format.Day
	var ok bool
	if c.dates.IsStated() {
		day, ok = c.dates.Parse(cell)
	} else {
		day, ok = format.ParseDate(cell, c.reading)
	}
	switch {
	case ok:
		c.numbers.Set(row, int64(day), 0)
	case c.reading == 0:
		c.undecided = true
	default:
		c.mistyped.set(row, cell)
	}
}

func (c *converter) setPeriod(row int, cell []byte) {
	const mostRemembered = 1 << 16
	period, known := c.periods[string(cell)]
	if !known {
		if text, ok := c.Kind.Spelling(string(cell)); ok {
			period = []byte(text)
		}
		if c.periods == nil || len(c.periods) == mostRemembered {
			c.periods = map[string][]byte{}
		}
		c.periods[string(cell)] = period
	}
	if period == nil {
		c.mistyped.set(row, cell)
	} else {
		c.strings.Set(row, period)
	}
}

// finish puts the column's vectors at the start of vectors.
func (c *converter) finish(space *store.Space, vectors []*store.Vector) {
	if c.isText() || c.undecided {
		vectors[valueVector] = c.strings.Vector(space)
	} else {
		vectors[valueVector] = c.numbers.Vector(space)
	}
	vectors[mistypedVector], vectors[overlongVector] = c.mistyped.vector(space), c.overlong.vector(space)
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

// faults holds the texts of the few cells in a block that have some fault.
type faults struct {
	texts store.Strings
	rows  int
	any   bool
}

func (f *faults) reset(rows int) { f.rows, f.any = rows, false }

func (f *faults) set(row int, text []byte) {
	if !f.any {
		f.texts.Reset(f.rows)
		f.any = true
	}
	f.texts.Set(row, text)
}

func (f *faults) vector(space *store.Space) *store.Vector {
	if !f.any {
		return nil
	}
	return f.texts.Vector(space)
}
