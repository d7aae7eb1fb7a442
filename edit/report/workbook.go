package report

import (
	"context"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/importers/sheets"
)

// What a workbook holds at most. Spreadsheet programs are slow to open many comments.
const (
	bookFindings = 100_000 // shared among the rules
	bookRecords  = 20_000  // of each dataset
	bookComments = 2_000
)

// Workbook writes an .xlsx file: the verdict and the rules, the findings, and a
// sheet for each dataset with its failing and changed cells coloured and commented.
func Workbook(ctx context.Context, out io.Writer, res *edit.Result, o Options) error {
	w, err := newWords(o.Lang)
	if err != nil {
		return err
	}
	found := newOutcome(res.WithContext(ctx))
	if err := found.readFirst(found.share(bookFindings, fewestOfRule, bookFindings)); err != nil {
		return err
	}
	excerpts, err := found.excerpts(ctx, bookRecords)
	if err != nil {
		return err
	}
	findings, limit := findingsSheet(w, found)
	all, limits, comments := []sheet{{}, findings}, []string{limit}, 0
	for _, excerpt := range excerpts {
		all = append(all, recordSheet(w, excerpt, &comments))
		if limit := w.shown("shown.records", len(excerpt.Records), excerpt.Len); limit != "" {
			limits = append(limits, excerpt.Name+" – "+limit)
		}
	}
	if comments > bookComments {
		limits = append(limits, w.Say("shown.comments", w.Number(bookComments)))
	}
	all[0] = summarySheet(w, found, o, limits)

	b := &book{File: excelize.NewFile(), styles: map[look]int{}}
	defer b.Close()
	fillers := make([]func(*sheets.Grid) error, len(all))
	for i, s := range all {
		if err := b.add(s); err != nil {
			return err
		}
		fillers[i] = func(g *sheets.Grid) error { return s.fill(ctx, g) }
	}
	return sheets.Fill(out, b.File, fillers...)
}

func summarySheet(w *words, found *outcome, o Options, limits []string) sheet {
	status := found.res.Status()
	fill := map[edit.Status]string{edit.Passed: "clean", edit.Warnings: "Warning", edit.Failed: "Error"}[status]
	about := append([]string{w.Say("report"), o.Title, o.time().Format("2006-01-02 15:04 MST")}, o.Sources...)
	s := sheet{name: w.Say("summary"), rows: [][]cell{{{value: found.verdict(w), look: look{fill: fill, title: true}}}}}
	lines := []string{w.Say("advice." + string(status)), strings.ReplaceAll(strings.Join(about, " · "), " ·  · ", " · ")}
	for _, line := range append(append(lines, found.res.Notes()...), limits...) {
		if line != "" {
			s.rows = append(s.rows, []cell{{value: line}})
		}
	}
	s.rows = append(s.rows, nil)
	s.head(w.sayAll("rule", "dataset", "severity", "passed", "failed", "unknown", "message", "condition"))
	for _, r := range found.ranked() {
		view := viewOf(w, &rule{Rule: r.Rule, unjudged: r.unjudged}, 0, nil)
		row := []cell{
			{value: r.Name}, {value: r.Dataset}, {value: view.Label, look: look{fill: view.Kind}},
			{}, {}, {}, {}, {value: r.Condition},
		}
		if !r.steers() {
			if row[4].value, row[5].value = r.Failed, r.Unknown; r.countsPasses() {
				row[3].value = r.Passed
			}
		}
		if r.Findings > 0 {
			row[6].value = view.Title
		}
		s.rows = append(s.rows, row)
	}
	return s
}

// findingsSheet also says how many findings it has, unless it has all.
func findingsSheet(w *words, found *outcome) (s sheet, limit string) {
	s.name = w.Say("findings")
	s.head(w.sayAll("severity", "rule", "dataset", "row", "keys", "message", "values"))
	var all int64
	for _, r := range found.failing() {
		all += r.Findings
		severity := cell{value: w.Say(r.Severity.String()), look: look{fill: r.Severity.String()}}
		for _, f := range r.first {
			if f.Unknown {
				f.Message = w.Say("labelled", w.Say("is.unknown"), f.Message)
			}
			s.rows = append(s.rows, []cell{
				severity, {value: f.Rule}, {value: f.Dataset}, {value: rowValue(f.Row)}, {value: f.Keys}, {value: f.Message}, {value: f.Values},
			})
		}
	}
	return s, w.shown("shown.findings", len(s.rows)-1, all)
}

// recordSheet adds its marked cells to comments, and comments on them while there are few.
func recordSheet(w *words, excerpt *edit.Excerpt, comments *int) sheet {
	s, headings := sheet{name: excerpt.Name}, []string{w.Say("row")}
	for _, field := range excerpt.Fields {
		headings = append(headings, field.Name)
	}
	s.head(headings)
	for _, record := range excerpt.Records {
		row := make([]cell, len(headings))
		row[0].value = rowValue(record.Row)
		for i, text := range record.Cells {
			if row[i+1].value = text; excerpt.Fields[i].Kind.Numeric() && sheets.IsNumber([]byte(text)) {
				row[i+1].value = numeral(text)
			}
		}
		for i, m := range marksOf(excerpt.Fields, record) {
			if m.isBlank() {
				continue
			}
			row[i].look = look{fill: m.severity(), changed: len(m.changes) > 0}
			if *comments++; *comments <= bookComments {
				row[i].comment = m.comment(w)
			}
		}
		s.rows = append(s.rows, row)
	}
	return s
}

func rowValue(row int64) any {
	if row == 0 {
		return nil
	}
	return row
}
