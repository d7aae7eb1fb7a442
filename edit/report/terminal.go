package report

import (
	"bytes"
	"fmt"
	"io"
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

// plainWords is for text that other programs may search.
func plainWords(o Options) (*words, error) {
	w, err := newWords(o.Lang)
	if err == nil {
		w.plain = true
	}
	return w, err
}

// Terminal writes the run's notes, a table of the rules that have findings with
// the first few of each, and the verdict.
func Terminal(out io.Writer, res *edit.Result, o Options) error {
	w, err := plainWords(o)
	if err != nil {
		return err
	}
	found := newOutcome(res)
	if err := found.readFirst(shownFindings); err != nil {
		return err
	}

	var b bytes.Buffer
	for _, note := range res.Notes() {
		fmt.Fprintln(&b, w.Say("labelled", w.Say("note"), printable(note)))
	}
	for _, scalar := range res.Scalars() {
		fmt.Fprintf(&b, "%s = %s\n", printable(scalar.Name), printable(format.Text(scalar.Value)))
	}
	rules := found.failing()
	shown := rules[:min(len(rules), shownRules)]
	for i, line := range table(w, shown) {
		if fmt.Fprintln(&b, line); i > 0 {
			for _, f := range shown[i-1].first {
				fmt.Fprintf(&b, "    %s\n", describe(w, f))
			}
		}
	}
	if more := len(rules) - len(shown); more > 0 {
		fmt.Fprintln(&b, w.Count("more.rules", int64(more)))
	}
	if b.Len() > 0 {
		b.WriteByte('\n')
	}
	fmt.Fprintln(&b, found.verdict(w))
	_, err = out.Write(b.Bytes())
	return err
}

// table returns a line of headings and one for each rule, aligned.
func table(w *words, rules []*rule) []string {
	if len(rules) == 0 {
		return nil
	}
	var b strings.Builder
	cells := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	fmt.Fprint(cells, strings.ToUpper(strings.Join(w.sayAll("rule", "dataset", "severity", "passed", "failed", "unknown"), "\t")))
	for _, r := range rules {
		passed := fmt.Sprint(r.Passed)
		if r.Step == "" {
			passed = "-"
		}
		fmt.Fprintf(cells, "\n%s\t%s\t%s\t%s\t%d\t%d", printable(r.Name), printable(r.Dataset), w.Say(r.Severity.String()), passed, r.Failed, r.Unknown)
	}
	_ = cells.Flush() // a strings.Builder does not fail
	return strings.Split(b.String(), "\n")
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
