package program

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Source is the text of one definition file, with "\n" for every line end.
type Source struct {
	Name, Text string
	// Refer reads a file that this one names, by a path with slashes.
	Refer func(path string) (*Source, error)
	// Origin, if the text is a translation, returns the place that a part of it comes from.
	Origin func(Span) Span
}

// A Span is a stretch of a source, in bytes.
type Span struct {
	Source     *Source
	Start, End int
}

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, max(s.End, last.End)} }

// Text returns what s covers.
func (s Span) Text() string { return s.Source.Text[s.Start:s.End] }

// position returns the line and column of s from 1, and the byte at which that line starts.
func (s Span) position() (line, column, lineStart int) {
	before := s.Source.Text[:s.Start]
	lineStart = strings.LastIndexByte(before, '\n') + 1
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[lineStart:]) + 1, lineStart
}

func (s Span) original() Span {
	if s.Source.Origin == nil {
		return s
	}
	return s.Source.Origin(s)
}

// String returns "file:line:column".
func (s Span) String() string {
	s = s.original()
	line, column, _ := s.position()
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, line, column)
}

// The kinds of Diagnostic.
const (
	Syntax   = "syntax"
	Semantic = "semantic"
)

// A Diagnostic is a mistake in a definition.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Kind    string `json:"kind"`
	Message string `json:"message"`

	span Span
}

// Error returns the place and the message, then the source line with the mistake marked.
func (d Diagnostic) Error() string {
	const context = 80 // characters shown on each side, since generated rules may all be on one line
	_, _, lineStart := d.span.position()
	text := d.span.Source.Text
	rest, _, _ := strings.Cut(text[d.span.Start:], "\n")
	before, after := []rune(text[max(lineStart, d.span.Start-4*context):d.span.Start]), []rune(rest[:min(len(rest), 4*context)])
	before, after = before[max(len(before)-context, 0):], after[:min(len(after), context)]
	marks := max(min(utf8.RuneCountInString(d.span.Text()), len(after)), 1)
	return fmt.Sprintf("%s:%d:%d: %s\n%5d | %s\n      | %s%s", d.File, d.Line, d.Column, d.Message, d.Line,
		strings.ReplaceAll(string(before)+string(after), "\t", " "), strings.Repeat(" ", len(before)), strings.Repeat("^", marks))
}

// Diagnostics is the error that lists every mistake found, in source order.
type Diagnostics []Diagnostic

func (ds Diagnostics) Error() string {
	texts := make([]string, len(ds))
	for i, d := range ds {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}

// MaxDiagnostics is how many mistakes are reported at most.
const MaxDiagnostics = 1000

// A Reporter collects diagnostics. Its zero value is ready to use.
type Reporter struct {
	found Diagnostics
	seen  map[Span][]string
}

// Errorf reports a semantic mistake.
func (r *Reporter) Errorf(at Span, message string, args ...any) {
	r.report(at, Semantic, fmt.Sprintf(message, args...))
}

// SyntaxErrorf reports a mistake of syntax.
func (r *Reporter) SyntaxErrorf(at Span, message string, args ...any) {
	r.report(at, Syntax, fmt.Sprintf(message, args...))
}

// report ignores repeats, since a function's body is analysed at each call.
func (r *Reporter) report(at Span, kind, message string) {
	if r.Full() || slices.Contains(r.seen[at], message) {
		return
	}
	if r.seen == nil {
		r.seen = map[Span][]string{}
	}
	r.seen[at] = append(r.seen[at], message)
	at = at.original()
	line, column, _ := at.position()
	r.found = append(r.found, Diagnostic{at.Source.Name, line, column, kind, message, at})
}

// Full reports whether there are MaxDiagnostics already.
func (r *Reporter) Full() bool { return len(r.found) >= MaxDiagnostics }

// Failed reports whether there is any diagnostic.
func (r *Reporter) Failed() bool { return len(r.found) > 0 }

// Err returns the Diagnostics, or nil if there are none.
func (r *Reporter) Err() error {
	if !r.Failed() {
		return nil
	}
	slices.SortStableFunc(r.found, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.span.Start, b.span.Start))
	})
	return r.found
}
