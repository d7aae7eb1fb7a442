package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// A shape is a CSV file of seeded data, of any size. Its archive has make.sql, which selects {{.rows}} rows with
// the help of macros.sql; read.sql, which reads {{.file}}; its format, NAME.edit; and perhaps, for VTL, its
// structure NAME.json and load.sql, which makes a table and checks its identifiers as VTL must.
type shape struct {
	name  string
	files map[string]string
}

// data is the inputs of a case at one size.
type data struct {
	shapes []*shape
	paths  map[string]string
	// values is what the case's templates see.
	values map[string]any
}

func (b *bench) makeData(ctx context.Context, c *benchCase, rows int) (*data, error) {
	d := &data{paths: map[string]string{}, values: map[string]any{"rows": rows}}
	for _, name := range c.inputs {
		_, members, err := readArchive("data/" + name + ".txt")
		if err != nil {
			return nil, err
		}
		d.shapes = append(d.shapes, &shape{name, members})
		path, err := b.makeFile(ctx, name+".csv", "COPY ("+members["make.sql"]+") TO {{.file}}", d.values)
		if err != nil {
			return nil, err
		}
		d.paths[name], d.values["file"] = path, quote(path)
		if d.values[name], err = expand(strings.TrimSpace(members["read.sql"]), d.values); err != nil {
			return nil, err
		}
		if d.values["load_"+name], err = expand(members["load.sql"], d.values); err != nil {
			return nil, err
		}
	}
	if c.file == "" {
		return d, nil
	}
	var err error
	first, path := c.inputs[0], ""
	if script, ok := c.files["make.sql"]; ok {
		path, err = b.makeFile(ctx, c.file, script, d.values)
	} else { // DuckDB cannot write it
		path, err = b.cached(c.file, d.paths[first], func(to string) error { return b.convert(ctx, d.paths[first], to) })
	}
	d.paths[first], d.values["file"] = path, quote(path)
	return d, err
}

// makeFile returns the path of the file that a script writes to {{.file}}.
func (b *bench) makeFile(ctx context.Context, name, script string, values map[string]any) (string, error) {
	macros, err := files.ReadFile("macros.sql")
	if err != nil {
		return "", err
	}
	values["seed"], values["file"] = b.seed, quote(name)
	if script, err = expand(string(macros)+script, values); err != nil {
		return "", err
	}
	return b.cached(name, script, func(to string) error {
		handsql, err := b.build(ctx, handsqlPackage)
		if err != nil {
			return err
		}
		dir := filepath.Dir(to)
		if err := os.WriteFile(filepath.Join(dir, "make.sql"), []byte(script), 0o666); err != nil {
			return err
		}
		return execute(ctx, dir, handsql, "make.sql")
	})
}

// cached returns the path of the file with a recipe, which write makes the first time.
func (b *bench) cached(name, recipe string, write func(to string) error) (string, error) {
	dir := filepath.Join(b.dir, "data", fmt.Sprintf("%s-%.6x", name, sha256.Sum256([]byte(recipe))))
	path := filepath.Join(dir, name)
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	draft, err := os.MkdirTemp(dir, "")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := write(filepath.Join(draft, name)); err != nil {
		return "", fmt.Errorf("making %s: %w", name, err)
	}
	return path, os.Rename(filepath.Join(draft, name), path)
}

// convert has edit write a file in the form that the extension of to names.
func (b *bench) convert(ctx context.Context, from, to string) error {
	command, err := b.command(ctx)
	if err != nil {
		return err
	}
	return execute(ctx, "", command, "query", "SELECT * FROM d", "--input", "d="+from, "--out", to)
}

func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
