package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
)

// A rule is anything that findings are counted by, with the first of them.
type rule struct {
	edit.Rule
	unjudged bool
	first    []edit.Finding
}

type ruleID struct {
	step, dataset, name string
	severity            edit.Severity
	unjudged            bool
}

func (r *rule) id() ruleID { return ruleID{r.Step, r.Dataset, r.Name, r.Severity, r.unjudged} }

func ruleOf(f edit.Finding) ruleID { return ruleID{f.Step, f.Dataset, f.Rule, f.Severity, f.Unjudged} }

// countsPasses reports whether Passed means anything.
func (r *rule) countsPasses() bool { return r.Step != "" && !r.unjudged }

// steers reports whether its condition only chose between assignments.
func (r *rule) steers() bool { return r.Findings == 0 && r.Failed+r.Unknown > 0 }

// title says in words what is wrong where the rule fails.
func (r *rule) title(w *words) string {
	if r.unjudged {
		return w.Say("unjudged")
	}
	if id := "format." + r.Name; r.Step == "" && w.Say(id) != id {
		return w.Say(id)
	}
	return cmp.Or(r.Message, r.Name)
}

// An outcome is what every report starts from.
type outcome struct {
	// rules has those of the formats, the program's own, and then the warnings about unjudged groups.
	rules []*rule
	byID  map[ruleID]*rule
	res   *edit.Result
}

func newOutcome(res *edit.Result) *outcome {
	o := &outcome{byID: map[ruleID]*rule{}, res: res}
	add := func(rules []edit.Rule, unjudged bool) {
		for _, r := range rules {
			added := &rule{Rule: r, unjudged: unjudged}
			o.rules, o.byID[added.id()] = append(o.rules, added), added
		}
	}
	add(res.FormatRules(), false)
	add(res.Rules(), false)
	add(res.Unjudged(), true)
	return o
}

// readFirst gives each rule its first n findings.
func (o *outcome) readFirst(n int) error {
	for f, err := range o.res.FirstFindings(n) {
		if err != nil {
			return err
		}
		if r := o.byID[ruleOf(f)]; r != nil && len(r.first) < n {
			r.first = append(r.first, f)
		}
	}
	return nil
}

// share returns how many findings each rule may show, from fewest to most, for there to be about total.
func (o *outcome) share(total, fewest, most int) int {
	return min(max(total/max(len(o.failing()), 1), fewest), most)
}

// failing returns the rules that have findings, the worst first.
func (o *outcome) failing() []*rule {
	rules := slices.DeleteFunc(slices.Clone(o.rules), func(r *rule) bool { return r.Findings == 0 })
	slices.SortStableFunc(rules, func(a, b *rule) int { return cmp.Compare(a.Severity, b.Severity) })
	return rules
}

// ranked returns the failing rules, and then the others.
func (o *outcome) ranked() []*rule {
	return append(o.failing(), slices.DeleteFunc(slices.Clone(o.rules), func(r *rule) bool { return r.Findings > 0 })...)
}

// A total is one figure of the verdict, in words.
type total struct{ Kind, Text string }

func (o *outcome) totals(w *words) []total {
	var found [edit.Info + 1]int64
	for _, r := range o.rules {
		found[r.Severity] += r.Findings
	}
	totals := []total{{"rules", w.Count("count.rules", int64(len(o.res.Rules())))}}
	for i, n := range found {
		if severity := edit.Severity(i).String(); n > 0 {
			totals = append(totals, total{severity, w.Count("count."+severity, n)})
		}
	}
	if changed := o.res.Dataset("changes").Len; changed > 0 {
		totals = append(totals, total{"changed", w.Count("count.changes", changed)})
	}
	return totals
}

// verdict returns the status and the totals as a sentence.
func (o *outcome) verdict(w *words) string {
	var parts []string
	for _, t := range o.totals(w) {
		parts = append(parts, t.Text)
	}
	return w.Say("labelled", w.Say("status."+string(o.res.Status())), strings.Join(parts, ", ")) + "."
}

// explain returns what a finding says, with its values.
func explain(w *words, f edit.Finding) string {
	text := printable(f.Message)
	if f.Unknown {
		text = w.Say("labelled", w.Say("is.unknown"), text)
	}
	if f.Values != "" {
		text += " [" + printable(f.Values) + "]"
	}
	return text
}

// describe returns where a finding is, and what it says.
func describe(w *words, f edit.Finding) string {
	place := printable(f.Keys)
	if f.Row > 0 {
		row := w.Say("at.row", w.Number(f.Row))
		if place != "" {
			row += " (" + place + ")"
		}
		place = row
	}
	if place == "" {
		return explain(w, f)
	}
	return w.Say("labelled", place, explain(w, f))
}
