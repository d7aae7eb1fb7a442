package report

import (
	"context"
	"crypto/sha256"
	_ "embed" // for the page's parts
	"encoding/base64"
	"html/template"
	"io"
	"strconv"
	"sync"

	"github.com/editgo/edit-go/edit"
)

// What a page shows at most, so that it opens quickly however much was found.
const (
	pageFindings = 10_000 // shared among the rules
	fewestOfRule = 3
	mostOfRule   = 20
	pageRecords  = 500 // of each dataset
	plottedRules = 20
	plotsOfRule  = 6
	plotPoints   = 120
)

var (
	//go:embed page/page.html
	pageSource string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string

	pageTemplate = sync.OnceValue(func() *template.Template { return template.Must(template.New("page").Parse(pageSource)) })
)

type page struct {
	*words
	Options Options
	Status  edit.Status
	When    string
	Totals  []total
	Notes   []string
	Scalars []edit.Scalar
	Rules   []ruleView
	Tables  []recordTable
	// HasUnknown is set if some finding is one.
	HasUnknown bool

	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

type ruleView struct {
	edit.Rule
	ID           int
	Title, Label string
	// Kind is the name of its severity, or "clean" if it has no findings.
	Kind  string
	Parts []barPart
	// HasBar is set if Parts has all the records.
	HasBar bool
	Shown  []findingView
	// Limit says how many findings are shown, unless all are.
	Limit string
	Plots []plotView
}

// A barPart is the records with one outcome.
type barPart struct {
	Kind, Text string
	N          int64
}

type findingView struct {
	edit.Finding
	// Anchor is the id of its record, if the page shows that.
	Anchor string
}

// HTML writes one page that needs no other file: the verdict, the rules with their
// first findings, and the records with their failing and changed cells marked.
func HTML(ctx context.Context, out io.Writer, res *edit.Result, o Options) error {
	w, err := newWords(o.Lang)
	if err != nil {
		return err
	}
	found := newOutcome(res.WithContext(ctx))
	if err := found.readFirst(found.share(pageFindings, fewestOfRule, mostOfRule)); err != nil {
		return err
	}
	excerpts, err := found.excerpts(ctx, pageRecords)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(pageScript))
	p := &page{
		words: w, Options: o, Status: res.Status(), When: o.time().Format("2006-01-02 15:04 MST"),
		Totals: found.totals(w), Notes: res.Notes(), Scalars: res.Scalars(),
		Style: template.CSS(pageStyle), Script: template.JS(pageScript), ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	rules := found.ranked()
	tables := &tableWriter{words: w, rules: map[ruleID]int{}, anchors: map[place]string{}}
	for i, r := range rules {
		tables.rules[r.id()] = i
	}
	for _, excerpt := range excerpts {
		p.Tables = append(p.Tables, tables.table(excerpt))
	}
	plotted := 0
	for i, r := range rules {
		view := viewOf(w, r, i, tables.anchors)
		if plotted < plottedRules {
			if view.Plots, err = plotsOf(ctx, w, res, r); err != nil {
				return err
			}
			plotted += min(len(view.Plots), 1)
		}
		p.Rules, p.HasUnknown = append(p.Rules, view), p.HasUnknown || r.Findings > 0 && r.Unknown > 0
	}
	return pageTemplate().Execute(out, p)
}

func viewOf(w *words, r *rule, id int, anchors map[place]string) ruleView {
	view := ruleView{Rule: r.Rule, ID: id, Title: r.title(w), Kind: r.Severity.String(), Label: w.Say(r.Severity.String())}
	if view.HasBar = r.countsPasses(); r.Findings == 0 {
		// A message says what is wrong, and here nothing is.
		view.Title, view.Kind, view.Label = r.Name, "clean", w.Say("no.findings")
	}
	if r.steers() {
		view.Parts = []barPart{{"met", w.Count("count.met", r.Passed), r.Passed}, {"rest", "", r.Failed + r.Unknown}}
		return view
	}
	for _, part := range []barPart{{Kind: "passed", N: r.Passed}, {Kind: "failed", N: r.Failed}, {Kind: "unknown", N: r.Unknown}} {
		if part.N > 0 || part.Kind == "passed" && r.countsPasses() {
			part.Text = w.Count("count."+part.Kind, part.N)
			view.Parts = append(view.Parts, part)
		}
	}
	for _, f := range r.first {
		if f.Message == view.Title {
			f.Message = ""
		}
		view.Shown = append(view.Shown, findingView{f, anchors[placeOf(f.Dataset, f.Row, f.Keys)]})
	}
	view.Limit = w.shown("shown.findings", len(r.first), r.Findings)
	return view
}

// Place returns the finding's ROW, or else a sign that leads to its record.
func (f findingView) Place() string {
	if f.Row == 0 && f.Anchor != "" {
		return "↓"
	}
	return rowText(f.Row)
}

func rowText(row int64) string {
	if row == 0 {
		return "–"
	}
	return strconv.FormatInt(row, 10)
}
