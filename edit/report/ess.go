package report

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/editgo/edit-go/edit"
)

// An essItem is a validation or an aggregation in version 1.0.0 of the ESS validation report.
type essItem struct {
	ID        string   `json:"id"`
	Type      string   `json:"type"`
	Event     essEvent `json:"event"`
	Rule      *essRule `json:"rule,omitempty"`
	Aggregate *essRule `json:"aggregate,omitempty"`
	Data      essData  `json:"data"`
	Value     string   `json:"value"`
}

type essEvent struct {
	Time  string `json:"time"`
	Actor string `json:"actor"`
}

type essRule struct {
	Language    string `json:"language"`
	Expression  string `json:"expression"`
	Severity    string `json:"severity,omitempty"`
	Description string `json:"description,omitempty"`
}

type essData struct {
	Source []string `json:"source"`
	// Target is empty, which means the same as Source.
	Target      [0]string `json:"target"`
	Description string    `json:"description,omitempty"`
}

var essSeverities = [...]string{edit.Error: "error", edit.Warning: "warning", edit.Info: "information"}

// An essWriter writes items as they come, one on each line.
type essWriter struct {
	out      io.Writer
	event    essEvent
	language string
	written  int
	err      error
}

// ESS writes the validation report of the European Statistical System: each rule's
// counts as aggregations, and a validation for each finding and for each rule that has none.
func ESS(ctx context.Context, out io.Writer, res *edit.Result, o Options) error {
	e := &essWriter{out: out, event: essEvent{o.time().Format(time.RFC3339), "edit"}, language: cmp.Or(o.RuleLanguage, "EDIT")}
	_, e.err = io.WriteString(out, "[")
	found := newOutcome(res)
	for _, r := range found.rules {
		e.counts(r)
	}
	for f, err := range res.WithContext(ctx).Findings() {
		if err = cmp.Or(err, e.err, ctx.Err()); err != nil {
			return err
		}
		e.finding(found.byID[ruleOf(f)], f)
	}
	_, err := io.WriteString(out, "\n]\n")
	return cmp.Or(e.err, err)
}

func (e *essWriter) write(item essItem) {
	separator := ",\n"
	if e.written++; e.written == 1 {
		separator = "\n"
	}
	item.ID, item.Event = strconv.Itoa(e.written), e.event
	text, err := json.Marshal(item)
	if e.err = cmp.Or(e.err, err); e.err == nil {
		_, e.err = fmt.Fprintf(e.out, "%s%s", separator, text)
	}
}

func (e *essWriter) counts(r *rule) {
	if r.steers() {
		return
	}
	data := essData{Source: []string{r.Dataset}}
	count := func(outcome string, n int64) {
		aggregate := &essRule{Language: e.language, Expression: outcome + "(" + r.Name + ")", Description: r.Step}
		e.write(essItem{Type: "aggregation", Aggregate: aggregate, Data: data, Value: strconv.FormatInt(n, 10)})
	}
	if r.unjudged {
		count("unjudged", r.Findings)
		return
	}
	if r.countsPasses() {
		count("passed", r.Passed)
	}
	count("failed", r.Failed)
	count("unknown", r.Unknown)
	if r.Findings == 0 {
		rule := &essRule{e.language, cmp.Or(r.Condition, r.Name), essSeverities[r.Severity], r.Name}
		e.write(essItem{Type: "validation", Rule: rule, Data: data, Value: "1"})
	}
}

func (e *essWriter) finding(r *rule, f edit.Finding) {
	expression, record := f.Rule, f.Dataset
	if r != nil {
		expression = cmp.Or(r.Condition, expression)
	}
	description := f.Rule
	if f.Message != "" && f.Message != f.Rule {
		description += ": " + f.Message
	}
	item := essItem{Type: "validation", Rule: &essRule{e.language, expression, essSeverities[f.Severity], description}, Value: "0"}
	if f.Unknown {
		item.Value = "NA"
	}
	if f.Row > 0 {
		record += "/" + rowText(f.Row)
	} else if f.Keys != "" {
		record += "/" + f.Keys
	}
	for _, field := range f.Fields {
		item.Data.Source = append(item.Data.Source, record+"/"+field)
	}
	if len(f.Fields) == 0 {
		item.Data.Source = []string{record}
	}
	if item.Data.Description = f.Keys + f.Values; f.Keys != "" && f.Values != "" {
		item.Data.Description = f.Keys + "; " + f.Values
	}
	e.write(item)
}
