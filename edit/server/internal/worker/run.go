package worker

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// Data is a stored file.
type Data struct {
	// Path is the server's own, and never has anything of a user's in it. Name is what a report calls it.
	Path, Name string
	// Layout overrides options of a LAYOUT. The texts of MISSING have blanks between them.
	Layout map[string]string
}

func paths(all map[string]Data) edit.Inputs {
	inputs := edit.Inputs{}
	for name, data := range all {
		inputs[name] = edit.Path(data.Path)
	}
	return inputs
}

func (d Data) layout(name string) (options []edit.RunOption) {
	for _, option := range sortedKeys(d.Layout) {
		options = append(options, edit.Layout(name, option, LayoutValues(option, d.Layout[option])...))
	}
	return options
}

// LayoutValues returns the values that the text of a layout option stands for.
func LayoutValues(option, text string) []string {
	if strings.EqualFold(option, "missing") {
		return strings.Fields(text)
	}
	return []string{text}
}

// A Run is a program with all that it is given.
type Run struct {
	Program
	// Inputs may have data under the empty name, for the one input that is left.
	Inputs map[string]Data
	// Lookups serve the inputs of their names, in lower case, that Inputs leaves out.
	Lookups      map[string]Data
	Parameters   map[string]*string
	ParameterSet string
	// Cache is the folder for PERSIST.
	Cache       string
	MaxUnpacked int64
	// Lang is that of the reports.
	Lang string
}

// bind gives each input its data.
func (r Run) bind(inputs []edit.Structure) (map[string]Data, error) {
	bound, given := map[string]Data{}, sortedKeys(r.Inputs)
	for _, name := range given {
		bound[name] = r.Inputs[name]
	}
	var left []string
	for _, input := range inputs {
		if slices.ContainsFunc(given, func(name string) bool { return strings.EqualFold(name, input.Name) }) {
			continue
		}
		if lookup, ok := r.Lookups[strings.ToLower(input.Name)]; ok {
			bound[input.Name] = lookup
		} else {
			left = append(left, input.Name)
		}
	}
	if data, ok := bound[""]; ok {
		if len(left) != 1 {
			return nil, fmt.Errorf("name the input that the file is for; those with no dataset or lookup are: %s", cmp.Or(strings.Join(left, ", "), "none"))
		}
		bound[left[0]] = data
		delete(bound, "")
	}
	return bound, nil
}

// A prepared is a Run that is ready for an engine.
type prepared struct {
	program *edit.Program
	inputs  map[string]Data
	options []edit.RunOption
	wording report.Options
}

func (r Run) prepare(w *worker) (p prepared, err error) {
	if p.program, err = w.compiled(r.Program); err != nil {
		return p, err
	}
	schema := p.program.Schema()
	if p.inputs, err = r.bind(schema.Inputs); err != nil {
		return p, err
	}
	p.options = []edit.RunOption{edit.ParameterSet(r.ParameterSet), edit.Cache(r.Cache), edit.MaxUnpacked(r.MaxUnpacked)}
	for _, name := range sortedKeys(p.inputs) {
		p.options, p.wording.Sources = append(p.options, p.inputs[name].layout(name)...), append(p.wording.Sources, p.inputs[name].Name)
	}
	for _, name := range sortedKeys(r.Parameters) {
		var value any
		if text := r.Parameters[name]; text != nil {
			value = *text
		}
		p.options = append(p.options, edit.Param(name, value))
	}
	p.wording.Title, p.wording.Lang, p.wording.RuleLanguage = schema.Name, r.Lang, report.RuleLanguage(r.Files...)
	return p, nil
}

// start returns the result, and how to word reports of it.
func (r Run) start(ctx context.Context, w *worker, options ...edit.RunOption) (*edit.Result, report.Options, error) {
	engine, err := w.engine()
	if err != nil {
		return nil, report.Options{}, err
	}
	p, err := r.prepare(w)
	if err != nil {
		return nil, p.wording, err
	}
	res, err := engine.Run(ctx, p.program, paths(p.inputs), append(p.options, options...)...)
	return res, p.wording, err
}

// Validate is a run that keeps nothing.
type Validate struct {
	Run
	// Findings is how many to give of each rule.
	Findings int
}

// A Verdict is the answer to Validate.
type Verdict struct {
	Status   edit.Status `json:"status"`
	Summary  Summary     `json:"summary"`
	Findings []Finding   `json:"findings" doc:"The first findings of each rule."`
}

// A Finding is a record or group that did not pass a rule.
type Finding struct {
	Step     string `json:"step"`
	Dataset  string `json:"dataset"`
	Rule     string `json:"rule"`
	Severity string `json:"severity"`
	Message  string `json:"message"`
	Row      int64  `json:"row,omitempty" doc:"The record's position in its input, from 1."`
	Keys     string `json:"keys,omitempty"`
	Values   string `json:"values,omitempty"`
	Unknown  bool   `json:"unknown,omitempty" doc:"The condition was neither true nor false."`
}

func (v Validate) request() request { return request{Validate: &v} }

func (v Validate) do(ctx context.Context, w *worker) (Verdict, error) {
	res, _, err := v.start(ctx, w)
	if err != nil {
		return Verdict{}, err
	}
	defer res.Close()
	verdict := Verdict{Status: res.Status(), Findings: []Finding{}}
	if v.Findings > 0 {
		for f, err := range res.FirstFindings(v.Findings) {
			if err != nil {
				return verdict, err
			}
			verdict.Findings = append(verdict.Findings, Finding{f.Step, f.Dataset, f.Rule, f.Severity.String(), f.Message, f.Row, f.Keys, f.Values, f.Unknown})
		}
	}
	verdict.Summary, err = json.Marshal(res.Summary())
	return verdict, err
}

// A Job is a run that leaves its results and reports in a folder.
type Job struct {
	Run
	Dir, Form string
	// Reports has the extensions of the reports to write.
	Reports []string
	Split   bool
}

// Where the files of a Job are in its folder.
const (
	ResultsDir  = "results"
	SummaryFile = "summary.json"
	ReportStem  = "report."
)

// An Outcome is what a Job has left.
type Outcome struct {
	Status  edit.Status
	Results []ResultFile
}

// A ResultFile is a dataset that a job gave.
type ResultFile struct {
	Name string `json:"name"`
	File string `json:"file"`
	Rows int64  `json:"rows"`
}

func (j Job) request() request { return request{Job: &j} }

func (j Job) do(ctx context.Context, w *worker) (out Outcome, err error) {
	res, wording, err := j.start(ctx, w, edit.OnProgress(w.progress), edit.Split(j.Split))
	if err != nil {
		return out, err
	}
	defer res.Close()
	w.progress(edit.Progress{Stage: "writing"})
	results := filepath.Join(j.Dir, ResultsDir)
	if err := res.WriteDir(ctx, results, edit.To(j.Form)); err != nil {
		return out, err
	}
	var reports []string
	for _, extension := range j.Reports {
		reports = append(reports, filepath.Join(j.Dir, ReportStem+extension))
	}
	if err := report.WriteFiles(ctx, res, wording, reports...); err != nil {
		return out, err
	}
	files, err := os.ReadDir(results)
	out.Status = res.Status()
	for _, d := range res.Datasets() {
		for _, file := range files {
			if name := file.Name(); name != SummaryFile && name == d.Name+filepath.Ext(name) {
				out.Results = append(out.Results, ResultFile{d.Name, name, d.Len})
			}
		}
	}
	return out, err
}
