package sdmx

import (
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// MaxComponents is the most dimensions, measures and attributes that a message may have.
const MaxComponents = 2000

// A flattener makes rows of values that a message gives level by level: for a
// data set, for groups, for a series and for an observation.
type flattener struct {
	format   *format.Format
	headings *format.Headings
	header   []string
	// columns has the column of each component that has been met.
	columns      map[string]int
	met, numeric []bool

	// values has those of the levels that are open, the outermost first.
	values []value
	text   []byte
	groups groups

	row   [][]byte
	batch importers.Cells
	// flush hands on the batch, and reports whether more is wanted.
	flush func() bool

	deleting bool
	// observations counts the deletions too, of which earlier were before this data set.
	observations, deletions, earlier int64
	emptySeries                      int
	notes                            []string
}

// A value is the text of one column, at a place in the flattener's text.
type value struct{ column, start, end int }

// A level is where the values of an open level start.
type level struct{ values, text int }

func newFlattener(f *format.Format) *flattener {
	t := &flattener{format: f, headings: f.Headings(), columns: map[string]int{}}
	for _, field := range f.Fields {
		t.addColumn(field.Name)
	}
	return t
}

func (t *flattener) addColumn(name string) {
	t.header, t.met, t.numeric, t.row = append(t.header, name), append(t.met, false), append(t.numeric, false), append(t.row, nil)
}

// column returns the column of a component, which may be new.
func (t *flattener) column(id []byte) (int, error) {
	if column, ok := t.columns[string(id)]; ok {
		return column, nil
	}
	if len(t.columns) == MaxComponents {
		return 0, fmt.Errorf("the message has more components than the limit of %d", MaxComponents)
	}
	name := string(id)
	fields, _ := t.headings.Match([]string{name})
	column := fields[0]
	if column < 0 || t.met[column] {
		column = len(t.header)
		t.addColumn(name)
	}
	t.columns[name], t.met[column], t.numeric[column] = column, true, isNumeric(name, t.format, fields[0])
	return column, nil
}

func (t *flattener) open() level { return level{len(t.values), len(t.text)} }

func (t *flattener) close(l level) { t.values, t.text = t.values[:l.values], t.text[:l.text] }

// set gives a component its value in the innermost level, l.
func (t *flattener) set(l level, id, text []byte) error {
	column, err := t.column(id)
	if err != nil {
		return err
	}
	for _, v := range t.values[l.values:] {
		if v.column == column {
			return fmt.Errorf("%s is given twice", id)
		}
	}
	t.put(column, text)
	return nil
}

func (t *flattener) put(column int, text []byte) {
	t.values, t.text = append(t.values, value{column, len(t.text), len(t.text) + len(text)}), append(t.text, text...)
}

// openDataSet starts a data set. Only deletion changes what its records mean, so only that gets a column.
func (t *flattener) openDataSet(action string) (level, error) {
	l := t.open()
	t.groups.forget()
	if t.deleting, t.earlier = isDeletion([]byte(action)), t.deletions; t.deleting && keepsDeletions(t.format) {
		return l, t.set(l, []byte(actionColumn), []byte("D"))
	}
	return l, nil
}

// endDataSet ends a data set. To delete with no key at all is to delete everything.
func (t *flattener) endDataSet() error {
	if t.deleting && t.deletions == t.earlier {
		return t.observe()
	}
	return nil
}

// addEmptySeries takes a series that has no observations.
func (t *flattener) addEmptySeries(level) error {
	if t.deleting {
		return t.observe()
	}
	t.emptySeries++
	return nil
}

// addGroup keeps the values of the innermost level, l, for the later observations that agree with its dimensions.
func (t *flattener) addGroup(l level) error {
	if t.deleting {
		return t.observe()
	}
	g := &group{}
	for _, v := range t.values[l.values:] {
		g.cells = append(g.cells, groupCell{v.column, slices.Clone(t.text[v.start:v.end])})
	}
	t.groups.add(g)
	return nil
}

// observe adds a row with the values of all the open levels.
func (t *flattener) observe() error {
	if t.observations++; t.deleting {
		if t.deletions++; !keepsDeletions(t.format) {
			return nil
		}
	}
	clear(t.row)
	for _, v := range t.values {
		t.row[v.column] = t.text[v.start:v.end]
	}
	t.groups.apply(t.row, t.format)
	b := &t.batch
	for column, text := range t.row {
		if isMissing(text, t.numeric[column]) {
			b.Spans = append(b.Spans, b.StatedMissing())
		} else {
			b.Spans = append(b.Spans, b.Keep(text))
		}
	}
	b.EndRow()
	if (len(b.Ends) >= batchRows || len(b.Text) >= batchBytes) && !t.flush() {
		return errClosed
	}
	return nil
}

// end says what the rows do not show.
func (t *flattener) end() error {
	notes, err := absent(t.format, func(field int) bool { return t.met[field] || t.observations == t.deletions })
	t.notes = slices.Concat(t.notes, notes, deletionNotes(t.deletions, t.format))
	if t.emptySeries > 0 {
		t.notes = append(t.notes, fmt.Sprintf("skipped %d series with no observations", t.emptySeries))
	}
	t.notes = append(t.notes, t.groups.notes("later observation")...)
	return err
}
