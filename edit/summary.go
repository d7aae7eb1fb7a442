package edit

import (
	"encoding/json"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// A Summary is the content of summary.json. That of a Program has no status and no counts.
type Summary struct {
	Status Status        `json:"status,omitempty"`
	Rules  []RuleSummary `json:"rules"`
	// Format counts the findings in format_errors.
	Format     []FormatSummary           `json:"format,omitempty"`
	Inputs     map[string]DatasetSummary `json:"inputs,omitempty"`
	Parameters []Parameter               `json:"parameters,omitempty"`
	Datasets   map[string]DatasetSummary `json:"datasets"`
	Scalars    map[string]ScalarSummary  `json:"scalars"`
	Notes      []string                  `json:"notes,omitempty"`
}

// A RuleSummary is a rule in a Summary.
type RuleSummary struct {
	Step     string   `json:"step"`
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	Passed   *int64   `json:"passed,omitempty"`
	Failed   *int64   `json:"failed,omitempty"`
	Unknown  *int64   `json:"unknown,omitempty"`
	// Unjudged counts the groups that its outlier tests left out, each of which is a Warning.
	Unjudged int64 `json:"unjudged,omitempty"`
}

// A FormatSummary is one way in which a dataset breaks its format.
type FormatSummary struct {
	Dataset string `json:"dataset"`
	Name    string `json:"name"`
	Failed  int64  `json:"failed"`
}

// A DatasetSummary is a dataset in a Summary.
type DatasetSummary struct {
	Rows   *int64  `json:"rows,omitempty"`
	Fields []Field `json:"fields"`
}

// A ScalarSummary is a scalar in a Summary.
type ScalarSummary struct {
	Kind  format.Kind `json:"type"`
	Value *any        `json:"value,omitempty"`
}

func newSummary() Summary {
	return Summary{Rules: []RuleSummary{}, Datasets: map[string]DatasetSummary{}, Scalars: map[string]ScalarSummary{}}
}

// Summary returns what p reads and gives, for other programs.
func (p *Program) Summary() Summary {
	s, schema := newSummary(), p.Schema()
	s.Inputs, s.Parameters = map[string]DatasetSummary{}, schema.Parameters
	for _, rule := range schema.Rules {
		s.Rules = append(s.Rules, RuleSummary{Step: rule.Step, Name: rule.Name, Severity: rule.Severity})
	}
	for _, input := range schema.Inputs {
		s.Inputs[input.Name] = DatasetSummary{Fields: input.Fields}
	}
	for _, result := range schema.Results {
		s.Datasets[result.Name] = DatasetSummary{Fields: result.Fields}
	}
	for _, scalar := range schema.Scalars {
		s.Scalars[scalar.Name] = ScalarSummary{Kind: scalar.Kind}
	}
	return s
}

// Summary returns the verdict and the counts of the run, for other programs.
func (r *Result) Summary() Summary {
	s := newSummary()
	s.Status, s.Notes = r.Status(), r.Notes()
	for _, rule := range r.Rules() {
		s.Rules = append(s.Rules, RuleSummary{rule.Step, rule.Name, rule.Severity, &rule.Passed, &rule.Failed, &rule.Unknown, 0})
	}
	for _, warning := range r.Unjudged() {
		i := slices.IndexFunc(s.Rules, func(rule RuleSummary) bool { return rule.Step == warning.Step && rule.Name == warning.Name })
		if i < 0 { // a data operation, which has no rules of its own
			i, s.Rules = len(s.Rules), append(s.Rules, RuleSummary{warning.Step, warning.Name, Warning, new(int64), new(int64), new(int64), 0})
		}
		s.Rules[i].Unjudged = warning.Findings
	}
	for _, rule := range r.FormatRules() {
		s.Format = append(s.Format, FormatSummary{rule.Dataset, rule.Name, rule.Failed})
	}
	for _, d := range r.Datasets() {
		s.Datasets[d.Name] = DatasetSummary{&d.Len, d.Fields}
	}
	for _, scalar := range r.Scalars() {
		if number, ok := scalar.Value.(decimal.Decimal); ok {
			scalar.Value = json.Number(number.String())
		}
		s.Scalars[scalar.Name] = ScalarSummary{scalar.Kind, &scalar.Value}
	}
	return s
}
