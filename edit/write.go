package edit

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/editgo/edit-go/program"
)

// WriteFile writes d to a CSV file, in which null is an empty cell and the empty
// string is "". The file is replaced only once it is whole, and never if it is an input of the run.
func (d *Dataset) WriteFile(ctx context.Context, path string) error {
	if d.err != nil {
		return d.err
	}
	return d.result.writeFiles(output{path, d.csv(ctx)})
}

// WriteCSV writes d as WriteFile does.
func (d *Dataset) WriteCSV(ctx context.Context, w io.Writer) error {
	if d.err != nil {
		return d.err
	}
	file, err := os.CreateTemp(d.result.tempDir, "output-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := d.csv(ctx)(file.Name()); err != nil {
		return err
	}
	_, err = io.Copy(w, file)
	return err
}

func (d *Dataset) csv(ctx context.Context) func(path string) error {
	return func(path string) error {
		if d.Len == 0 {
			return os.WriteFile(path, csvHeader(d.Fields), 0o666)
		}
		return d.result.executor.WriteCSV(ctx, d.plan.Query(program.Field.Text), path)
	}
}

// csvHeader spares the engine a query for each empty result, which counts on small data.
func csvHeader(fields []Field) []byte {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.Name
	}
	var b bytes.Buffer
	_ = csv.NewWriter(&b).WriteAll([][]string{names}) // a buffer does not fail
	return b.Bytes()
}

// WriteDir writes NAME.csv for each dataset, and summary.json, to a folder that
// it makes if need be. No file is replaced until all are whole.
func (r *Result) WriteDir(ctx context.Context, dir string) error {
	var outputs []output
	for _, d := range r.Datasets() {
		if name := d.Name + ".csv"; strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name) {
			return fmt.Errorf("the result %q cannot name a file", d.Name)
		}
		outputs = append(outputs, output{filepath.Join(dir, d.Name+".csv"), d.csv(ctx)})
	}
	summary, err := json.MarshalIndent(r.Summary(), "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return r.writeFiles(append(outputs, output{filepath.Join(dir, "summary.json"), func(path string) error {
		return os.WriteFile(path, append(summary, '\n'), 0o666)
	}})...)
}

// An output is a file to write, and how to write its content to any path.
type output struct {
	path  string
	write func(path string) error
}

// writeFiles writes each output beside its place, and then moves them all there.
func (r *Result) writeFiles(outputs ...output) error {
	drafts := make([]string, 0, len(outputs))
	defer func() {
		for _, draft := range drafts {
			_ = os.Remove(draft) // it is gone if it was moved
		}
	}()
	for _, o := range outputs {
		draft, err := r.draft(o)
		if draft != "" {
			drafts = append(drafts, draft)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", o.path, withoutPath(err))
		}
	}
	for i, o := range outputs {
		if err := os.Rename(drafts[i], o.path); err != nil {
			return err
		}
	}
	return nil
}

// draft writes an output to a new file in its folder.
func (r *Result) draft(o output) (path string, err error) {
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(o.path); err == nil {
		if mode = old.Mode().Perm() | 0o200; !old.Mode().IsRegular() {
			return "", errors.New("what is there is not an ordinary file")
		}
		for _, input := range r.files {
			if os.SameFile(input, old) {
				return "", errors.New("it is an input of this run; write to another place")
			}
		}
	}
	if path, err = filepath.Abs(filepath.Join(filepath.Dir(o.path), "."+rand.Text()+".part")); err != nil {
		return "", err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", err
	}
	return path, errors.Join(file.Close(), o.write(path))
}

// withoutPath returns the cause of an error on a file, for a message that names the file itself.
func withoutPath(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
