package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

// groupMembers is how many records of a failing group an excerpt shows.
const groupMembers = 30

// A choice is the records that a report asks for from one dataset.
type choice struct {
	edit.Selection
	taken map[place]bool
}

// A place is a record's ROW or, if it has none, its KEYS.
type place struct {
	dataset string
	row     int64
	keys    string
}

func placeOf(dataset string, row int64, keys string) place {
	if row > 0 {
		keys = ""
	}
	return place{dataset, row, keys}
}

func (c *choice) add(p place, most int) {
	if c == nil || c.taken[p] || len(c.taken) >= most || p.row == 0 && p.keys == "" {
		return
	}
	if c.taken[p] = true; p.row > 0 {
		c.Rows = append(c.Rows, p.row)
	} else {
		c.Keys = append(c.Keys, p.keys)
	}
}

// excerpts returns the datasets that rules looked at. Each is whole if it has no more
// than most records. Otherwise about that many are chosen: those of the first changes,
// and of the rules' first findings in turn, so that no rule crowds out the others.
func (o *outcome) excerpts(ctx context.Context, most int) ([]*edit.Excerpt, error) {
	choices, checked := map[string]*choice{}, o.res.Checked()
	for _, r := range o.rules {
		if choices[r.Dataset] == nil && slices.Contains(checked, r.Dataset) {
			choices[r.Dataset] = &choice{edit.Selection{Whole: int64(most), Members: groupMembers, Extra: most}, map[place]bool{}}
		}
	}
	if changes := o.res.Dataset("changes"); len(choices) > 0 && changes.Len > 0 {
		for row, err := range changes.First(most / 5).Rows() {
			if err != nil {
				return nil, err
			}
			dataset := format.Text(row[0])
			position, _ := row[1].(int64)
			choices[dataset].add(placeOf(dataset, position, format.Text(row[2])), most)
		}
	}
	for turn, rules := 0, o.failing(); len(rules) > 0; turn++ {
		rules = slices.DeleteFunc(rules, func(r *rule) bool { return r.unjudged || turn >= len(r.first) })
		for _, r := range rules {
			choices[r.Dataset].add(placeOf(r.Dataset, r.first[turn].Row, r.first[turn].Keys), most)
		}
	}

	var excerpts []*edit.Excerpt
	for _, name := range checked {
		if c := choices[name]; c != nil {
			excerpt, err := o.res.Excerpt(ctx, name, c.Selection)
			if err != nil {
				return nil, err
			}
			excerpts = append(excerpts, excerpt)
		}
	}
	return excerpts, nil
}

// A mark is what a report says about one cell.
type mark struct {
	findings []edit.Finding
	changes  []edit.Change
}

// marksOf returns a mark for the record as a whole, which has all its findings, and then one for each field.
func marksOf(fields []edit.Field, record edit.Record) []mark {
	marks := make([]mark, 1+len(fields))
	marks[0].findings = record.Findings
	column := func(name string) int {
		return 1 + slices.IndexFunc(fields, func(f edit.Field) bool { return f.Name == name })
	}
	for _, f := range record.Findings {
		for _, name := range f.Fields {
			if i := column(name); i > 0 {
				marks[i].findings = append(marks[i].findings, f)
			}
		}
	}
	for _, change := range record.Changes {
		if i := column(change.Field); i > 0 {
			marks[i].changes = append(marks[i].changes, change)
		}
	}
	return marks
}

func (m mark) isBlank() bool { return len(m.findings)+len(m.changes) == 0 }

// severity returns the name of the worst among its findings, if it has any.
func (m mark) severity() string {
	if len(m.findings) == 0 {
		return ""
	}
	return slices.MinFunc(m.findings, func(a, b edit.Finding) int { return cmp.Compare(a.Severity, b.Severity) }).Severity.String()
}

// comment returns a line for each change, and for each of the first findings.
func (m mark) comment(w *words) string {
	const most = 10
	var lines []string
	for _, f := range m.findings[:min(len(m.findings), most)] {
		lines = append(lines, w.Say("labelled", w.Say(f.Severity.String())+" ("+f.Rule+")", explain(w, f)))
	}
	if len(m.findings) > most {
		lines = append(lines, w.shown("shown.findings", most, int64(len(m.findings))))
	}
	for _, change := range m.changes {
		lines = append(lines, w.Say("changed.by", change.Rule, cmp.Or(printable(change.Old), w.Say("empty"))))
	}
	return strings.Join(lines, "\n")
}
