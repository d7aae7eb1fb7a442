package load

import (
	"context"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/program"
)

// Parts loads several files as one input. Each has its own header, order of
// columns and decimal marks, and their records follow one another.
type Parts struct {
	// whole gathers the columns and blocks of all the parts.
	whole     loader
	workers   []*worker
	threads   int
	notes     []string
	stretches []program.Stretch
	// positions has the position in whole of each column, by its name in lower case.
	positions map[string]int
}

// NewParts starts an input that is read on so many threads.
func NewParts(f *format.Format, space *store.Space, threads int) *Parts {
	return &Parts{whole: loader{format: f, space: space}, threads: threads, positions: map[string]int{}}
}

// Add reads one file. Its name, if it has one, starts the notes on it.
func (p *Parts) Add(ctx context.Context, name string, reader importers.Reader) error {
	var notes []string
	for more := true; more; {
		l := &loader{format: p.whole.format, reader: reader, traits: reader.Traits(), space: p.whole.space}
		workers, err := l.read(ctx, p.threads)
		if err != nil {
			return err
		}
		notes = append(notes, l.notes(workers)...)
		p.stretches = l.stretch(p.stretches)
		p.absorb(l, workers)
		continuer, ok := reader.(importers.Continuer)
		more = ok && continuer.Continue()
	}
	if noter, ok := reader.(importers.Noter); ok {
		notes = slices.Concat(noter.Notes(), notes)
	}
	for _, note := range notes {
		if name != "" {
			note = name + ": " + note
		}
		p.notes = append(p.notes, note)
	}
	return nil
}

// absorb moves the vectors and converters of a part to the positions that their columns have in the whole.
func (p *Parts) absorb(l *loader, workers []*worker) {
	positions := make([]int, len(l.columns))
	for i, column := range l.columns {
		key := strings.ToLower(column.Name)
		if _, known := p.positions[key]; !known || i < len(l.format.Fields) && len(p.workers) == 0 {
			p.positions[key], p.whole.columns = len(p.whole.columns), append(p.whole.columns, column)
		}
		if positions[i] = i; i >= len(l.format.Fields) { // in VTL, fields may differ only in case
			positions[i] = p.positions[key]
		}
	}
	for _, block := range l.blocks {
		vectors := make([]*store.Vector, vectorsPerColumn*len(p.whole.columns)+1)
		for i, position := range positions {
			copy(vectors[vectorsPerColumn*position:], block.Vectors[vectorsPerColumn*i:][:vectorsPerColumn])
		}
		vectors[len(vectors)-1] = block.Vectors[len(block.Vectors)-1]
		block.Vectors, p.whole.blocks = vectors, append(p.whole.blocks, block)
	}
	for _, w := range workers {
		converters := make([]*converter, len(p.whole.columns))
		for i, c := range w.converters {
			// Only what it has learnt is still needed, and a glob may have thousands of files.
			c.numbers, c.strings, c.mistyped, c.overlong = store.Numbers{}, store.Strings{Longest: c.strings.Longest, LongestBytes: c.strings.LongestBytes}, faults{}, faults{}
			c.shorts, c.days, c.periods = shorts{}, nil, nil
			converters[positions[i]] = c
		}
		p.workers = append(p.workers, &worker{converters: converters})
	}
}

// Join returns the input. A carried column is null in the parts that lack it.
func (p *Parts) Join() (*Loaded, error) {
	columns := p.whole.columns
	for _, block := range p.whole.blocks {
		lacking := vectorsPerColumn*len(columns) + 1 - len(block.Vectors)
		block.Vectors = slices.Insert(block.Vectors, len(block.Vectors)-1, make([]*store.Vector, lacking)...)
	}
	absent := &converter{Column: Column{Field: format.Field{Kind: format.String}}, hasEmpty: true}
	for _, w := range p.workers {
		w.converters = append(w.converters, make([]*converter, len(columns)-len(w.converters))...)
		for i, c := range w.converters {
			if c == nil {
				w.converters[i] = absent
			}
		}
	}
	loaded := p.whole.describe(p.workers)
	loaded.Notes, loaded.Table.Stretches = append(p.notes, loaded.Notes...), p.stretches
	return loaded, p.whole.space.Err()
}
