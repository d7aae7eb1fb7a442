package load

import (
	"context"
	"io"
	"iter"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// A Spelling is how an input writes its values.
type Spelling struct {
	layout format.Layout
	traits importers.Traits
	votes  map[*dilemma]*votes
}

// PlainSpelling is that of text which comes from no file.
var PlainSpelling = &Spelling{traits: importers.Traits{Typed: true}}

func (l *loader) spelling() *Spelling {
	s := &Spelling{l.format.Layout, l.traits, l.fileVotes}
	s.layout.Header = format.HeaderYes
	return s
}

// firstVotes returns the votes that a loader starts with: none, unless it rereads cells of an input.
func (l *loader) firstVotes() map[*dilemma]*votes {
	first := map[*dilemma]*votes{decimalMarks: {}, dateOrders: {}}
	if r, ok := l.reader.(*rowReader); ok {
		for d, v := range r.votes {
			first[d].add(*v)
		}
	}
	return first
}

// Reread loads rows of two texts as if they were in the input: the first as a
// cell of a field, and the second, which must not be blank, as a carried column.
func (s *Spelling) Reread(ctx context.Context, rows iter.Seq2[[]format.Value, error], field format.Field, space *store.Space) (*Loaded, error) {
	next, stop := iter.Pull2(rows)
	defer stop()
	reader := &rowReader{header: []string{field.Name, field.Name + " as text"}, next: next, Spelling: s}
	return Load(ctx, reader, &format.Format{Fields: []format.Field{field}, Layout: s.layout}, space, 1)
}

// A rowReader is an importers.Reader for the rows of a query.
type rowReader struct {
	*Spelling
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
