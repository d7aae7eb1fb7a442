// Package program holds the plan that every language is lowered to: a few
// relational nodes over typed expressions, with the rules, findings and results
// that are made of them.
//
// A front end lowers its program twice. Analysis lowers it over the declared
// formats, which finds every mistake without data. A run lowers it again over
// the loaded tables and the parameters, so that numbers get the digits that
// they really have.
package program

import (
	"errors"
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Program is what a front end makes of its sources. It is immutable.
type Program struct {
	Name       string
	Inputs     []Input
	Parameters []Parameter
	// ParameterSets holds named values for the parameters. The first is the default.
	ParameterSets []ParameterSet
	// Lower adds the program's rules and results to a plan. It may be called concurrently.
	Lower func(b *Builder)
	// Needs is set if the program uses a cache. It returns the inputs that a run with that cache must read.
	Needs func(Cache) []string
}

// An Input is a dataset that a run is given.
type Input struct {
	Name   string
	Format *format.Format
	// Aliases are other names under which it may be given.
	Aliases []string
	// Optional is set if it has no records when it is not given.
	Optional bool
	// BuiltIn, if set, is the text of a data file to read unless the run is given other data.
	BuiltIn *Source
}

// A Parameter is a value that a run is given.
type Parameter struct {
	Name string      `json:"name"`
	Kind format.Kind `json:"type"`
	// Optional is set if the program does not read it.
	Optional bool `json:"-"`
}

// A ParameterSet gives values to parameters, by their declared names.
type ParameterSet struct {
	Name   string
	Values map[string]format.Value
}

// A Binding is what a program is lowered over. The zero value is for analysis.
type Binding struct {
	Tables     map[string]*Table
	Parameters map[string]format.Value
	Cache      Cache
	// PersistentOnly leaves out the results that a program marks as temporary.
	PersistentOnly bool
	// SideBySide is set if the engine can plan several statements at once.
	SideBySide bool
	// Compiles is set if the engine turns each statement into code. That must be short to run well over many rows.
	Compiles bool
	// Lacks, if set, returns why the engine cannot carry out the operation of a call, or nil.
	Lacks func(*fn.Call) error
	// Fetch runs a query now, for the parts of a plan whose shape depends on data.
	Fetch func(Query) ([][]format.Value, error)
	// Reread loads the two texts of each row of a query: the first as a cell of a
	// field, with the spelling of a Stretch or none, and the second as a carried column.
	Reread func(q Query, field format.Field, spelling any) (*Table, error)
}

// A Plan is a lowered program.
type Plan struct {
	// Rules has the program's rules and the format's.
	Rules   []*Rule
	Results []*Result
	Scalars []*Scalar
	Edges   []Edge
	// Checked has the inputs and the datasets that steps make, as they are at the end.
	Checked []*Dataset
	// Notes has what the user should know of how the data made the plan.
	Notes []string

	checks   []Check // a check's code is its position from 1
	logs     []*Log
	counters []counter
	tallied  bool
}

// A Result is a dataset that a run gives back.
type Result struct {
	*Dataset
	// Rows is set by Tally.
	Rows int64
	// Log is set if the dataset is a log of findings.
	Log *Log
}

// An Edge says that a step computes one dataset from another.
type Edge struct{ From, To, Step string }

// A Builder assembles a Plan.
type Builder struct {
	*Reporter
	// FormatErrors is the log of cells that do not fit their format.
	FormatErrors *Log

	binding Binding
	plan    *Plan
	changes changeLog
	stopped error
	// spellings has that of each Field.Origin, which counts from 1.
	spellings []any
	// standIns has the columns that order the records of tables that have no order.
	standIns  []*Column
	supported map[*fn.Call]bool
	// lists has the values that Among has fetched, or nil where they are not fit to be constants.
	lists map[listKey][]fn.Expr
	// listed counts the constants that it has put in the plan.
	listed int
}

// Bind lowers p. Mistakes go to the reporter, and come back as Diagnostics.
func (p *Program) Bind(binding Binding, reporter *Reporter) (*Plan, error) {
	b := &Builder{Reporter: reporter, binding: binding, plan: &Plan{}, supported: map[*fn.Call]bool{}, lists: map[listKey][]fn.Expr{}}
	b.FormatErrors = b.NewLog("format_errors")
	p.Lower(b)
	if b.stopped != nil {
		return nil, b.stopped
	}
	return b.plan, b.Err()
}

// Parameter returns the value of a parameter, or a placeholder if it has none yet.
func (b *Builder) Parameter(p Parameter) fn.Expr {
	if value, ok := b.binding.Parameters[p.Name]; ok {
		return fn.Constant(p.Kind, value)
	}
	return fn.Placeholder(p.Name, format.Field{Kind: p.Kind}.DeclaredType())
}

// HasData reports whether this is a run, and not analysis.
func (b *Builder) HasData() bool { return b.binding.Fetch != nil }

// WantsTemporaries reports whether temporary results are results of the run.
func (b *Builder) WantsTemporaries() bool { return !b.binding.PersistentOnly }

// Fetch runs a query now. It reports false if there is no data, as during
// analysis, or if the run has been stopped.
func (b *Builder) Fetch(rel Rel, values ...fn.Expr) ([][]format.Value, bool) {
	if b.binding.Fetch == nil || b.stopped != nil || b.Failed() {
		return nil, false
	}
	rows, err := b.binding.Fetch(Query{Rel: rel, Defs: DefineAll(values)})
	b.stopped = err
	return rows, err == nil
}

// Observer returns the observer of the rows that a frame has when it is called.
func (b *Builder) Observer(f *Frame) fn.Observer {
	return func(aggregates ...fn.Expr) []format.Value {
		all := NewAggregate(f.Rel)
		for _, aggregate := range aggregates {
			all.Reduce("observed", aggregate)
		}
		if rows, ok := b.Fetch(all, Columns(all.Defs)...); ok {
			return rows[0]
		}
		return nil
	}
}

// Evaluate returns the constant expression x as a literal, or unchanged during analysis.
func (b *Builder) Evaluate(x fn.Expr) fn.Expr {
	if _, ok := x.(*fn.Literal); ok {
		return x
	}
	if rows, ok := b.Fetch(OneRow(), fn.Comparable(x)...); ok {
		return fn.Constant(x.Type().Kind, rows[0][0])
	}
	return x
}

// OneRow returns a relation to compute constants in.
func OneRow() Rel {
	return NewValues([]*Column{NewColumn("one", format.Type{})}, [][]fn.Expr{{fn.Int(1)}})
}

// Notef adds one of the plan's Notes, unless it is there.
func (b *Builder) Notef(note string, args ...any) {
	if note = fmt.Sprintf(note, args...); !slices.Contains(b.plan.Notes, note) {
		b.plan.Notes = append(b.plan.Notes, note)
	}
}

// Stop ends the run because of something in the data.
func (b *Builder) Stop(at Span, message string, args ...any) {
	if b.stopped == nil {
		b.stopped = errors.New(at.String() + ": " + fmt.Sprintf(message, args...))
	}
}

// Output makes d a result of the run.
func (b *Builder) Output(d *Dataset) {
	result := &Result{Dataset: d}
	b.plan.Results = append(b.plan.Results, result)
	b.count(d.Rel, func(n int64) { result.Rows = n })
}

// Link records that a step computes one dataset from another.
func (b *Builder) Link(from, to, step string) {
	if edge := (Edge{from, to, step}); !slices.Contains(b.plan.Edges, edge) {
		b.plan.Edges = append(b.plan.Edges, edge)
	}
}
