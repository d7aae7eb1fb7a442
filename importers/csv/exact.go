package csv

import (
	"errors"
	"io"
	"iter"

	"github.com/editgo/edit-go/importers"
)

// Exact yields the records of a file that an engine has written, after its header. Cells
// keep every byte, and one that is empty with no quotes is nil. A record is valid until the next.
func Exact(file io.Reader) iter.Seq2[[][]byte, error] {
	return func(yield func([][]byte, error) bool) {
		r := &Reader{text: &importers.Text{Reader: file}, dialect: dialect{separator: ',', quotes: `"`, isQuote: [256]bool{'"': true}, keepsCR: true}}
		var record [][]byte
		for cells, first := new(importers.Cells), 1; ; first = 0 {
			cells.Reset()
			if _, err := r.Next(cells); errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				yield(nil, err)
				return
			}
			if r.split(cells) >= 0 {
				yield(nil, io.ErrUnexpectedEOF)
				return
			}
			for i := first; i < len(cells.Ends); i++ {
				record = record[:0]
				for _, span := range cells.Row(i) {
					if record = append(record, cells.Cell(span)); span.Start == span.End && !cells.IsEmptyString(span) {
						record[len(record)-1] = nil
					}
				}
				if !yield(record, nil) {
					return
				}
			}
		}
	}
}
