package edit

import (
	"cmp"
	"context"
	"crypto/rand"
	"iter"
	"os"
	"path/filepath"
	"sync"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/program"
)

// isCopied reports whether d is written as CSV straight from the engine's memory. An empty result needs no query, which counts on small data.
func (d *Dataset) isCopied() bool { return d.Len > 0 && d.result.executor.IsEmbedded() }

func (d *Dataset) copyCSV(ctx context.Context, path string) error {
	// Exact numbers and codes are spelt last, so they are sorted in their small form.
	q := d.plan.Query(func(f program.Field) fn.Expr {
		if t := f.Value.Type(); fn.IsNullLiteral(f.Unread) && (t.Kind == format.String || t.IsExact()) {
			return f.Value
		}
		return f.Text()
	})
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = csv.WriteHeader(file, d.Fields); err == nil {
		err = d.result.executor.WriteCSV(ctx, q, file)
	}
	return cmp.Or(err, file.Close())
}

// textRows returns the Rows of an importers.Table, which can be read until done is called. The embedded engine
// gives them in a temporary file, since its driver would hold them all in memory and box each cell.
func (d *Dataset) textRows(ctx context.Context) (rows iter.Seq2[[][]byte, error], done func()) {
	if !d.isCopied() {
		return d.queriedRows(ctx), func() {}
	}
	path := filepath.Join(d.result.tempDir, "text-"+rand.Text())
	spell := sync.OnceValue(func() error { return d.copyCSV(ctx, path) }) // a form may refuse d without it, or read it twice
	return func(yield func([][]byte, error) bool) {
		var file *os.File
		err := spell()
		if err == nil {
			file, err = os.Open(path)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		for row, err := range csv.Exact(file) {
			if err = cmp.Or(err, ctx.Err()); !yield(row, err) || err != nil {
				return
			}
		}
	}, func() { _ = os.Remove(path) } // the engine removes the folder in the end
}

func (d *Dataset) queriedRows(ctx context.Context) iter.Seq2[[][]byte, error] {
	return func(yield func([][]byte, error) bool) {
		if d.Len == 0 {
			return
		}
		for values, err := range d.result.executor.Rows(ctx, d.plan.Query(program.Field.Text)) {
			row := make([][]byte, len(values))
			for i, value := range values {
				if value != nil {
					row[i] = format.AppendText([]byte{}, value)
				}
			}
			if !yield(row, err) {
				return
			}
		}
	}
}
