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

// A column's decimal mark is the one that most of its numbers need. The first
// records usually show it. Where they do not, cells with a mark wait as text
// until the whole file has had its say.

// sampleRows is how many records are looked at before any is converted.
const sampleRows = 1000

// votes counts the numbers that speak for a point and for a comma.
type votes struct {
	// firm numbers read one way only, and weak ones also as thousands.
	firm, weak [2]int
	example    string // of a weak one
}

const decimalMarks = ".,"

func (v *votes) cast(cell []byte, traits importers.Traits) {
	if !bytes.ContainsAny(cell, decimalMarks) {
		return
	}
	var reads [2]bool
	for i := range reads {
		_, err := format.ParseNumber(cell, decimalMarks[i])
		reads[i] = !errors.Is(err, format.ErrNotNumber)
	}
	hasPoint := bytes.IndexByte(cell, '.') >= 0
	switch {
	case reads[0] && (!reads[1] || hasPoint && traits.Separator == ','):
		v.firm[0]++
	case reads[1] && !reads[0]:
		v.firm[1]++
	case reads[0] && hasPoint:
		v.weak[0], v.example = v.weak[0]+1, cmp.Or(v.example, string(cell))
	case reads[0]:
		v.weak[1], v.example = v.weak[1]+1, cmp.Or(v.example, string(cell))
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

// winner returns the mark that the firm votes settle for a field, or 0.
func (v *votes) winner(f format.Field) byte {
	count := v.firm
	if count == [2]int{} {
		return 0
	}
	if allowsWeak(f) {
		count = [2]int{count[0] + v.weak[0], count[1] + v.weak[1]}
	}
	if count[1] > count[0] {
		return ','
	}
	return '.'
}

// sampleMarks sets the marks that the layout or the first records settle.
func (l *loader) sampleMarks() error {
	stated, err := l.format.Layout.DecimalMark()
	if l.traits.Typed {
		stated = '.'
	}
	l.marks = make([]byte, len(l.columns))
	for i, column := range l.columns {
		if l.marks[i] = stated; stated != 0 || !column.Kind.Numeric() {
			continue
		}
		var v votes
		for _, b := range l.head {
			for row := b.first; row < min(len(b.cells.Ends), sampleRows); row++ {
				if cells := b.cells.Row(row); column.Cell < len(cells) {
					v.cast(trim(b.cells.Cell(cells[column.Cell])), l.traits)
				}
			}
		}
		if l.marks[i] = v.winner(column.Field); l.marks[i] != 0 {
			l.fileVotes.add(v)
		}
	}
	return err
}

// putOff keeps the column's cells in a block as text, and counts their votes.
func (c *converter) putOff(cells *importers.Cells, records []int32, block *store.Block, traits importers.Traits) {
	c.strings.Reset(len(records))
	for row, record := range records {
		if cell := trim(cells.Cell(cells.Spans[int(record)+c.Cell])); len(cell) > 0 && !c.isMissing(cell) {
			c.strings.Set(row, cell)
			c.votes.cast(cell, traits)
		}
	}
	c.waiting = append(c.waiting, block)
}

// settleMarks decides the marks that are still open, and converts the cells that waited for them.
func (l *loader) settleMarks(workers []*worker) error {
	own := make([]votes, len(l.columns))
	for _, w := range workers {
		for i, c := range w.converters {
			own[i].add(c.votes)
			l.fileVotes.add(c.votes)
		}
	}
	for i, column := range l.columns {
		v := own[i]
		mark := cmp.Or(v.winner(column.Field), l.fileVotes.winner(format.Field{}))
		switch {
		case mark != 0:
		case v.weak[1] == 0 && (v.weak[0] == 0 || allowsWeak(column.Field)):
			mark = '.'
		case v.weak[0] == 0 && allowsWeak(column.Field):
			mark = ','
		default:
			return fmt.Errorf(`the numbers in %s, such as %s, read both with decimals and with thousands; `+
				`name the decimal mark with LAYOUT { DECIMAL "."; } or LAYOUT { DECIMAL ","; }`, column.Name, v.example)
		}
		for _, w := range workers {
			c := w.converters[i]
			c.mark = mark
			for _, block := range c.waiting {
				c.resume(l.space, block, vectorsPerColumn*i)
			}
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
				c.setNumber(row, dictionary.At(int(tag)))
			}
			row++
		}
	}
	c.finish(space, block.Vectors[vector:])
}
