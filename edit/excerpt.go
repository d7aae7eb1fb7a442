package edit

import (
	"context"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A Selection says which records an Excerpt has.
type Selection struct {
	// Whole takes every record of a dataset that has no more than this many.
	Whole int64
	// Rows are the ROWs wanted from a larger one, and Keys the KEYS of records that have no ROW.
	Rows []int64
	Keys []string
	// Members is how many records to take of each group that has a finding on one
	// of Rows, for as long as those taken are fewer than Extra.
	Members, Extra int
}

// An Excerpt is some records of a dataset, as they are at the end of the run.
type Excerpt struct {
	Structure
	// Len is the number of records in the whole dataset.
	Len     int64
	Records []Record
}

// A Record is a record with what the run found in it and did to it.
type Record struct {
	// Row and Keys are as in a Finding.
	Row  int64
	Keys string
	// Cells has a text for each field. A cell that could not be read is as it was typed.
	Cells []string
	// Findings has the record's own, and those of its groups.
	Findings []Finding
	Changes  []Change
}

// A Change is a cell that a rule gave another value.
type Change struct{ Rule, Field, Old, New string }

// Checked returns the names of the datasets that Excerpt takes: the inputs of an EDIT program, and what its steps make.
func (r *Result) Checked() []string {
	names := make([]string, len(r.plan.Checked))
	for i, d := range r.plan.Checked {
		names[i] = d.Name
	}
	return names
}

// Excerpt returns some records of a dataset, in order, with their findings and changes. MaxFindings makes no difference.
func (r *Result) Excerpt(ctx context.Context, name string, s Selection) (*Excerpt, error) {
	d, err := find(r.plan.Checked, "dataset", name, func(d *program.Dataset) string { return d.Name })
	if err != nil {
		return nil, err
	}
	x := &excerpter{Result: r, Selection: s, dataset: d, excerpt: Excerpt{Structure: structureOf(d)}, members: map[group][]int64{}}
	if x.excerpt.Len, err = r.count(ctx, d.Rel); err != nil {
		return nil, err
	}
	for _, step := range []func(context.Context) error{x.readGroups, x.readRecords, x.readFindings, x.readChanges} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return &x.excerpt, nil
}

// An excerpter puts an Excerpt together.
type excerpter struct {
	*Result
	Selection
	dataset *program.Dataset
	excerpt Excerpt
	members map[group][]int64
	places  map[place][]*Record
	// chosen is the dataset with only the records of the excerpt.
	chosen *program.Dataset
}

// A group is known by the code of a check on it, and the ROW of its findings.
type group struct {
	code int
	row  int64
}

// A place is a ROW or, where there is none, KEYS.
type place struct {
	row  int64
	keys string
}

func placeOf(row int64, keys string) place {
	if row > 0 {
		return place{row: row}
	}
	return place{keys: keys}
}

func (x *excerpter) isWhole() bool { return x.excerpt.Len <= x.Whole }

func (x *excerpter) wanted(row, keys fn.Expr) fn.Expr {
	if x.isWhole() {
		return fn.True
	}
	return program.AmongRecords(row, keys, x.Rows, x.Keys)
}

func (x *excerpter) readGroups(ctx context.Context) error {
	if x.Rows = slices.Clip(x.Rows); x.isWhole() {
		x.Members = int(x.excerpt.Len)
	}
	wanted := func(row fn.Expr) fn.Expr { return x.wanted(row, fn.NullOf(fn.StringType)) }
	memberships := x.plan.Memberships(x.dataset, wanted, max(x.Members, 1))
	for _, m := range memberships {
		members, room, taking := map[int64][]int64{}, x.Extra/len(memberships), false
		if err := x.each(ctx, m.Query, func(row []format.Value) {
			first, member := whole(row[0]), whole(row[1])
			rows := members[first]
			if len(rows) == 0 {
				taking = room > 0
			} else if rows[len(rows)-1] == member {
				return
			}
			if members[first] = append(rows, member); taking {
				x.Rows, room = append(x.Rows, member), room-1
			}
		}); err != nil {
			return err
		}
		for first, rows := range members {
			for _, code := range m.Codes {
				x.members[group{code, first}] = rows
			}
		}
	}
	return nil
}

func (x *excerpter) readRecords(ctx context.Context) error {
	d := x.dataset.Clone()
	keys := d.KeyText(d.Keys)
	d.Rel = program.NewFilter(d.Rel, x.wanted(d.Row, keys))
	x.chosen = d
	q, n := d.Query(program.Field.Text), len(d.Fields)
	q.Defs = append(q.Defs, program.Define("record", d.Row), program.Define("keys", keys))
	err := x.each(ctx, q, func(row []format.Value) {
		record := Record{Row: whole(row[n]), Keys: format.Text(row[n+1]), Cells: make([]string, n)}
		for i := range n {
			record.Cells[i] = format.Text(row[i])
		}
		x.excerpt.Records = append(x.excerpt.Records, record)
	})
	x.places = map[place][]*Record{}
	for i := range x.excerpt.Records {
		if record := &x.excerpt.Records[i]; record.Row > 0 || record.Keys != "" {
			at := placeOf(record.Row, record.Keys)
			x.places[at] = append(x.places[at], record)
		}
	}
	return err
}

// at returns the records in a place. Keys tell apart those that came from one ROW.
func (x *excerpter) at(row int64, keys string) []*Record {
	records := x.places[placeOf(row, keys)]
	if i := slices.IndexFunc(records, func(r *Record) bool { return r.Keys == keys }); i < 0 || len(records) == 1 {
		return records
	}
	return slices.DeleteFunc(slices.Clone(records), func(r *Record) bool { return r.Keys != keys })
}

func (x *excerpter) readFindings(ctx context.Context) error {
	if !slices.ContainsFunc(x.plan.Rules, func(r *program.Rule) bool { return r.Findings > 0 && r.Dataset == x.dataset.Name }) {
		return nil
	}
	if fn.IsNullLiteral(x.dataset.Row) && !x.executor.IsEmbedded() {
		return x.traceFindings(ctx)
	}
	q := x.plan.Findings(0).Brief
	q.Rel = program.NewFilter(q.Rel, x.wanted(q.Defs[1].Expr, q.Defs[2].Expr))
	return x.each(ctx, q, func(row []format.Value) {
		f, code := x.findingOf(row), int(whole(row[0]))
		if f.Dataset != x.dataset.Name || f.Unjudged {
			return
		}
		records := x.at(f.Row, f.Keys)
		if rows, ok := x.members[group{max(code, -code), f.Row}]; ok {
			records = nil
			for _, member := range rows {
				records = append(records, x.places[place{row: member}]...)
			}
		}
		for _, record := range records {
			record.Findings = append(record.Findings, f)
		}
	})
}

// traceFindings is for the records of a table, whose KEYS may be absent or shared, and are not those of their groups.
func (x *excerpter) traceFindings(ctx context.Context) error {
	d := x.chosen.Clone()
	position := d.Frame.Position(d.Order)
	for _, q := range x.plan.FindingsOn(d, position) {
		if err := x.each(ctx, q, func(row []format.Value) {
			if f, i := x.findingOf(row), int(whole(row[len(row)-1]))-1; !f.Unjudged && i < len(x.excerpt.Records) {
				x.excerpt.Records[i].Findings = append(x.excerpt.Records[i].Findings, f)
			}
		}); err != nil {
			return err
		}
	}
	return nil
}

func (x *excerpter) readChanges(ctx context.Context) error {
	changes := x.Dataset("changes")
	if changes.Len == 0 {
		return nil
	}
	d := changes.plan.Clone()
	dataset, row, keys := d.Fields[0].Value, d.Fields[1].Value, d.Fields[2].Value
	d.Rel = program.NewFilter(d.Rel, fn.And(fn.Eq(dataset, fn.Str(x.dataset.Name)), x.wanted(row, keys)))
	return x.each(ctx, d.Query(typedCell), func(row []format.Value) {
		change := Change{format.Text(row[3]), format.Text(row[4]), format.Text(row[5]), format.Text(row[6])}
		for _, record := range x.at(whole(row[1]), format.Text(row[2])) {
			record.Changes = append(record.Changes, change)
		}
	})
}

// each calls use with every row of a query.
func (r *Result) each(ctx context.Context, q program.Query, use func(row []format.Value)) error {
	for row, err := range r.executor.Rows(ctx, q) {
		if err != nil {
			return err
		}
		use(row)
	}
	return nil
}

func (r *Result) count(ctx context.Context, rel program.Rel) (n int64, err error) {
	if size := rel.Size(); size.Exact {
		return int64(size.Most), nil
	}
	q := program.Query{Rel: program.OneRow(), Defs: []program.Def{program.Define("records", program.RowCount(rel))}}
	err = r.each(ctx, q, func(row []format.Value) { n = whole(row[0]) })
	return n, err
}

// whole returns a whole number, or 0 for null.
func whole(value format.Value) int64 {
	if n, ok := value.(decimal.Decimal); ok {
		return n.IntPart()
	}
	return 0
}
