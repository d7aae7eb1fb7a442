package parquet

import (
	"slices"

	"github.com/parquet-go/parquet-go"

	"github.com/editgo/edit-go/importers"
)

// A piece is the rows that one column has in one batch. They stay in their pages.
type piece struct {
	*chunk
	// after is how many records come before it.
	after int64
	// places has, for each row, the position of its value in those of its run, from 1; or 0 for null.
	places []int32
	runs   []run
	done   bool
	failed error
}

// A run is the rows of a piece, up to end, that are in one page.
type run struct {
	*values
	page parquet.Page
	end  int
}

func (p *piece) release() {
	for _, r := range p.runs {
		parquet.Release(r.page)
	}
	p.runs = p.runs[:0]
}

// firstInvalid returns the first row whose string is not UTF-8, or the number of rows.
func (p *piece) firstInvalid() int {
	start := 0
	for _, r := range p.runs {
		if r.isInvalid != nil {
			if at := slices.IndexFunc(p.places[start:r.end], func(place int32) bool { return place > 0 && r.isInvalid(int(place-1)) }); at >= 0 {
				return start + at
			}
		}
		start = r.end
	}
	return len(p.places)
}

// cells returns a piece that has been read.
func (p *piece) cells() importers.Column {
	at := 0 // rows are asked for in order, in one pass or several
	column := importers.Column{Text: func(text []byte, row int) []byte {
		if p.places[row] == 0 {
			return text
		}
		if at > 0 && row < p.runs[at-1].end {
			at = 0
		}
		for row >= p.runs[at].end {
			at++
		}
		return p.runs[at].text(text, int(p.places[row]-1))
	}}
	if p.typ.Kind() == parquet.ByteArray {
		column.IsString = func(row int) bool { return p.places[row] > 0 }
	}
	first := p.runs[0].values
	if first.numbers != nil {
		column.Numbers = func(coefficients []int64, scales []uint8) {
			start := 0
			for _, r := range p.runs {
				r.numbers(p.places[start:r.end], coefficients[start:r.end], scales[start:r.end])
				start = r.end
			}
		}
	}
	if first.count < 8*len(p.places) && first.isDictionary && !slices.ContainsFunc(p.runs, func(r run) bool { return r.values != first }) {
		column.Entries, column.EntryCount = p.places, first.count+1
	}
	return column
}
