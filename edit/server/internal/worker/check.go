package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
)

// A Folder gives the path of each definition of a domain, by its name. It is all
// that SOURCE, IMPORT and $ref can reach. The file at a path never changes.
type Folder map[string]string

// Open makes a Folder an fs.FS.
func (f Folder) Open(name string) (fs.File, error) {
	path, ok := f[name]
	if !ok {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return os.Open(path)
}

func (f Folder) sources(names []string) (sources []edit.Source) {
	for _, name := range names {
		sources = append(sources, edit.FS(f, name))
	}
	return sources
}

// A Program is the files to compile, and which of their programs is meant.
type Program struct {
	Folder Folder
	Files  []string
	Name   string
}

func (p Program) compile(host []edit.Source) (*edit.Program, error) {
	return edit.Compile(slices.Concat(p.Folder.sources(p.Files), host, []edit.Source{edit.Choose(p.Name)})...)
}

// keptPrograms bounds how many programs a worker keeps compiled.
const keptPrograms = 32

// compiled compiles a program only if it has not been kept from an earlier run.
func (w *worker) compiled(p Program) (*edit.Program, error) {
	key := fmt.Sprintf("%q", p)
	if kept, ok := w.programs[key]; ok {
		return kept, nil
	}
	compiled, err := p.compile(w.host)
	if err != nil {
		return nil, err
	}
	if len(w.programs) == keptPrograms {
		clear(w.programs)
	}
	w.programs[key] = compiled
	return compiled, nil
}

// A Check analyses definitions.
type Check struct{ Program }

// An Analysis is what a Check finds.
type Analysis struct {
	Diagnostics   []edit.Diagnostic `json:"diagnostics" doc:"The mistakes. If there are any, nothing else is given."`
	Programs      []string          `json:"programs" doc:"The programs that the files define. The rest is about the first, unless another was named."`
	Formats       []string          `json:"formats"`
	Inputs        []string          `json:"inputs,omitempty"`
	Parameters    []string          `json:"parameters,omitempty"`
	ParameterSets []string          `json:"parameterSets,omitempty"`
	Summary       Summary           `json:"summary,omitempty"`
	Graph         []Edge            `json:"graph,omitempty"`
}

// An Edge says that a step computes one dataset from another.
type Edge struct {
	From string `json:"from"`
	To   string `json:"to"`
	Step string `json:"step"`
}

// A Summary is an edit.Summary as JSON, in which numbers keep all their digits.
type Summary = json.RawMessage

func (c Check) request() request { return request{Check: &c} }

func (c Check) do(_ context.Context, w *worker) (Analysis, error) {
	a := Analysis{Diagnostics: []edit.Diagnostic{}, Programs: []string{}, Formats: []string{}}
	named := c.Name
	c.Name = ""
	p, err := c.compile(w.host)
	if choice, ok := errors.AsType[edit.ChoiceError](err); ok {
		if a.Programs, c.Name = choice, choice[0]; slices.ContainsFunc(choice, func(name string) bool { return strings.EqualFold(name, named) }) {
			c.Name = named
		}
		p, err = c.compile(w.host)
	} else if err == nil {
		a.Programs = []string{p.Schema().Name}
	}
	if diagnostics, ok := errors.AsType[edit.Diagnostics](err); ok {
		a.Diagnostics = diagnostics
		return a, nil
	} else if err != nil && !errors.Is(err, edit.ErrNoProgram) {
		return a, err
	}
	formats, err := edit.Formats(c.Folder.sources(c.Files)...)
	for _, f := range formats {
		a.Formats = append(a.Formats, f.Name)
	}
	if err != nil || p == nil {
		return a, err
	}
	schema := p.Schema()
	for _, input := range schema.Inputs {
		a.Inputs = append(a.Inputs, input.Name)
	}
	for _, parameter := range schema.Parameters {
		a.Parameters = append(a.Parameters, parameter.Name)
	}
	for _, edge := range p.Graph() {
		a.Graph = append(a.Graph, Edge(edge))
	}
	a.ParameterSets = schema.ParameterSets
	a.Summary, err = json.Marshal(p.Summary())
	return a, err
}
