package edit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A RunOption configures one run.
type RunOption func(*runConfig)

type runConfig struct {
	parameterSet string
	definitions  []Source
	cache        string
	parameters   []parameterValue
	layouts      []layoutOverride
	temporaries  bool
	maxFindings  int64
	maxUnpacked  int64
	split        bool
	progress     func(Progress)
}

type parameterValue struct {
	name  string
	value any
}

type layoutOverride struct {
	input, option string
	values        []string
}

// Param gives a parameter a value: a Go number, boolean or decimal.Decimal, its text, or nil for null.
func Param(name string, value any) RunOption {
	return func(c *runConfig) { c.parameters = append(c.parameters, parameterValue{name, value}) }
}

// ParameterSet takes the parameters that Param does not give from the named set, not from the first.
func ParameterSet(name string) RunOption { return func(c *runConfig) { c.parameterSet = name } }

// Layout overrides one option in the LAYOUT of an input, as in Layout("data", "encoding", "windows-1252").
func Layout(input, option string, values ...string) RunOption {
	return func(c *runConfig) { c.layouts = append(c.layouts, layoutOverride{input, option, values}) }
}

// MaxFindings keeps only the first n findings of each rule; 0 keeps all. Counts
// and the status stay exact, and later steps still read every finding.
func MaxFindings(n int) RunOption { return func(c *runConfig) { c.maxFindings = int64(n) } }

// All makes results of VTL's temporary assignments too. Without it, they are computed only as far as others need them.
func All() RunOption { return func(c *runConfig) { c.temporaries = true } }

// Progress is how far one stage of a run has come.
type Progress struct {
	// Stage is "reading NAME", in bytes, or "checking", in statements.
	Stage string
	// Total is 0 if it is not known.
	Done, Total int64
}

// OnProgress has report called as the run goes on. Calls do not overlap, and should be quick.
func OnProgress(report func(Progress)) RunOption { return func(c *runConfig) { c.progress = report } }

func configure(options []RunOption) *runConfig {
	c := &runConfig{maxUnpacked: DefaultMaxUnpacked}
	for _, option := range options {
		option(c)
	}
	if c.progress == nil {
		c.progress = func(Progress) {}
	}
	return c
}

// find returns the item with a name, in any letter case, or an error that lists the names there are.
func find[T any](items []T, what, name string, nameOf func(T) string) (item T, err error) {
	var names []string
	for _, item := range items {
		if strings.EqualFold(nameOf(item), name) {
			return item, nil
		}
		names = append(names, nameOf(item))
	}
	if names == nil {
		names = []string{"none"}
	}
	return item, fmt.Errorf("the program has no %s %q; it has %s", what, name, strings.Join(names, ", "))
}

// parameterValues returns the values that the chosen set and Param give, by declared name.
func (c *runConfig) parameterValues(p *program.Program) (map[string]format.Value, error) {
	values := map[string]format.Value{}
	if c.parameterSet != "" {
		set, err := find(p.ParameterSets, "parameter set", c.parameterSet, func(s program.ParameterSet) string { return s.Name })
		if err != nil {
			return nil, err
		}
		maps.Copy(values, set.Values)
	} else if len(p.ParameterSets) > 0 {
		maps.Copy(values, p.ParameterSets[0].Values)
	}
	for _, given := range c.parameters {
		parameter, err := find(p.Parameters, "parameter", given.name, func(p Parameter) string { return p.Name })
		if err != nil {
			return nil, err
		}
		if values[parameter.Name] = nil; given.value != nil {
			if values[parameter.Name], err = format.Parse(parameter.Kind, format.Text(given.value)); err != nil {
				return nil, fmt.Errorf("parameter %s: %w", parameter.Name, err)
			}
		}
	}
	return values, nil
}

// A boundInput is an input of a program, with its layout for this run and its source.
type boundInput struct {
	program.Input
	source Input
	// absent is set for an optional input that was not given.
	absent bool
}

// findInput returns the input with a name or, failing that, the only one with that alias.
func findInput(inputs []*boundInput, name string) (*boundInput, error) {
	found, err := find(inputs, "input", name, func(b *boundInput) string { return b.Name })
	aliased := slices.DeleteFunc(slices.Clone(inputs), func(b *boundInput) bool {
		return !slices.ContainsFunc(b.Aliases, func(alias string) bool { return strings.EqualFold(alias, name) })
	})
	if err != nil && len(aliased) == 1 {
		return aliased[0], nil
	}
	return found, err
}

// bindInputs pairs each input of p with its source.
func (c *runConfig) bindInputs(p *program.Program, sources Inputs) ([]*boundInput, error) {
	bound := make([]*boundInput, len(p.Inputs))
	for i, input := range p.Inputs {
		input.Format = new(*input.Format)
		bound[i] = &boundInput{Input: input}
	}
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		b, err := findInput(bound, name)
		if err != nil {
			return nil, err
		}
		if b.source.isGiven() {
			return nil, fmt.Errorf("input %s is given twice", b.Name)
		}
		b.source = sources[name]
	}
	for _, override := range c.layouts {
		b, err := findInput(bound, override.input)
		if err != nil {
			return nil, err
		}
		if err := b.Format.Layout.Set(override.option, override.values...); err != nil {
			return nil, fmt.Errorf("layout of %s: %w", b.Name, err)
		}
	}
	for _, b := range bound {
		if !b.source.isGiven() && b.BuiltIn != nil {
			b.source = Reader(strings.NewReader(b.BuiltIn.Text))
		}
		if b.absent = !b.source.isGiven() && b.Optional; b.absent {
			b.source, b.Format.Layout = Reader(strings.NewReader("")), format.Layout{Header: format.HeaderNo}
		}
		if !b.source.isGiven() {
			return nil, fmt.Errorf("no data is given for the input %s", b.Name)
		}
	}
	return bound, nil
}
