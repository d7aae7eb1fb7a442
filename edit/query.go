package edit

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/query"
)

// QueryResult names the dataset that Query gives.
const QueryResult = query.ResultName

// Definitions gives Query formats for its inputs, and Go functions. An input
// takes the format of its name or, failing that, of the program's input of its name.
func Definitions(all ...Source) RunOption {
	return func(c *runConfig) { c.definitions = append(c.definitions, all...) }
}

// Query runs one SELECT on some inputs. The rows are the dataset QueryResult,
// and the result must be closed. An input with no format among the Definitions
// gets the one that Infer drafts. If the SELECT has mistakes, the error is Diagnostics.
func (e *Engine) Query(ctx context.Context, sql string, inputs Inputs, options ...RunOption) (*Result, error) {
	reporter, config := new(program.Reporter), configure(options)
	q := query.Parse(&program.Source{Name: "query", Text: sql}, reporter)
	if q == nil {
		return nil, reporter.Err()
	}
	var host sources
	for _, add := range config.definitions {
		add(&host)
	}
	if host.err != nil {
		return nil, host.err
	}
	spool, err := os.MkdirTemp(e.temp.Path, "query-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(spool)

	var declared []program.Input
	used, names := Inputs{}, slices.Sorted(maps.Keys(inputs))
	for _, name := range names {
		if !slices.ContainsFunc(q.Datasets(), func(read string) bool { return strings.EqualFold(read, name) }) {
			continue
		}
		used[name] = inputs[name]
		f, err := definedFormat(config.definitions, name)
		if err == nil && f == nil {
			f, used[name], err = config.inferredFormat(ctx, name, inputs[name], spool)
		}
		if err != nil {
			return nil, err
		}
		declared = append(declared, program.Input{Name: name, Format: f})
	}
	p := q.Program(declared, host.options.Functions, names)
	if _, err := p.Bind(program.Binding{}, reporter); err != nil {
		return nil, err
	}
	return e.Run(ctx, &Program{program: p}, used, options...)
}

// definedFormat returns the format that definitions give an input, or nil.
func definedFormat(definitions []Source, name string) (*format.Format, error) {
	if len(definitions) == 0 {
		return nil, nil
	}
	defined, err := Compile(definitions...)
	if err != nil && !errors.Is(err, ErrNoProgram) {
		return nil, err
	}
	// Only a program can name a format, whatever kind of file defines it. This one fails if there is none.
	asking := fmt.Sprintf("PROGRAM `edit query` { INPUT `%s` data; STEPS {} }", strings.ReplaceAll(name, "`", "``"))
	if p, err := Compile(append(slices.Clip(definitions), Text("query.edit", asking), Choose("edit query"))...); err == nil {
		return p.program.Inputs[0].Format, nil
	}
	if defined != nil {
		for _, input := range defined.program.Inputs {
			if strings.EqualFold(input.Name, name) {
				return input.Format, nil
			}
		}
	}
	return nil, nil
}

// inferredFormat reads an input to find its format, and returns it in a form that can be read again.
func (c *runConfig) inferredFormat(ctx context.Context, name string, in Input, spool string) (_ *format.Format, _ Input, err error) {
	var layout format.Layout
	if in.values != nil {
		layout = format.Layout{Header: format.HeaderYes, Separator: ',', Decimal: '.'}
	}
	for _, override := range c.layouts {
		if strings.EqualFold(override.input, name) {
			if err := layout.Set(override.option, override.values...); err != nil {
				return nil, in, fmt.Errorf("layout of %s: %w", name, err)
			}
		}
	}
	again, err := in.rereadable(ctx, spool)
	if err != nil {
		return nil, in, in.failure(name, err)
	}
	f, err := Infer(ctx, name, again, layout)
	return f, again, err
}

// rereadable returns in, or a copy in a folder if it can be read only once.
func (in Input) rereadable(ctx context.Context, folder string) (Input, error) {
	if info, err := os.Stat(in.path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		pipe, err := open(ctx, in.path)
		if err != nil {
			return in, err
		}
		defer pipe.Close()
		in = Reader(pipe)
	}
	if in.stream == nil && in.values == nil {
		return in, nil
	}
	file, err := os.CreateTemp(folder, "input-")
	if err != nil {
		return in, err
	}
	if in.stream != nil {
		_, err = io.Copy(file, cancellable(ctx, in.stream))
	} else {
		err = in.writeValues(ctx, csv.NewWriter(file))
	}
	return Path(file.Name()), errors.Join(err, file.Close())
}

func (in Input) writeValues(ctx context.Context, w *csv.Writer) error {
	reader, err := in.values()
	for cells := new(importers.Cells); err == nil; cells.Reset() {
		var finish func() error
		if finish, err = reader.Next(cells); err == nil && finish != nil {
			err = finish()
		}
		if err == nil {
			err = errors.Join(w.WriteAll(cells.Strings(len(cells.Ends))), context.Cause(ctx))
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
