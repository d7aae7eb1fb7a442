package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Numbers can be read with two decimal marks, and dates in two orders. A column
// is read the way that most of its cells need, which the first records usually
// show. Where they do not, cells wait as text until the whole file has had its say.

// A dilemma is two ways to read the cells of a column.
type dilemma struct {
	readings [2]byte
	// vote returns the reading that a cell speaks for, or -1. It is firm if the
	// cell cannot be read the other way, and weak if that gives another value.
	vote func(cell []byte, traits importers.Traits) (reading int, firm bool)
	// complaint takes the field and one of its cells.
	complaint string
}

var decimalMarks = &dilemma{
	readings: [2]byte{'.', ','},
	vote: func(cell []byte, traits importers.Traits) (int, bool) {
		if !bytes.ContainsAny(cell, ".,") {
			return -1, false
		}
		reads := func(mark byte) bool {
			_, err := format.ParseNumber(cell, mark)
			return !errors.Is(err, format.ErrNotNumber)
		}
		switch point, comma := reads('.'), reads(','); {
		case point != comma:
			return firmly(point, comma)
		case !point:
			return -1, false
		case bytes.ContainsRune(cell, '.'):
			return 0, traits.Separator == ','
		}
		return 1, false
	},
	complaint: `the numbers in %s, such as %s, read both with decimals and with thousands; ` +
		`name the decimal mark with LAYOUT { DECIMAL "."; } or LAYOUT { DECIMAL ","; }`,
}

var dateOrders = &dilemma{
	readings: [2]byte{format.DayFirst, format.MonthFirst},
	vote: func(cell []byte, _ importers.Traits) (int, bool) {
		a, dayFirst := format.ParseDate(cell, format.DayFirst)
		b, monthFirst := format.ParseDate(cell, format.MonthFirst)
		if dayFirst && monthFirst && a != b {
			return 0, false
		}
		return firmly(dayFirst, monthFirst)
	},
	complaint: `the dates in %s, such as %s, read both with the day first and with the month first; ` +
		`say which with LAYOUT { DATES "dd/MM/yyyy"; } or LAYOUT { DATES "MM/dd/yyyy"; }`,
}

// firmly returns the vote of a cell that can be read in only one way, or none.
func firmly(first, second bool) (reading int, firm bool) {
	switch {
	case first == second:
		return -1, false
	case first:
		return 0, true
	}
	return 1, true
}

func dilemmaOf(kind format.Kind) *dilemma {
	switch {
	case kind.Numeric():
		return decimalMarks
	case kind == format.Date:
		return dateOrders
	}
	return nil
}

// votes counts the cells that speak for each reading.
type votes struct {
	firm, weak [2]int
	example    string // of a weak one
}

func (v *votes) cast(d *dilemma, cell []byte, traits importers.Traits) {
	switch reading, firm := d.vote(cell, traits); {
	case firm:
		v.firm[reading]++
	case reading >= 0:
		if v.weak[reading]++; v.example == "" {
			v.example = string(cell)
		}
	}
}

func (v *votes) add(other votes) {
	for i := range v.firm {
		v.firm[i], v.weak[i] = v.firm[i]+other.firm[i], v.weak[i]+other.weak[i]
	}
	v.example = cmp.Or(v.example, other.example)
}

// allowsWeak reports whether a field has room for three decimals, which makes its weak votes count.
func allowsWeak(f format.Field) bool { return f.Decimals >= 3 }

// winner returns the reading that the firm votes settle for a field, or 0.
func (v *votes) winner(d *dilemma, f format.Field) byte {
	count := v.firm
	if count == [2]int{} {
		return 0
	}
	if allowsWeak(f) {
		count = [2]int{count[0] + v.weak[0], count[1] + v.weak[1]}
	}
	if count[1] > count[0] {
		return d.readings[1]
	}
	return d.readings[0]
}

// sampleReadings sets the readings that the layout or the first records settle.
func (l *loader) sampleReadings() error {
	mark, err := l.format.Layout.DecimalMark()
	mark = l.traits.DecimalMark(mark)
	l.readings, l.fileVotes = make([]byte, len(l.columns)), l.firstVotes()
	for i, column := range l.columns {
		switch d := dilemmaOf(column.Kind); {
		case d == decimalMarks && mark != 0:
			l.readings[i] = mark
		case d == dateOrders && l.format.Layout.Dates.IsStated():
			l.readings[i] = format.DayFirst // the pattern is read in its place
		case d != nil:
			v := l.sample(d, column)
			if l.readings[i] = v.winner(d, column.Field); l.readings[i] != 0 {
				l.fileVotes[d].add(v)
			}
		}
	}
	return err
}

func (l *loader) sample(d *dilemma, column Column) (v votes) {
	for _, b := range l.head {
		for row := b.first; row < min(len(b.cells.Ends), importers.SampleRows); row++ {
			if cells := b.cells.Row(row); column.Cell >= 0 && column.Cell < len(cells) {
				v.cast(d, bytes.TrimSpace(b.cells.Cell(cells[column.Cell])), l.traits)
			}
		}
	}
	return v
}

// putOff keeps the column's cells in a block as text, and counts their votes.
func (c *converter) putOff(cells *importers.Cells, spans []importers.Span, records []int32, block *store.Block, traits importers.Traits) {
	c.strings.Reset(len(records))
	for row, record := range records {
		if cell := bytes.TrimSpace(cells.Cell(spans[record])); len(cell) > 0 && !c.isMissing(cell) {
			c.strings.Set(row, cell)
			c.votes.cast(dilemmaOf(c.Kind), cell, traits)
		}
	}
	c.waiting = append(c.waiting, block)
}

// settleReadings decides the readings that are still open, and converts the cells that waited for them.
func (l *loader) settleReadings(workers []*worker) error {
	own := make([]votes, len(l.columns))
	for _, w := range workers {
		for i, c := range w.converters {
			if c.waiting != nil {
				own[i].add(c.votes)
				l.fileVotes[dilemmaOf(c.Kind)].add(c.votes)
			}
		}
	}
	for i, column := range l.columns {
		d, v := dilemmaOf(column.Kind), own[i]
		if d == nil {
			continue
		}
		reading := cmp.Or(v.winner(d, column.Field), l.fileVotes[d].winner(d, format.Field{}))
		switch {
		case reading != 0:
		case v.weak[1] == 0 && (v.weak[0] == 0 || allowsWeak(column.Field)):
			reading = d.readings[0]
		case v.weak[0] == 0 && allowsWeak(column.Field):
			reading = d.readings[1]
		default:
			return fmt.Errorf(d.complaint, column.Name, v.example)
		}
		for _, w := range workers {
			c := w.converters[i]
			c.reading, c.days = reading, nil
			for _, block := range c.waiting {
				c.resume(l.space, block, vectorsPerColumn*i)
			}
		}
	}
	return nil
}

// checkLateMark refuses a source that settled its decimal mark only after text in it had chosen the other.
func (l *loader) checkLateMark(workers []*worker) error {
	mark := l.reader.Traits().Decimal
	if mark == l.traits.Decimal {
		return nil
	}
	for i, c := range workers[0].converters {
		if c.Kind.Numeric() && cmp.Or(l.readings[i], c.reading) != mark {
			return fmt.Errorf(`%s has numbers typed as text with a decimal comma, and the input has true decimals too; `+
				`to read both, say LAYOUT { DECIMAL ","; }`, c.Name)
		}
	}
	return nil
}

// resume converts the text that putOff kept in a block's vector.
func (c *converter) resume(space *store.Space, block *store.Block, vector int) {
	cursor := store.NewTable(space, nil, nil).NewCursor()
	c.reset(block.Rows)
	row := 0
	for cursor.Open(block); cursor.Next(); {
		dictionary := cursor.Dictionary(vector)
		for _, tag := range cursor.Tags(vector) {
			if tag != 0 {
				c.set(row, dictionary.At(int(tag)))
			}
			row++
		}
	}
	c.finish(space, block.Vectors[vector:])
}
