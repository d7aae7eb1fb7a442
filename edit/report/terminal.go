// Package report shows the result of a run to people.
package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

const (
	shownRules    = 20
	shownFindings = 3
	shownLength   = 160
)

type ruleID struct {
	step, dataset, name string
	severity            edit.Severity
}

// Terminal writes the run's notes, a table of the rules that have findings with
// the first few of each, and the verdict.
func Terminal(w io.Writer, res *edit.Result) error {
	examples := map[ruleID][]edit.Finding{}
	for f, err := range res.FirstFindings(shownFindings) {
		if err != nil {
			return err
		}
		if id := (ruleID{f.Step, f.Dataset, f.Rule, f.Severity}); len(examples[id]) < shownFindings {
			examples[id] = append(examples[id], f)
		}
	}
	rules := slices.DeleteFunc(slices.Concat(res.FormatRules(), res.Rules(), res.Unjudged()), func(r edit.Rule) bool { return r.Findings == 0 })
	slices.SortStableFunc(rules, func(a, b edit.Rule) int { return int(a.Severity) - int(b.Severity) })

	var b bytes.Buffer
	for _, note := range res.Notes() {
		fmt.Fprintf(&b, "Note: %s\n", printable(note))
	}
	for _, scalar := range res.Scalars() {
		fmt.Fprintf(&b, "%s = %s\n", printable(scalar.Name), printable(format.Text(scalar.Value)))
	}
	shown := rules[:min(len(rules), shownRules)]
	for i, line := range table(shown) {
		if fmt.Fprintln(&b, line); i > 0 {
			rule := shown[i-1]
			for _, f := range examples[ruleID{rule.Step, rule.Dataset, rule.Name, rule.Severity}] {
				fmt.Fprintf(&b, "    %s\n", describe(f))
			}
		}
	}
	if more := len(rules) - len(shown); more > 0 {
		fmt.Fprintf(&b, "… and %s with findings\n", count(int64(more), "more rule"))
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintln(&b, verdict(res, rules))
	_, err := w.Write(b.Bytes())
	return err
}

// table returns a line of headings and one for each rule, aligned.
func table(rules []edit.Rule) []string {
	if len(rules) == 0 {
		return nil
	}
	var b strings.Builder
	cells := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprint(cells, "RULE\tDATASET\tSEVERITY\tPASSED\tFAILED\tUNKNOWN")
	for _, r := range rules {
		passed := fmt.Sprint(r.Passed)
		if r.Step == "" {
			passed = "-"
		}
		fmt.Fprintf(cells, "\n%s\t%s\t%s\t%s\t%d\t%d", printable(r.Name), printable(r.Dataset), r.Severity, passed, r.Failed, r.Unknown)
	}
	_ = cells.Flush() // a strings.Builder does not fail
	return strings.Split(b.String(), "\n")
}

func describe(f edit.Finding) string {
	place := printable(f.Keys)
	switch {
	case f.Row > 0 && place != "":
		place = fmt.Sprintf("row %d (%s): ", f.Row, place)
	case f.Row > 0:
		place = fmt.Sprintf("row %d: ", f.Row)
	case place != "":
		place += ": "
	}
	if f.Unknown {
		place += "unknown: "
	}
	if f.Values == "" {
		return place + printable(f.Message)
	}
	return place + printable(f.Message) + " [" + printable(f.Values) + "]"
}

func verdict(res *edit.Result, rules []edit.Rule) string {
	var found [edit.Info + 1]int64
	for _, r := range rules {
		found[r.Severity] += r.Findings
	}
	parts := []string{count(int64(len(res.Rules())), "rule")}
	for severity, noun := range [...]string{edit.Error: "error", edit.Warning: "warning", edit.Info: "info finding"} {
		if found[severity] > 0 {
			parts = append(parts, count(found[severity], noun))
		}
	}
	if changed := res.Dataset("changes").Len; changed > 0 {
		parts = append(parts, count(changed, "change"))
	}
	words := map[edit.Status]string{edit.Passed: "Passed", edit.Warnings: "Passed with warnings", edit.Failed: "Failed"}
	return words[res.Status()] + ": " + strings.Join(parts, ", ") + "."
}

func count(n int64, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// printable shortens text from the data, and takes out what a terminal would obey.
func printable(text string) string {
	if short := fmt.Sprintf("%.*s", shownLength, text); short != text {
		text = short + "…"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}
