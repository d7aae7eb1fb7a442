package edittest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/edit"
)

// A testCase is one run and what is expected of it.
type testCase struct {
	path string
	line int
	// directives has the lines of its head, and files its own and those of the cases before it.
	directives []string
	files      fstest.MapFS
	wants      []txtar.File
}

func readCases(path string) ([]*testCase, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var cases []*testCase
	files, line := fstest.MapFS{}, 1
	for part := range bytes.SplitAfterSeq(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\n===\n")) {
		archive := txtar.Parse(bytes.TrimSuffix(part, []byte("===\n")))
		c := &testCase{path: path, line: line, directives: strings.Split(string(archive.Comment), "\n")}
		for _, file := range archive.Files {
			if name, ok := strings.CutPrefix(file.Name, "want "); ok {
				c.wants = append(c.wants, txtar.File{Name: name, Data: file.Data})
			} else {
				files[file.Name] = &fstest.MapFile{Data: file.Data}
			}
		}
		c.files, line = maps.Clone(files), line+bytes.Count(part, []byte("\n"))
		cases = append(cases, c)
	}
	return cases, nil
}

// A setup is what the directives of a case ask for.
type setup struct {
	sources []edit.Source
	options []edit.RunOption
	// errors has the texts that the run's error must contain.
	errors  []string
	expects []func(*edit.Result) error
}

func (c *testCase) run(ctx context.Context, engine *edit.Engine, sources []edit.Source) (failures []error) {
	fail := func(err error) {
		if err != nil {
			failures = append(failures, fmt.Errorf("%s:%d: %w", c.path, c.line, err))
		}
	}
	s := &setup{sources: slices.Clone(sources)}
	for _, line := range c.directives {
		fail(s.direct(strings.TrimSpace(line), filepath.Dir(c.path)))
	}
	for _, want := range c.wants {
		s.expects = append(s.expects, func(res *edit.Result) error { return compare(ctx, res, want.Name, want.Data) })
	}
	if len(s.expects)+len(s.errors) == 0 {
		fail(errors.New("the case expects nothing"))
	}

	res, err := c.execute(ctx, engine, s)
	if err != nil {
		if s.errors == nil {
			fail(err)
		}
		for _, text := range s.errors {
			if !strings.Contains(err.Error(), text) {
				fail(fmt.Errorf("the error does not say %q: %w", text, err))
			}
		}
		return failures
	}
	defer res.Close()
	if s.errors != nil {
		fail(fmt.Errorf("there is no error; want %q", s.errors))
	}
	for _, expect := range s.expects {
		fail(expect(res))
	}
	return failures
}

func (c *testCase) execute(ctx context.Context, engine *edit.Engine, s *setup) (*edit.Result, error) {
	data := map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		// data.xml is a definition, and `data.xml as NAME` an input.
		file, input, named := strings.Cut(name, " as ")
		if !named && edit.IsDefinition(file) {
			s.sources = append(s.sources, edit.FS(c.files, name))
		} else {
			data[strings.ToLower(cmp.Or(input, strings.TrimSuffix(file, path.Ext(file))))] = c.files[name].Data
		}
	}
	prog, err := edit.Compile(s.sources...)
	if err != nil {
		return nil, err
	}
	inputs := edit.Inputs{}
	for _, input := range prog.Schema().Inputs {
		if content, ok := data[strings.ToLower(input.Name)]; ok {
			inputs[input.Name] = edit.Reader(bytes.NewReader(content))
		}
	}
	return engine.Run(ctx, prog, inputs, s.options...)
}
