package edittest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
)

// A setup is what the directives of a case ask for.
type setup struct {
	sources []edit.Source
	options []edit.RunOption
	// errors has the texts that the run's error must contain.
	errors []string
	// expectations has the positions of the lines that say what a result must have.
	expectations []int
}

func (c *testCase) setup() (s setup, err error) {
	for i, line := range c.head {
		word, rest := directive(line)
		key, value, _ := strings.Cut(rest, "=")
		switch word {
		case "use":
			s.sources = append(s.sources, edit.File(filepath.Join(filepath.Dir(c.path), rest)))
		case "program":
			s.sources = append(s.sources, edit.Choose(rest))
		case "param":
			s.options = append(s.options, edit.Param(key, value))
		case "parameter-set":
			s.options = append(s.options, edit.ParameterSet(rest))
		case "all":
			s.options = append(s.options, edit.All())
		case "layout":
			input, option, _ := strings.Cut(key, ".")
			s.options = append(s.options, edit.Layout(input, option, value))
		case "error":
			s.errors = append(s.errors, rest)
		default:
			if facts[word] != nil {
				s.expectations = append(s.expectations, i)
			} else if word != "" && !strings.HasPrefix(word, "#") {
				return s, fmt.Errorf("unknown directive %q", word)
			}
		}
	}
	if s.errors == nil && s.expectations == nil && len(c.wants()) == 0 {
		return s, errors.New("the case expects nothing")
	}
	return s, nil
}

func directive(line string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimSpace(line), " ")
	return word, strings.TrimSpace(rest)
}

// wants returns the positions of the sections that are expected results.
func (c *testCase) wants() (positions []int) {
	for i, section := range c.sections {
		if _, ok := wantedResult(section); ok {
			positions = append(positions, i)
		}
	}
	return positions
}

// run returns what is not as a case expects.
func (s *Suite) run(ctx context.Context, c *testCase) (failures []error) {
	setup, err := c.setup()
	if err != nil {
		return []error{err}
	}
	res, err := s.execute(ctx, c, setup)
	if err != nil && setup.errors == nil {
		return []error{err}
	} else if err != nil {
		for _, text := range setup.errors {
			if !strings.Contains(err.Error(), text) {
				failures = append(failures, fmt.Errorf("the error does not say %q: %w", text, err))
			}
		}
		return failures
	}
	defer res.Close()
	if setup.errors != nil {
		return []error{fmt.Errorf("there is no error; want %q", setup.errors)}
	}
	for _, i := range setup.expectations {
		failures = append(failures, c.checkLine(res, &c.head[i], s.Update))
	}
	for _, i := range c.wants() {
		failures = append(failures, c.checkResult(ctx, res, &c.sections[i], s.Update))
	}
	return slices.DeleteFunc(failures, func(err error) bool { return err == nil })
}

func (s *Suite) execute(ctx context.Context, c *testCase, setup setup) (*edit.Result, error) {
	sources, data := c.split()
	prog, err := edit.Compile(slices.Concat(s.Sources, setup.sources, sources)...)
	if err != nil {
		return nil, err
	}
	res, err := s.Engine.Run(ctx, prog, inputsOf(prog, data), setup.options...)
	if err == nil {
		s.record(prog.Schema().Name, res.Rules())
	}
	return res, err
}

// split returns the files of a case that are definitions, and the others by their input's name in small letters.
func (c *testCase) split() (sources []edit.Source, data map[string][]byte) {
	data = map[string][]byte{}
	for _, name := range slices.Sorted(maps.Keys(c.files)) {
		// data.xml is a definition, and `data.xml as NAME` an input.
		file, input, named := strings.Cut(name, " as ")
		if !named && edit.IsDefinition(file) {
			sources = append(sources, edit.FS(c.files, name))
		} else {
			data[strings.ToLower(cmp.Or(input, strings.TrimSuffix(file, path.Ext(file))))] = c.files[name].Data
		}
	}
	return sources, data
}

func inputsOf(prog *edit.Program, data map[string][]byte) edit.Inputs {
	inputs := edit.Inputs{}
	for _, input := range prog.Schema().Inputs {
		if content, ok := data[strings.ToLower(input.Name)]; ok {
			inputs[input.Name] = edit.Reader(bytes.NewReader(content))
		}
	}
	return inputs
}
