package edit

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/csv"
	"github.com/editgo/edit-go/importers/gesmes"
	"github.com/editgo/edit-go/importers/json"
	"github.com/editgo/edit-go/importers/remote"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sheets"
	"github.com/editgo/edit-go/program"
)

// A form is a kind of file that results can be written as.
type form struct {
	name string
	// extensions choose the form, unless an earlier one has them too. Files get the first.
	extensions []string
	// header names what Header may set.
	header []string
	// holds, if set, reports whether the form suits a dataset.
	holds func(*Dataset) bool
	write writeFunc
}

type writeFunc func(ctx context.Context, d *Dataset, path string, header map[string]string) error

// forms lists every form. The first is the default.
var forms = []form{
	{name: "csv", extensions: []string{".csv", ".txt", ""}, write: writeCSV},
	{name: "jsonl", extensions: []string{".jsonl", ".ndjson"}, write: asText(json.WriteLines)},
	{name: "parquet", extensions: []string{".parquet"}, write: writeParquet},
	{name: "xlsx", extensions: []string{".xlsx"}, write: asText(sheets.Write)},
	{
		name: "gesmes", extensions: []string{".ges", ".edi", ".gesmes"}, header: gesmes.HeaderItems,
		holds: func(d *Dataset) bool { return gesmes.Holds(d.Fields) }, write: asMessage(gesmes.Write),
	},
	{
		name: "sdmx-csv", extensions: []string{".csv"}, header: sdmx.HeaderItems,
		holds: func(d *Dataset) bool { return sdmx.Holds(d.Fields) }, write: asMessage(sdmx.WriteCSV),
	},
}

// asMessage is asText for a form that updates its receiver's data, who would never learn of a deletion that was left out.
func asMessage(write func(io.Writer, importers.Table) error) writeFunc {
	return func(ctx context.Context, d *Dataset, path string, header map[string]string) error {
		if input := d.result.withDeletions; input != "" {
			return fmt.Errorf("the input %s asks for deletions, which this message would lack; send them in a message of their own, "+
				"or for SDMX give the format a field ACTION", input)
		}
		return asText(write)(ctx, d, path, header)
	}
}

func writeCSV(ctx context.Context, d *Dataset, path string, _ map[string]string) error {
	if !d.isCopied() {
		return asText(csv.Write)(ctx, d, path, nil)
	}
	return d.copyCSV(ctx, path)
}

func writeParquet(ctx context.Context, d *Dataset, path string, _ map[string]string) error {
	if err := d.checkFieldNames(); err != nil {
		return err
	}
	return d.result.writeParquet(ctx, d.plan.Query(storedCell), path)
}

// checkFieldNames returns an error if DuckDB would rename a field in a file.
func (d *Dataset) checkFieldNames() error {
	return checkCase("fields", d.Fields, func(f format.Field) string { return f.Name })
}

// checkCase returns an error if two names differ only in letter case, as VTL's quoted ones may.
func checkCase[T any](what string, items []T, nameOf func(T) string) error {
	seen := map[string]string{}
	for _, item := range items {
		name := nameOf(item)
		if other, ok := seen[strings.ToLower(name)]; ok {
			return fmt.Errorf("the %s %s and %s differ only in letter case; rename one", what, other, name)
		}
		seen[strings.ToLower(name)] = name
	}
	return nil
}

func (r *Result) writeParquet(ctx context.Context, q program.Query, path string) error {
	return r.executor.Export(ctx, q, func(s execute.Embedded, sql string) error { return s.WriteParquet(ctx, sql, path) })
}

// storedCell gives a field the type of its format where that holds the values,
// and widens whole numbers, so that the typed outputs of several runs agree.
func storedCell(f program.Field) fn.Expr {
	t, declared := f.Value.Type().Plain(), f.DeclaredType()
	switch {
	case t.Kind == format.Null:
		t = fn.StringType
	case f.Kind == format.Integer && t.IsExact():
		t = format.Common(t, format.Digits(format.Integer, format.ShortDigits, 0))
	case f.Length > 0 && declared.IsExact() && t.IsExact() && format.Common(t, declared).IsExact():
		t = format.Common(t, declared)
	}
	return fn.Cast(f.Value, t)
}

// asText makes a form of a function that writes records from their text.
func asText(write func(io.Writer, importers.Table) error) writeFunc {
	return func(ctx context.Context, d *Dataset, path string, header map[string]string) error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		rows, done := d.textRows(ctx)
		defer done()
		w := bufio.NewWriterSize(file, 1<<16)
		err = write(w, importers.Table{Name: d.Name, Fields: d.Fields, Len: d.Len, Header: header, Rows: rows})
		return errors.Join(cmp.Or(err, w.Flush()), file.Close())
	}
}

// Forms returns the names that To takes.
func Forms() []string {
	names := make([]string, len(forms))
	for i, f := range forms {
		names[i] = f.name
	}
	return names
}

// A WriteOption configures how results are written.
type WriteOption func(*writeConfig)

type writeConfig struct {
	formName string
	form     *form
	header   map[string]string
}

// To writes results in one of the Forms, such as "parquet".
func To(form string) WriteOption { return func(c *writeConfig) { c.formName = strings.ToLower(form) } }

// Header fills in one item in the header of a message, as in Header("sender", "FR2").
func Header(name, value string) WriteOption {
	return func(c *writeConfig) { c.header[strings.ToLower(name)] = value }
}

// CheckWrite returns the error that writing with these options would give for any dataset.
func CheckWrite(options ...WriteOption) error {
	_, err := configureWrite("", options)
	return err
}

// configureWrite chooses the form for a file, whose name may be empty.
func configureWrite(name string, options []WriteOption) (writeConfig, error) {
	c := writeConfig{header: map[string]string{}}
	for _, option := range options {
		option(&c)
	}
	extension := strings.ToLower(path.Ext(strings.TrimSuffix(filepath.ToSlash(remote.Redacted(name)), "?…")))
	i := slices.IndexFunc(forms, func(f form) bool {
		return f.name == c.formName || c.formName == "" && slices.Contains(f.extensions, extension)
	})
	if i < 0 {
		return c, fmt.Errorf("results cannot be written as %s; the forms are %s", cmp.Or(c.formName, extension), strings.Join(Forms(), ", "))
	}
	c.form = &forms[i]
	for item := range c.header {
		if !slices.Contains(c.form.header, item) {
			return c, fmt.Errorf("the header of %s has no %s; it has %s", c.form.name, item, cmp.Or(strings.Join(c.form.header, ", "), "nothing to set"))
		}
	}
	return c, nil
}
