package edit

import (
	"context"
	"io/fs"
	"iter"
	"os"
	"slices"
	"sync"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/store"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A Result is the outcome of a run. It is safe for concurrent use. Its counts
// outlast Close; its findings and datasets do not.
type Result struct {
	plan     *program.Plan
	executor *execute.Executor
	space    *store.Space
	limit    int64
	notes    []string
	tempDir  string
	// parts are the results that Split adds.
	parts []*Dataset
	// files and urls are the inputs, which no output may replace.
	files []fs.FileInfo
	urls  []string
	// withDeletions names an input, if any, whose deletions gave no records.
	withDeletions string
	// scratch has the temporary files that its queries read.
	scratch []string

	// ctx is for the methods that take none.
	ctx     context.Context
	closing *sync.Once
}

// Close frees the run's tables and files.
func (r *Result) Close() (err error) {
	r.closing.Do(func() {
		if r.executor != nil {
			r.executor.Close()
		}
		for _, path := range r.scratch {
			_ = os.Remove(path) // the engine removes what is left
		}
		err = r.space.Close()
	})
	return err
}

// Status is the verdict of a run.
type Status string

// The verdicts.
const (
	Passed   Status = "passed"
	Warnings Status = "warnings" // the worst finding is a Warning
	Failed   Status = "failed"   // some finding is an Error
)

// Severity is how much a finding matters.
type Severity = program.Severity

// The severities.
const (
	Error   = program.Error
	Warning = program.Warning
	Info    = program.Info
)

// Status returns the verdict.
func (r *Result) Status() Status {
	found := func(severity Severity) bool {
		return slices.ContainsFunc(r.plan.Rules, func(rule *program.Rule) bool { return rule.Findings > 0 && rule.Severity == severity })
	}
	switch {
	case found(Error):
		return Failed
	case found(Warning):
		return Warnings
	}
	return Passed
}

// A Rule is a rule of a program, with how many records or groups passed it,
// failed it, or left it unknown because of a null.
type Rule struct {
	Step, Name, Dataset string
	Severity            Severity
	// Message is what its findings say, and Condition the text of its test.
	Message, Condition      string
	Passed, Failed, Unknown int64
	// Findings is 0 for a rule that only steers assignments, and otherwise Failed plus Unknown.
	Findings int64
}

func ruleOf(r *program.Rule) Rule {
	return Rule{
		Step: r.Step, Name: r.Name, Dataset: r.Dataset, Severity: r.Severity, Message: r.Message, Condition: r.Condition,
		Failed: r.Failed, Unknown: r.Unknown, Findings: r.Findings,
	}
}

func rulesOf(plan *program.Plan) (own, format []Rule) {
	for _, r := range plan.Rules {
		if r.Unjudged {
			continue
		}
		rule := ruleOf(r)
		if !r.Format {
			rule.Passed = r.Examined - r.Failed - r.Unknown
			own = append(own, rule)
			continue
		}
		if i := slices.IndexFunc(format, func(f Rule) bool { return f.Dataset == r.Dataset && f.Name == r.Name }); i >= 0 {
			format[i].Failed += r.Failed
			format[i].Findings += r.Findings
		} else if r.Findings > 0 {
			format = append(format, rule)
		}
	}
	return own, format
}

// Rules returns the program's rules, in order.
func (r *Result) Rules() []Rule {
	rules, _ := rulesOf(r.plan)
	return rules
}

// FormatRules returns the ways in which datasets break their formats: type,
// length, mandatory, duplicate or layout. They have no Step, and Passed is not counted.
func (r *Result) FormatRules() []Rule {
	_, rules := rulesOf(r.plan)
	return rules
}

// Scalars returns the results that are single values.
func (r *Result) Scalars() []Scalar { return scalarsOf(r.plan) }

// Unjudged returns a Warning for each rule whose outlier tests left out some
// groups or series, which Unknown counts.
func (r *Result) Unjudged() (rules []Rule) {
	for _, rule := range r.plan.Rules {
		if rule.Unjudged && rule.Findings > 0 {
			rules = append(rules, ruleOf(rule))
		}
	}
	return rules
}

// Notes says what the run skipped or assumed in reading its inputs, and which fields became approximate.
func (r *Result) Notes() []string { return slices.Clone(r.notes) }

// A Finding is one record or group that did not pass a rule.
type Finding struct {
	// Step is empty for a cell that does not fit its format.
	Step, Dataset, Rule string
	Severity            Severity
	Message             string
	// Row is the record's position in its input, from 1, or 0 if it has none.
	Row int64
	// Keys and Values are texts such as "COUNTRY=FR; YEAR=2020".
	Keys, Values string
	// Unknown is set if the condition was neither true nor false.
	Unknown bool
	// Unjudged is set if it says that an outlier test left out a group.
	Unjudged bool
	// Fields names the fields that the rule looked at.
	Fields []string
}

// Findings returns the findings of all steps and formats, in the order of the rules and then of the rows.
func (r *Result) Findings() iter.Seq2[Finding, error] { return r.findings(r.limit) }

// FirstFindings is like Findings, with only the first n of each rule.
func (r *Result) FirstFindings(n int) iter.Seq2[Finding, error] {
	if n < 1 {
		return func(func(Finding, error) bool) {}
	}
	if r.limit > 0 {
		return r.findings(min(int64(n), r.limit))
	}
	return r.findings(int64(n))
}

func (r *Result) findings(limit int64) iter.Seq2[Finding, error] {
	return func(yield func(Finding, error) bool) {
		if !slices.ContainsFunc(r.plan.Rules, func(rule *program.Rule) bool { return rule.Findings > 0 }) {
			return
		}
		for row, err := range r.executor.Rows(r.ctx, r.plan.Findings(limit).Brief) {
			if err != nil {
				yield(Finding{}, err)
				return
			}
			if !yield(r.findingOf(row), nil) {
				return
			}
		}
	}
}

// findingOf reads a row of a Brief query.
func (r *Result) findingOf(row []format.Value) Finding {
	code := int(whole(row[0]))
	check := r.plan.Check(code)
	return Finding{
		Step: check.Rule.Step, Dataset: check.Rule.Dataset, Rule: check.Rule.Name, Severity: check.Rule.Severity,
		Message: check.Message, Row: whole(row[1]), Keys: format.Text(row[2]), Values: format.Text(row[3]),
		Unknown: code < 0, Unjudged: check.Rule.Unjudged, Fields: slices.Clone(check.Fields),
	}
}

// Datasets returns the results: the error datasets, each dataset that a step
// changed or made, format_errors and changes.
func (r *Result) Datasets() []*Dataset {
	datasets := make([]*Dataset, len(r.plan.Results))
	for i, result := range r.plan.Results {
		datasets[i] = &Dataset{Structure: structureOf(result.Dataset), Len: result.Rows, result: r, plan: result.Dataset}
	}
	return append(datasets, r.parts...)
}

// Dataset returns the result with a name, in any letter case. If there is
// none, reading or writing it gives an error that says so.
func (r *Result) Dataset(name string) *Dataset {
	d, err := find(r.Datasets(), "result", name, func(d *Dataset) string { return d.Name })
	if err != nil {
		return &Dataset{err: err}
	}
	return d
}
