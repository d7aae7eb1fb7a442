package edit

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/importers/remote"
)

// WriteFile writes d to a path or URL, in the form that To names or else the
// extension does. The file is replaced only once it is whole, and never if it is an input of the run.
func (d *Dataset) WriteFile(ctx context.Context, path string, options ...WriteOption) error {
	c, err := configureWrite(path, options)
	if err = cmp.Or(d.err, err); err != nil {
		return err
	}
	return d.result.writeFiles(ctx, output{path, d.writer(ctx, c)})
}

// Write writes d in the form that To names, or else as CSV.
func (d *Dataset) Write(ctx context.Context, w io.Writer, options ...WriteOption) error {
	c, err := configureWrite("", options)
	if err = cmp.Or(d.err, err); err != nil {
		return err
	}
	file, err := os.CreateTemp(d.result.tempDir, "output-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	if err := d.writer(ctx, c)(file.Name()); err != nil {
		return err
	}
	_, err = io.Copy(w, cancellable(ctx, file))
	return err
}

// WriteCSV writes d as CSV, in which null is an empty cell and the empty string is "".
func (d *Dataset) WriteCSV(ctx context.Context, w io.Writer) error { return d.Write(ctx, w) }

func (d *Dataset) writer(ctx context.Context, c writeConfig) func(path string) error {
	return func(path string) error { return c.form.write(ctx, d, path, c.header) }
}

// WriteDir writes a file for each dataset, and summary.json, to a URL or to a
// folder that it makes if need be. They are CSV, unless To names a form that can
// hold the dataset. No file is replaced until all are whole.
func (r *Result) WriteDir(ctx context.Context, dir string, options ...WriteOption) error {
	chosen, err := configureWrite("", options)
	if err != nil {
		return err
	}
	// On Windows and macOS, one file would replace the other.
	if err := checkCase("results", r.Datasets(), func(d *Dataset) string { return d.Name }); err != nil {
		return err
	}
	place := func(name string) string { return filepath.Join(dir, name) }
	if remote.IsURL(dir) {
		place = func(name string) string { return remote.Join(dir, name) }
	}
	var outputs []output
	for _, d := range r.Datasets() {
		c := chosen
		if c.form.holds != nil && !c.form.holds(d) {
			c.form = &forms[0]
		}
		name := d.Name + c.form.extensions[0]
		if strings.ContainsAny(name, `/\`) || !filepath.IsLocal(name) {
			return fmt.Errorf("the result %q cannot name a file", d.Name)
		}
		outputs = append(outputs, output{place(name), d.writer(ctx, c)})
	}
	summary, err := json.MarshalIndent(r.Summary(), "", "  ")
	if err != nil {
		return err
	}
	if !remote.IsURL(dir) {
		if err := os.MkdirAll(dir, 0o777); err != nil {
			return err
		}
	}
	return r.writeFiles(ctx, append(outputs, output{place("summary.json"), func(path string) error {
		return os.WriteFile(path, append(summary, '\n'), 0o666)
	}})...)
}

// WriteFiles writes files that are made from the result, such as reports, by their
// paths or URLs. None is replaced until all are whole, and never an input of the run.
func (r *Result) WriteFiles(ctx context.Context, files map[string]func(io.Writer) error) error {
	var outputs []output
	for _, path := range slices.Sorted(maps.Keys(files)) {
		outputs = append(outputs, output{path, func(draft string) error {
			file, err := os.Create(draft)
			if err != nil {
				return err
			}
			w := bufio.NewWriter(file)
			return cmp.Or(files[path](w), w.Flush(), file.Close())
		}})
	}
	return r.writeFiles(ctx, outputs...)
}

// An output is a file to write, and how to write its content to any path.
type output struct {
	path  string
	write func(path string) error
}

// writeFiles writes each output beside its place, and then moves them all there.
func (r *Result) writeFiles(ctx context.Context, outputs ...output) error {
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
			return o.failed(err)
		}
	}
	for i, o := range outputs {
		if err := o.publish(ctx, drafts[i]); err != nil {
			return o.failed(err)
		}
	}
	return nil
}

func (o output) failed(err error) error {
	return fmt.Errorf("cannot write %s: %w", remote.Redacted(o.path), withoutPath(err))
}

// publish puts a draft in the output's place.
func (o output) publish(ctx context.Context, draft string) error {
	if !remote.IsURL(o.path) {
		return os.Rename(draft, o.path)
	}
	store, err := remote.StoreOf(o.path)
	if err != nil {
		return err
	}
	file, err := os.Open(draft)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, remote.UploadTime(info.Size()))
	defer cancel()
	return store.Put(ctx, o.path, io.NewSectionReader(file, 0, info.Size()))
}

var errIsInput = errors.New("it is an input of this run; write to another place")

// draft writes an output to a new file in its folder, or in the temporary one if it has a URL.
func (r *Result) draft(o output) (path string, err error) {
	mode, dir := fs.FileMode(0o666), filepath.Dir(o.path)
	if slices.Contains(r.urls, o.path) {
		return "", errIsInput
	} else if remote.IsURL(o.path) {
		dir = r.tempDir
	} else if old, err := os.Stat(o.path); err == nil {
		if mode = old.Mode().Perm() | 0o200; !old.Mode().IsRegular() {
			return "", errors.New("what is there is not an ordinary file")
		}
		for _, input := range r.files {
			if os.SameFile(input, old) {
				return "", errIsInput
			}
		}
	}
	if path, err = filepath.Abs(filepath.Join(dir, "."+rand.Text()+".part")); err != nil {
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
