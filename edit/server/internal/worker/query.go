package worker

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// A Query is one SELECT on datasets.
type Query struct {
	SQL      string
	Datasets map[string]Data
	// Formats says, for some datasets, which files define their formats, and under which names.
	Formats     map[string]Program
	MaxUnpacked int64
	// The rows go to the file Out in some Form. Without that, Limit of them from Offset are the answer.
	Out, Form     string
	Offset, Limit int64
}

// A Table is some rows of a query.
type Table struct {
	Columns []Column    `json:"columns"`
	Rows    [][]*string `json:"rows" doc:"Each cell as text, so that numbers keep their digits, or null."`
	Total   int64       `json:"total" doc:"How many rows the query gives in all."`
	Notes   []string    `json:"notes,omitempty" doc:"What was skipped or assumed in reading the datasets."`
	Unread  int64       `json:"unread,omitempty" doc:"How many cells or lines do not fit their format, and count as null."`
}

// A Column describes one of a Table.
type Column struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

// browsed is a worker's last query, whose later pages need not read the files again.
type browsed struct {
	query  Query
	result *edit.Result
}

// dropUnlessFor keeps the result only for a later page of the same query. The paths
// of its datasets stand for their domain and their content.
func (b *browsed) dropUnlessFor(next *Query) {
	if next != nil && next.Offset > 0 {
		if b.query.Offset, b.query.Limit = next.Offset, next.Limit; reflect.DeepEqual(b.query, *next) {
			return
		}
	}
	if b.result != nil {
		_ = b.result.Close()
	}
	*b = browsed{}
}

func (q Query) request() request { return request{Query: &q} }

func (q Query) do(ctx context.Context, w *worker) (Table, error) {
	res := w.browsed.result
	if res == nil {
		var err error
		if res, err = q.start(ctx, w); err != nil {
			return Table{}, err
		}
	}
	w.browsed = browsed{q, res}
	d := res.Dataset(edit.QueryResult)
	t := Table{Rows: [][]*string{}, Total: d.Len, Notes: res.Notes()}
	for _, f := range d.Fields {
		t.Columns = append(t.Columns, Column{f.Name, f.Kind.String()})
	}
	for _, rule := range res.FormatRules() {
		if rule.Name == "type" || rule.Name == "layout" {
			t.Unread += rule.Failed
		}
	}
	if q.Out == "" {
		return t, t.fill(d, q.Offset, q.Limit)
	}
	defer w.browsed.dropUnlessFor(nil)
	if t.Unread > 0 {
		return t, fmt.Errorf("%d cells or lines do not fit their format, and an export would lose them", t.Unread)
	}
	return t, d.WriteFile(ctx, q.Out, edit.To(q.Form))
}

func (q Query) start(ctx context.Context, w *worker) (*edit.Result, error) {
	engine, err := w.engine()
	if err != nil {
		return nil, err
	}
	options := []edit.RunOption{edit.MaxUnpacked(q.MaxUnpacked)}
	for name, data := range q.Datasets {
		options = append(options, data.layout(name)...)
	}
	for name, defined := range q.Formats {
		formats, err := edit.Formats(defined.Folder.sources(defined.Files)...)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(formats, func(f *format.Format) bool { return strings.EqualFold(f.Name, defined.Name) })
		if i < 0 {
			return nil, fmt.Errorf("%s has no format %s", defined.Files[0], defined.Name)
		}
		formats[i].Name = name // by which Query finds it
		options = append(options, edit.Definitions(edit.Text(name+".edit", edittext.Format(formats[i]))))
	}
	return engine.Query(ctx, q.SQL, paths(q.Datasets), append(options, edit.Definitions(w.host...))...)
}

func (t *Table) fill(d *edit.Dataset, offset, limit int64) error {
	for row, err := range d.First(int(offset + limit)).Rows() {
		if err != nil {
			return err
		}
		if offset--; offset >= 0 {
			continue
		}
		cells := make([]*string, len(row))
		for i, value := range row {
			if value != nil {
				cells[i] = new(format.Text(value))
			}
		}
		t.Rows = append(t.Rows, cells)
	}
	return nil
}
