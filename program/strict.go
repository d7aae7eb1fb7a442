package program

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// listedCells is how many of the cells that stop a run are named.
const listedCells = 20

// StrictInput is Input for data that must fit its format, or else stops the run.
// With no keys it may have only one record. allowed tests a field's values
// further, and says what is wrong with those that fail.
func (b *Builder) StrictInput(in Input, allowed func(field int, value fn.Expr) (test fn.Expr, complaint string)) *Dataset {
	ordinary, log := b.FormatErrors, &Log{}
	b.FormatErrors = log
	d := b.Input(in)
	b.FormatErrors = ordinary

	inspection, rule := b.Inspect(&Frame{d.Rel}, d.Row), b.FormatRule(d.Name, "domain")
	for i, f := range d.Fields[:len(in.Format.Fields)] {
		test, complaint := allowed(i, f.Value)
		inspection.Check(Check{
			Rule: rule, Log: log, Message: f.Name + " " + complaint, Condition: fn.Or(test, fn.IsNull(f.Value)),
			Keys: d.KeyText(d.Keys), Values: fn.Listing(fn.Labelled{Label: f.Name, Value: f.Value}),
		})
	}
	inspection.Close()

	var faults []string
	if size := d.Rel.Size(); len(d.Keys) == 0 && size.Exact && size.Most > 1 {
		faults = []string{fmt.Sprintf("it has no identifiers, so it can have one record, not %.0f", size.Most)}
	} else if len(log.inputs) > 0 {
		faults = b.firstFindings(log)
	}
	if faults != nil && b.stopped == nil {
		b.stopped = fmt.Errorf("%s does not fit its structure:\n  %s", in.Name, strings.Join(faults, "\n  "))
	}
	return d
}

// firstFindings describes the findings of a log in its earliest records.
func (b *Builder) firstFindings(log *Log) (texts []string) {
	rel, c := log.rel()
	code, row, keys, values, all := c[0], c[1], c[2], c[3], &Frame{rel}
	place := all.Position(Ascending(row, fn.Abs(code), keys))
	rows, _ := b.Fetch(NewFilter(all.Rel, fn.Compare(place, fn.LessOrEqual, fn.Int(listedCells+1))), place, code, row, keys, values)
	slices.SortFunc(rows, func(a, b []format.Value) int { return format.Int(a[0]) - format.Int(b[0]) })
	for _, r := range rows[:min(len(rows), listedCells)] {
		text := strings.TrimSpace("record " + format.Text(r[2]))
		if r[3] != nil {
			text += fmt.Sprintf(" (%s)", r[3])
		}
		if text += ": " + b.plan.Check(format.Int(r[1])).Message; r[4] != nil && !strings.HasSuffix(format.Text(r[4]), "=") {
			text += fmt.Sprintf(": %.200s", r[4])
		}
		texts = append(texts, text)
	}
	if len(rows) > listedCells {
		texts = append(texts, "and more")
	}
	return texts
}
