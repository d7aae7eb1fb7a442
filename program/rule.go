package program

import (
	"strings"

	fn "github.com/editgo/edit-go/functions"
)

// Severity is how much a finding matters.
type Severity uint8

// The severities, from the worst.
const (
	Error Severity = iota
	Warning
	Info
)

var severityNames = [...]string{"Error", "Warning", "Info"}

func (s Severity) String() string { return severityNames[s] }

// MarshalText gives the severity's name.
func (s Severity) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// ParseSeverity reads the name of a severity, in any letter case.
func ParseSeverity(name string) (Severity, bool) {
	for s, known := range severityNames {
		if strings.EqualFold(name, known) {
			return Severity(s), true
		}
	}
	return Error, false
}

// A Rule is what findings are counted by.
type Rule struct {
	Step, Name, Dataset string
	Severity            Severity
	// Message is what its findings say, and Condition the source of its test.
	Message, Condition string
	// Format is set for a rule that holds data to its format. Its Examined is not counted.
	Format bool
	// Unjudged is set for the warnings about groups that the rule of the same name could not judge.
	Unjudged bool
	// Plot is set if it has an outlier test.
	Plot *Plot

	// The counts are set by Tally. Findings is less than Failed plus Unknown
	// for a rule that only steers assignments.
	Examined, Failed, Unknown, Findings int64
}

// AddRule adds a rule. Findings come in the order in which their rules got their first checks.
func (b *Builder) AddRule(r *Rule) *Rule {
	b.plan.Rules = append(b.plan.Rules, r)
	return r
}

// FormatRule adds a rule whose findings belong in FormatErrors.
func (b *Builder) FormatRule(dataset, name string) *Rule {
	return b.AddRule(&Rule{Name: name, Dataset: dataset, Format: true})
}

// Examine counts the rows of rel as examined by a rule.
func (b *Builder) Examine(rule *Rule, rel Rel) {
	b.count(withoutColumns(rel), func(n int64) { rule.Examined += n })
}

// A Check is one way in which a row can fail a rule.
type Check struct {
	Rule *Rule
	// Log gets the findings. Without one, failures are only counted.
	Log     *Log
	Message string
	// Fields names the fields that a finding is about.
	Fields []string
	// Condition is false or unknown where the row fails.
	Condition fn.Expr
	// Keys and Values are the texts of a finding.
	Keys, Values fn.Expr

	// examines is set if its code counts the rows that the rule examined.
	examines bool

	inspection *Inspection
}

// A Change is an assignment to one field.
type Change struct {
	Rule  *Rule
	Field string
	// Changed is true where the cell got another value.
	Changed fn.Expr
	// Keys, Old and New are texts.
	Keys, Old, New fn.Expr
}
