package edit

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/edit/internal/cache"
	"github.com/editgo/edit-go/edit/internal/duck"
	"github.com/editgo/edit-go/edit/internal/store"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// Cache sets the folder in which ECL's PERSIST keeps its results. By default it
// is edit/persist in the user's cache folder.
func Cache(folder string) RunOption { return func(c *runConfig) { c.cache = folder } }

// cacheVersion changes whenever the same code and inputs would give another entry.
const cacheVersion = "1"

// A runCache is the program.Cache of one run.
type runCache struct {
	run    *run
	ctx    context.Context
	folder cache.Folder
	inputs []*boundInput
	// prints has the fingerprint of each input so far, and found the answer for each entry.
	prints map[string]fingerprint
	found  map[entryKey]answer
}

type entryKey struct{ name, code string }

// An answer is an entry, or why it must be built.
type answer struct {
	table  *program.Table
	reason error
}

// A fingerprint is a hash of the files of an input, with what they were like when it was taken.
type fingerprint struct {
	hash  string
	files map[string]fs.FileInfo
	err   error
}

// withCache gives a binding its cache, and returns the inputs that must be read even so.
func (r *run) withCache(ctx context.Context, b *program.Binding, p *program.Program, inputs []*boundInput) ([]*boundInput, error) {
	if p.Needs == nil {
		return inputs, nil
	}
	if r.engine.server != nil {
		r.notes = append(r.notes, "PERSIST keeps nothing on a server")
		return inputs, nil
	}
	folder := r.cache
	if home, err := os.UserCacheDir(); folder == "" && err == nil {
		folder = filepath.Join(home, "edit", "persist")
	}
	if folder == "" {
		r.notes = append(r.notes, "PERSIST keeps nothing: no cache folder is given, and the user has none")
		return inputs, nil
	}
	b.Cache = &runCache{r, ctx, cache.Folder(folder), inputs, map[string]fingerprint{}, map[entryKey]answer{}}
	needed := p.Needs(b.Cache)
	return slices.DeleteFunc(slices.Clone(inputs), func(in *boundInput) bool { return !slices.Contains(needed, in.Name) }), ctx.Err()
}

func (c *runCache) note(e program.Entry, message string, args ...any) {
	c.run.notes = append(c.run.notes, fmt.Sprintf("PERSIST %s: ", e.Name)+fmt.Sprintf(message, args...))
}

// newFile returns a file that lasts as long as the run's result.
func (c *runCache) newFile() (*os.File, error) {
	file, err := os.CreateTemp(c.run.tempDir, "entry-")
	if err == nil {
		c.run.scratch = append(c.run.scratch, file.Name())
	}
	return file, err
}

// describe returns what an entry is made from, or why that cannot be told.
func (c *runCache) describe(e program.Entry) (cache.Description, error) {
	d := cache.Description{Layout: cache.HashText(cacheVersion + e.Layout), Code: cache.HashText(e.Code), Lifetime: e.Lifetime}
	for _, in := range c.inputs {
		if !slices.Contains(e.Inputs, in.Name) {
			continue
		}
		if _, ok := c.prints[in.Name]; !ok {
			c.prints[in.Name] = c.fingerprint(in)
		}
		if err := c.prints[in.Name].err; err != nil {
			return d, err
		}
		d.Inputs = cache.HashText(d.Inputs + in.Name + c.prints[in.Name].hash)
	}
	return d, nil
}

// fingerprint hashes the content of an input, since a file can change and keep its size and time.
func (c *runCache) fingerprint(in *boundInput) fingerprint {
	f := fingerprint{files: map[string]fs.FileInfo{}}
	for _, override := range c.run.layouts {
		if named, _ := findInput(c.inputs, override.input); named == in {
			f.hash += fmt.Sprintf("%q", override)
		}
	}
	if in.absent {
		return f
	}
	unknown := fingerprint{err: fmt.Errorf("the input %s is not a file on this machine, so a change to it cannot be seen", in.Name)}
	paths := []string{in.source.path}
	if _, err := os.Stat(in.source.path); err != nil {
		if paths, _ = filepath.Glob(in.source.path); paths == nil {
			return unknown
		}
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			return unknown
		}
		file, err := os.Open(path)
		if err != nil {
			return unknown
		}
		hash, err := cache.Hash(file)
		if errors.Join(err, file.Close()) != nil {
			return unknown
		}
		f.hash, f.files[path], c.run.files = f.hash+hash, info, append(c.run.files, info)
	}
	return f
}

// changed reports whether a file of some inputs has been written since it was hashed.
func (c *runCache) changed(inputs []string) bool {
	for _, name := range inputs {
		for path, was := range c.prints[name].files {
			if now, err := os.Stat(path); err != nil || !os.SameFile(was, now) || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()) {
				return true
			}
		}
	}
	return false
}

// Find implements program.Cache.
func (c *runCache) Find(e program.Entry) *program.Table {
	key := entryKey{e.Name, e.Code}
	if _, ok := c.found[key]; !ok {
		table, reason := c.get(e)
		if c.found[key] = (answer{table, reason}); table != nil {
			c.note(e, "reused")
		}
	}
	return c.found[key].table
}

func (c *runCache) get(e program.Entry) (*program.Table, error) {
	want, unknown := c.describe(e)
	file, err := c.newFile()
	if err != nil {
		return nil, err
	}
	d, err := c.folder.Get(e.Name, file, func(d cache.Description, age time.Duration) error {
		switch {
		case age >= e.Lifetime:
			return errors.New("it had expired")
		case d.Layout != want.Layout || d.Code != want.Code && !e.Frozen:
			return errors.New("its code had changed")
		case !e.Frozen && (unknown != nil || d.Inputs != want.Inputs):
			return errors.New("its inputs had changed")
		}
		return nil
	})
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	return entryTable(file.Name(), d), nil
}

func entryTable(path string, d cache.Description) *program.Table {
	t := &program.Table{Size: program.Size{Most: float64(d.Rows), Exact: true}}
	for i, column := range d.Columns {
		t.Fields = append(t.Fields, program.StoredField{Name: "kept", Column: store.ColumnName(i), Type: column.Type()})
	}
	t.From = duck.ReadParquet(path, t.Fields)
	return t
}

// Keep implements program.Cache. The run goes on if the folder cannot be written.
func (c *runCache) Keep(e program.Entry, q program.Query) (*program.Table, error) {
	d, unknown := c.describe(e)
	stored := program.Query{Rel: q.Rel}
	for _, def := range q.Defs {
		t := def.Expr.Type().Plain()
		d.Columns = append(d.Columns, cache.ColumnOf(t))
		stored.Defs = append(stored.Defs, program.Define(uniqueName(def.Column.Name, stored.Defs), fn.Cast(def.Expr, t)))
	}
	file, err := c.newFile()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(file.Close(), c.run.writeParquet(c.ctx, stored, file.Name())); err != nil {
		return nil, err
	}
	if d.Rows, err = c.count(entryTable(file.Name(), d)); err != nil {
		return nil, err
	}

	key := entryKey{e.Name, e.Code}
	switch reason := c.found[key].reason; {
	case unknown != nil && !e.Frozen:
		c.note(e, "built and not kept: %v", unknown)
	case c.changed(e.Inputs):
		c.note(e, "built and not kept: an input changed during the run")
	default:
		if err := c.put(e, file.Name(), d); err != nil {
			c.note(e, "built and not kept: %v", err)
		} else if errors.Is(reason, fs.ErrNotExist) {
			c.note(e, "built")
		} else {
			c.note(e, "rebuilt, since %v", reason)
		}
	}
	c.found[key] = answer{table: entryTable(file.Name(), d)}
	return c.found[key].table, nil
}

func uniqueName(name string, taken []program.Def) string {
	for slices.ContainsFunc(taken, func(d program.Def) bool { return strings.EqualFold(d.Column.Name, name) }) {
		name += "_"
	}
	return name
}

func (c *runCache) count(t *program.Table) (int64, error) {
	t.Size = program.Size{Most: program.MaxRows}
	rel, _ := program.ScanAll(t)
	rows, err := c.run.executor.Fetcher(c.ctx)(program.Query{Rel: program.OneRow(), Defs: program.DefineAll([]fn.Expr{program.RowCount(rel)})})
	if err != nil {
		return 0, err
	}
	return rows[0][0].(decimal.Decimal).IntPart(), nil
}

func (c *runCache) put(e program.Entry, path string, d cache.Description) error {
	rows, err := os.Open(path)
	if err != nil {
		return err
	}
	defer rows.Close()
	return c.folder.Put(e.Name, rows, d)
}
