package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

// A Route says how the files that match its Pattern are validated.
type Route struct {
	Pattern
	Program *edit.Program
	// Input names the input that takes the file. By default it is the program's first.
	Input string
	// Inputs gives the program's other inputs, such as code lists. It is called for
	// each file, with a context that ends once the run has no more use for them.
	Inputs func(ctx context.Context, file Name) (edit.Inputs, error)
	// Params gives parameters their values, which go through Name.Expand. The
	// parameters COUNTRY, YEAR and PERIOD have those of the name by default.
	Params map[string]string
	// Options are further options of each run.
	Options []edit.RunOption
	// RejectWarnings rejects a file whose worst finding is a Warning.
	RejectWarnings bool
	// Report words the reports. The inbox sets its Sources and Time.
	Report report.Options
}

// Check returns the mistake, if any, that can be found in r without a file.
func (r *Route) Check() error {
	if r.Program == nil {
		return errors.New("it has no program")
	}
	schema := r.Program.Schema()
	inputs := inputNames(schema)
	if len(inputs) == 0 {
		return errors.New("the program has no input to take the file")
	}
	errs := []error{r.Pattern.Check(), report.Check(r.Report), oneOf(inputs, "input", r.input())}
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		errs = append(errs, oneOf(parameterNames(schema), "parameter", name), checkPlaceholders(r.Params[name]))
	}
	return cmp.Or(errs...)
}

func (r *Route) input() string { return cmp.Or(r.Input, r.Program.Schema().Inputs[0].Name) }

// run validates the file at a path.
func (r *Route) run(ctx context.Context, engine *edit.Engine, name Name, path string) (*edit.Result, error) {
	inputs := edit.Inputs{}
	if r.Inputs != nil {
		others, err := r.Inputs(ctx, name)
		if err != nil {
			return nil, err
		}
		maps.Copy(inputs, others)
	}
	inputs[r.input()] = edit.Path(path)
	return engine.Run(ctx, r.Program, inputs, r.runOptions(name)...)
}

func (r *Route) runOptions(name Name) (options []edit.RunOption) {
	declared, given := parameterNames(r.Program.Schema()), slices.Collect(maps.Keys(r.Params))
	for parameter, value := range map[string]string{"COUNTRY": name.Country, "YEAR": name.Year, "PERIOD": name.Period} {
		if containsFold(declared, parameter) && !containsFold(given, parameter) {
			options = append(options, edit.Param(parameter, value))
		}
	}
	for parameter, value := range r.Params {
		options = append(options, edit.Param(parameter, name.Expand(value)))
	}
	return append(options, r.Options...)
}

// Match returns the first route that takes a file, or an error that says why none does.
func Match(routes []Route, file string) (*Route, Name, error) {
	name, err := ParseName(file)
	if err != nil {
		return nil, name, err
	}
	i := slices.IndexFunc(routes, func(r Route) bool { return r.Matches(name) })
	if i < 0 {
		return nil, name, fmt.Errorf("no route takes the dataset %s from %s in the format %q", name.Dataset, name.Country, name.Format)
	}
	return &routes[i], name, nil
}

func checkPlaceholders(text string) error {
	_, rest, _ := strings.Cut(Name{}.Expand(text), "{")
	if word, _, ok := strings.Cut(rest, "}"); ok && word != "" && strings.Trim(strings.ToUpper(word), capitals+"_") == "" {
		return fmt.Errorf("{%s} is not one of {DATASET}, {COUNTRY}, {YEAR}, {PERIOD} and {VERSION}", word)
	}
	return nil
}

func oneOf(names []string, what, name string) error {
	if containsFold(names, name) {
		return nil
	}
	return fmt.Errorf("the program has no %s %q; it has %s", what, name, cmp.Or(strings.Join(names, ", "), "none"))
}

func inputNames(s edit.Schema) (names []string) {
	for _, input := range s.Inputs {
		names = append(names, input.Name)
	}
	return names
}

func parameterNames(s edit.Schema) (names []string) {
	for _, parameter := range s.Parameters {
		names = append(names, parameter.Name)
	}
	return names
}
