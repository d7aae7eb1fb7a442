package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"syscall"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

// A Route says how the files that match its Pattern are validated.
type Route struct {
	Pattern
	// Paused leaves the files where they are, for a later SetRoutes. Such a route needs only its Pattern.
	Paused  bool
	Program *edit.Program
	// Input names the input that takes the file. By default it is the program's first.
	Input string
	// Inputs gives the program's other inputs, such as code lists. It is called for
	// each file, with a context that ends once the run has no more use for them.
	// After an error the file is tried again, within Options.Patience.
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
	if r.Paused {
		return r.Pattern.Check()
	}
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

// Rehearse is Check, and also finds what would stop every run before it reads data, such as an
// input or a parameter that is not given. It calls Inputs with a made-up name, and reads none of them.
func (r *Route) Rehearse(ctx context.Context, engine *edit.Engine) error {
	if err := r.Check(); err != nil || r.Paused {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	name := Name{Dataset: "X_X_M", Country: "XX", Year: "2000", Period: "0001", Version: 1}
	inputs, err := r.inputs(ctx, name, edit.Input{})
	if err != nil {
		return err
	}
	for input := range inputs {
		inputs[input] = edit.Reader(curtain{})
	}
	res, err := engine.Run(ctx, r.Program, inputs, r.runOptions(name)...)
	if err == nil {
		return res.Close()
	} else if errors.Is(err, errRehearsed) {
		return nil
	}
	return err
}

var errRehearsed = errors.New("the rehearsal has come to the data")

// A curtain ends a rehearsal when it is read.
type curtain struct{}

func (curtain) Read([]byte) (int, error) { return 0, errRehearsed }

// An unavailable is the error of a run that lacks something other than the file, such as a code list
// or space on a disk, which may yet come. It does not unwrap, so that it cannot pass for a fault of the file.
type unavailable struct{ error }

// run validates the file at a path.
func (r *Route) run(ctx context.Context, engine *edit.Engine, name Name, path string) (*edit.Result, error) {
	inputs, err := r.inputs(ctx, name, edit.Path(path))
	if err != nil {
		return nil, unavailable{err}
	}
	res, err := engine.Run(ctx, r.Program, inputs, r.runOptions(name)...)
	unread, isInput := errors.AsType[*edit.InputError](err)
	if _, isSystem := errors.AsType[syscall.Errno](err); isSystem || isInput && !strings.EqualFold(unread.Input, r.input()) {
		return nil, unavailable{err}
	}
	return res, err
}

func (r *Route) inputs(ctx context.Context, name Name, file edit.Input) (edit.Inputs, error) {
	inputs := edit.Inputs{r.input(): file}
	if r.Inputs == nil {
		return inputs, nil
	}
	others, err := r.Inputs(ctx, name)
	if err != nil {
		return nil, err
	}
	if containsFold(slices.Collect(maps.Keys(others)), r.input()) {
		return nil, fmt.Errorf("the input %s takes the file that arrives, and is given other data too", r.input())
	}
	maps.Copy(inputs, others)
	return inputs, nil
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
