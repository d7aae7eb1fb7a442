package load

import (
	"bytes"
	"context"
	"io"
	"iter"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/program"
)

// A spelling is how a file writes its values.
type spelling struct {
	layout *format.Layout
	traits importers.Traits
	// usual has the reading that the file's own fields settled for each dilemma, or 0.
	usual [len(dilemmas)]byte
}

var dilemmas = [...]*dilemma{decimalMarks, dateOrders}

// stretch returns some stretches with the records of l after them.
func (l *loader) stretch(before []program.Stretch) []program.Stretch {
	s := spelling{layout: &l.format.Layout, traits: l.traits}
	for i, d := range dilemmas {
		s.usual[i] = l.fileVotes[d].winner(d, format.Field{})
	}
	next := program.Stretch{Spelling: s}
	if n := len(before); n > 0 {
		if next.Last = before[n-1].Last; before[n-1].Spelling == s {
			before = before[:n-1]
		}
	}
	for _, block := range l.blocks {
		next.Last += block.Rows
	}
	return append(before, next)
}

// TypedStretches returns the Stretches of a table that is read in place.
func TypedStretches(layout *format.Layout) []program.Stretch {
	return []program.Stretch{{Spelling: spelling{layout: layout, traits: importers.Traits{Typed: true}}}}
}

// firstVotes returns the votes that a loader starts with: none, unless it rereads cells of an input.
func (l *loader) firstVotes() map[*dilemma]*votes {
	first := map[*dilemma]*votes{}
	r, rereads := l.reader.(*rowReader)
	for i, d := range dilemmas {
		if first[d] = new(votes); rereads && r.usual[i] != 0 {
			first[d].firm[bytes.IndexByte(d.readings[:], r.usual[i])]++
		}
	}
	return first
}

// Reread loads rows of two texts: the first as a cell of a field, and the second,
// which must not be blank, as a carried column. They are read as in the file that
// has the spelling of a program.Stretch, or as plain values if that is nil.
func Reread(ctx context.Context, rows iter.Seq2[[]format.Value, error], field format.Field, like any, space *store.Space) (*Loaded, error) {
	s, ok := like.(spelling)
	if !ok {
		s = spelling{layout: new(format.Layout), traits: importers.Traits{Typed: true}}
	}
	layout := format.Layout{Decimal: s.layout.Decimal, Thousands: s.layout.Thousands, Missing: s.layout.Missing, Dates: s.layout.Dates, QuarterT: s.layout.QuarterT}
	next, stop := iter.Pull2(rows)
	defer stop()
	reader := &rowReader{s, []string{field.Name, field.Name + " as text"}, next}
	return Load(ctx, reader, &format.Format{Fields: []format.Field{field}, Layout: layout}, space, 1)
}

// A rowReader is an importers.Reader for the rows of a query.
type rowReader struct {
	spelling
	header []string
	next   func() ([]format.Value, error, bool)
}

func (r *rowReader) Traits() importers.Traits { return r.traits }

func (r *rowReader) Next(cells *importers.Cells) (finish func() error, err error) {
	if r.header != nil {
		for _, name := range r.header {
			cells.Add(name)
		}
		cells.EndRow()
		r.header = nil
	}
	const batchBytes = 1 << 20
	for len(cells.Text) < batchBytes {
		row, err, ok := r.next()
		if err != nil {
			return nil, err
		} else if !ok {
			break
		}
		for _, value := range row {
			cells.Add(format.Text(value))
		}
		cells.EndRow()
	}
	if len(cells.Ends) == 0 {
		return nil, io.EOF
	}
	return nil, nil
}
