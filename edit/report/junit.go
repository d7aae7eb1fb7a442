package report

import (
	"cmp"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a test suite for each step and a test case for each rule, with its
// first findings. A case fails if they are errors; others are the case's output.
func JUnit(ctx context.Context, out io.Writer, res *edit.Result, o Options) error {
	w, err := plainWords(o)
	if err != nil {
		return err
	}
	found := newOutcome(res.WithContext(ctx))
	if err := found.readFirst(found.share(pageFindings, fewestOfRule, mostOfRule)); err != nil {
		return err
	}
	all := junitSuites{junitCounts: junitCounts{Name: cmp.Or(o.Title, "edit")}}
	for _, r := range found.rules {
		step := cmp.Or(r.Step, "format")
		i := slices.IndexFunc(all.Suites, func(s *junitSuite) bool { return s.Name == step })
		if i < 0 {
			i, all.Suites = len(all.Suites), append(all.Suites, &junitSuite{junitCounts: junitCounts{Name: step}})
		}
		suite, c := all.Suites[i], caseOf(w, r, o.FailOnWarning)
		c.Class = step + "." + r.Dataset
		suite.Cases = append(suite.Cases, c)
		for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
			if counts.Tests++; c.Failure != nil {
				counts.Failures++
			}
		}
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = io.WriteString(out, xml.Header+string(text)+"\n")
	}
	return err
}

func caseOf(w *words, r *rule, failOnWarning bool) junitCase {
	c := junitCase{Name: r.Name}
	if r.unjudged {
		c.Name += " (unjudged)"
	}
	if r.Findings == 0 {
		return c
	}
	var lines []string
	for _, f := range r.first {
		lines = append(lines, describe(w, f))
	}
	lines = append(lines, w.shown("shown.findings", len(r.first), r.Findings))
	headline := w.Say("labelled", w.Count("count."+r.Severity.String(), r.Findings), r.title(w))
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if r.Severity == edit.Error || r.Severity == edit.Warning && failOnWarning {
		c.Failure = &junitFailure{headline, r.Severity.String(), text}
	} else {
		c.Output = headline + "\n" + text
	}
	return c
}
