package edit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// A Program is analysed rules. It is immutable, and any number of runs may share it.
type Program struct {
	program *program.Program
	schema  Schema
	edges   []Edge
}

type (
	// A Field describes one column of a dataset.
	Field = format.Field
	// A Parameter is a value that a run is given.
	Parameter = program.Parameter
	// A Scalar is a single value that a run gives: nil, a bool, a decimal.Decimal or a string.
	Scalar = program.Scalar
	// An Edge says that a step computes one dataset from another.
	Edge = program.Edge
)

// A Schema is what a program reads and gives.
type Schema struct {
	Name          string
	Inputs        []Structure
	Parameters    []Parameter
	ParameterSets []string
	// Rules have no counts here.
	Rules []Rule
	// Results lack the columns that a run carries along from its files.
	Results []Structure
	// Scalars have no values here.
	Scalars []Scalar
}

// A Structure is the name and fields of a dataset.
type Structure struct {
	Name   string
	Fields []Field
	// Open is set in a Schema if a run may add columns that it carries along from its files.
	Open bool
}

func describe(p *program.Program, plan *program.Plan) Schema {
	s := Schema{Name: p.Name, Parameters: p.Parameters, Scalars: scalarsOf(plan)}
	s.Rules, _ = rulesOf(plan)
	for i := range s.Rules {
		s.Rules[i].Passed = 0
	}
	for _, input := range p.Inputs {
		if input.BuiltIn == nil {
			s.Inputs = append(s.Inputs, Structure{Name: input.Name, Fields: input.Format.Fields})
		}
	}
	for _, set := range p.ParameterSets {
		s.ParameterSets = append(s.ParameterSets, set.Name)
	}
	for _, result := range plan.Results {
		structure := structureOf(result.Dataset)
		structure.Open = result.Open
		s.Results = append(s.Results, structure)
	}
	return s
}

func scalarsOf(plan *program.Plan) (scalars []Scalar) {
	for _, s := range plan.Scalars {
		scalars = append(scalars, *s)
	}
	return scalars
}

func structureOf(d *program.Dataset) Structure {
	s := Structure{Name: d.Name}
	for _, f := range d.Fields {
		s.Fields = append(s.Fields, f.Field)
	}
	return s
}

// Schema returns what p reads and gives. The caller may change it.
func (p *Program) Schema() Schema {
	s := p.schema
	s.Parameters, s.ParameterSets, s.Rules = slices.Clone(s.Parameters), slices.Clone(s.ParameterSets), slices.Clone(s.Rules)
	s.Scalars = slices.Clone(s.Scalars)
	for _, structures := range []*[]Structure{&s.Inputs, &s.Results} {
		*structures = slices.Clone(*structures)
		for i := range *structures {
			(*structures)[i].Fields = slices.Clone((*structures)[i].Fields)
		}
	}
	return s
}

// Graph returns what is computed from what, in the order of the steps.
func (p *Program) Graph() []Edge { return slices.Clone(p.edges) }

const sqlPreface = `-- Program %q, for %s.
-- Each input is a table of its name, with a column for each field. A number with
-- no LENGTH is taken to have 18 digits, 6 of them decimals unless it is whole, and
-- a classification to have one level. A run works these out from its data.
`

// SQL returns the statements that a run of p comes down to, for a person to
// read. Of the options, only those that set parameters matter.
func (p *Program) SQL(dialect *sqlgen.Dialect, options ...RunOption) (string, error) {
	parameters, err := configure(options).parameterValues(p.program)
	if err != nil {
		return "", err
	}
	plan, scripts, err := statements(p.program, dialect, program.Binding{Parameters: parameters})
	if err != nil {
		return "", err
	}
	var b strings.Builder
	fmt.Fprintf(&b, sqlPreface, p.program.Name, dialect.Title)
	for _, setting := range dialect.Settings {
		fmt.Fprintf(&b, "%s;\n", setting)
	}
	write := func(title string, script sqlgen.Script) {
		for _, statement := range slices.Concat(script.Setup...) {
			fmt.Fprintf(&b, "\n%s;\n", statement)
		}
		fmt.Fprintf(&b, "\n-- %s\n%s;\n", title, script.Select)
	}
	write("The failures of each check, under a negative code if unknown, and other counts.", scripts[0])
	for i, result := range plan.Results {
		write(fmt.Sprintf("The result %q.", result.Name), scripts[1+i])
	}
	return b.String(), nil
}
