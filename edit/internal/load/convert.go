package load

import (
	"bytes"
	"slices"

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
	layout  *format.Layout
	days    memo[format.Day]
	periods memo[[]byte]

	numbers            store.Numbers
	strings            store.Strings
	mistyped, overlong faults

	shorts
	bounds
	hasEmpty bool

	// undecided is set if the block needs the reading and that is not known
	// yet. Its cells are then kept as text, and the block is listed in waiting.
	undecided bool
	waiting   []*store.Block
	votes     votes
}

func newConverter(column Column, missing []string, reading byte, layout *format.Layout) *converter {
	c := &converter{Column: column, missing: missing, reading: reading, layout: layout, bounds: boundsOf(column.Field)}
	// What stands for a missing value is text, even where it looks like a number.
	c.takesShorts = c.Kind.Numeric() && c.Cell >= 0 && !slices.ContainsFunc(missing, mayBeNumber)
	return c
}

func (c *converter) isText() bool { return c.Kind == format.String || c.Kind.IsSpelt() }

// reset starts a block of nulls.
func (c *converter) reset(rows int) {
	if c.resetFaults(rows); c.isText() {
		c.strings.Reset(rows)
	} else {
		c.numbers.Reset(rows)
	}
}

func (c *converter) resetFaults(rows int) {
	c.undecided = false
	c.mistyped.reset(rows)
	c.overlong.reset(rows)
}

// convert sets the rows from first on to the spans at some positions.
func (c *converter) convert(cells *importers.Cells, spans []importers.Span, positions []int32, first int) {
	text, verbatim := cells.Text, c.Verbatim && c.Kind == format.String
	for i, position := range positions {
		span := spans[position]
		cell := text[span.Start:span.End]
		if !isTrimmed(cell) {
			cell = bytes.TrimSpace(cell)
		}
		switch {
		case c.missing != nil && c.isMissing(cell):
			c.hasEmpty = true
		case verbatim && (span.Start < span.End || cells.IsEmptyString(span)):
			c.strings.Set(first+i, text[span.Start:span.End])
		case len(cell) == 0:
			c.hasEmpty = true
		case c.Kind == format.String:
			c.strings.Set(first+i, cell)
		default:
			c.set(first+i, cell)
		}
	}
}

// repeat gives each row the value and the faults of its source.
func (c *converter) repeat(sources []int32) {
	if c.isText() {
		c.strings.Repeat(sources)
	} else {
		c.numbers.Repeat(sources)
	}
	c.mistyped.repeat(sources)
	c.overlong.repeat(sources)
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
	if !c.layout.Dates.IsStated() {
		day, ok = format.ParseYearFirst(cell) // which costs less than remembering
	}
	if !ok {
		day, ok = c.days.read(cell, func() (format.Day, bool) {
			if c.layout.Dates.IsStated() {
				return c.layout.Dates.Parse(cell)
			}
			return format.ParseDate(cell, c.reading)
		})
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
	period, ok := c.periods.read(cell, func() ([]byte, bool) {
		text, ok := c.Kind.Spelling(c.layout.Respell(string(cell)))
		return []byte(text), ok
	})
	if ok {
		c.strings.Set(row, period)
	} else {
		c.mistyped.set(row, cell)
	}
}

// A memo remembers what texts were read as, where they are costly to read and likely to come again.
type memo[T any] map[string]memoEntry[T]

type memoEntry[T any] struct {
	value T
	ok    bool
}

func (m *memo[T]) read(text []byte, parse func() (T, bool)) (T, bool) {
	const mostEntries, longestText = 1 << 16, 64
	if entry, known := (*m)[string(text)]; known {
		return entry.value, entry.ok
	}
	if *m == nil || len(*m) == mostEntries {
		*m = memo[T]{}
	}
	value, ok := parse()
	if len(text) <= longestText {
		(*m)[string(text)] = memoEntry[T]{value, ok}
	}
	return value, ok
}

// finish puts the column's vectors at the start of vectors.
func (c *converter) finish(space *store.Space, vectors []*store.Vector) {
	switch {
	case c.isText() || c.undecided:
		vectors[valueVector] = c.strings.Vector(space)
	case c.uniform != nil:
		vectors[valueVector], c.uniform = c.uniform, nil
	default:
		vectors[valueVector] = c.numbers.Vector(space)
	}
	vectors[mistypedVector], vectors[overlongVector] = c.mistyped.vector(space), c.overlong.vector(space)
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

func (f *faults) repeat(sources []int32) {
	if f.any {
		f.texts.Repeat(sources)
	}
}

func (f *faults) vector(space *store.Space) *store.Vector {
	if !f.any {
		return nil
	}
	return f.texts.Vector(space)
}
