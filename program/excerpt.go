package program

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
)

// The queries here show a few records to people. None adds anything to a run.

// AmongRecords returns whether a record has one of some ROWs or, if it has none, one of some KEYS.
func AmongRecords(row, keys fn.Expr, rows []int64, texts []string) fn.Expr {
	if len(texts) == 0 {
		return amongRows(row, rows)
	}
	list := make([]fn.Expr, len(texts))
	for i, text := range texts {
		list[i] = fn.Str(text)
	}
	return fn.Or(amongRows(row, rows), fn.And(fn.IsNull(row), fn.In(keys, list...)))
}

func amongRows(row fn.Expr, rows []int64) fn.Expr {
	// Past this, planning a list of numbers takes longer than spelling each ROW for a list of strings, which In packs.
	const long = 2000
	list := make([]fn.Expr, len(rows))
	for i, n := range rows {
		if list[i] = fn.Int(int(n)); len(rows) > long {
			list[i] = fn.FullText(list[i])
		}
	}
	if len(rows) > long {
		row = fn.FullText(row)
	}
	return fn.In(row, list...)
}

// A Membership leads from the findings of some checks on groups to the groups' records.
type Membership struct {
	// Codes are those of the checks.
	Codes []int
	// Query asks for the ROW of a group's findings, and that of each of its records.
	Query Query
}

// Memberships returns the first so many records of each group of d that has
// findings and whose ROW is wanted. The plan must have been tallied.
func (p *Plan) Memberships(d *Dataset, wanted func(row fn.Expr) fn.Expr, most int) (all []Membership) {
	for _, v := range JoinVerdicts(d.Verdicts).list {
		in := v.inspection
		if slices.Contains(v.theirs, in.row) {
			continue // its findings name their records
		}
		codes := p.failing(in, d)
		if codes == nil {
			continue
		}
		groups := NewAggregate(NewFilter(in.frame.Rel, wanted(in.row)), DefineAll(v.theirs)...)
		first, frame := groups.Reduce("first", fn.MinOf(in.row)), d.Frame
		frame.Attach(groups, v.own)
		frame.Rel = NewFilter(frame.Rel, fn.And(fn.IsNotNull(first), fn.IsNotNull(d.Row)))
		early := frame.amongFirst(most, []fn.Expr{first}, Ascending(d.Row))
		all = append(all, Membership{codes, Query{NewFilter(frame.Rel, early), DefineAll([]fn.Expr{first, d.Row}), Ascending(first, d.Row)}})
	}
	return all
}

// failing returns the codes of the checks of an inspection that have findings on d.
func (p *Plan) failing(in *Inspection, d *Dataset) (codes []int) {
	for i, c := range p.checks {
		if c.inspection == in && c.Log != nil && c.Rule.Findings > 0 && c.Rule.Dataset == d.Name {
			codes = append(codes, i+1)
		}
	}
	return codes
}

// FindingsOn asks for the findings that count against each record of d, by running their rules
// again. A row is that of a Brief query, and then the record's place. The plan must have been tallied.
func (p *Plan) FindingsOn(d *Dataset, place fn.Expr) (queries []Query) {
	for _, v := range JoinVerdicts(d.Verdicts).list {
		for codes := range slices.Chunk(p.failing(v.inspection, d), PassSize) {
			rel, code, keys, values := v.inspection.failures(codes)
			brief := []fn.Expr{code, fn.Cast(v.inspection.row, RowType), fn.Cast(keys, fn.StringType), fn.Cast(values, fn.StringType)}
			found := NewAggregate(rel, DefineAll(slices.Concat(brief, v.theirs))...)
			columns := Columns(found.Keys)
			brief, theirs := columns[:len(brief):len(brief)], columns[len(brief):]
			queries = append(queries, Query{Rel: NewJoin(Inner, d.Rel, found, SameKeys(v.own, theirs)), Defs: DefineAll(append(brief, place)), Order: Ascending(fn.Abs(brief[0]))})
		}
	}
	return queries
}

// amongFirst returns whether a row is one of the first n of its partition.
func (f *Frame) amongFirst(n int, partition []fn.Expr, order []SortKey) fn.Expr {
	return fn.Compare(f.Over("place", fn.RowNumber(f.Rel.Size().Most), partition, order, nil), fn.LessOrEqual, fn.Int(n))
}

// A Plot is what an outlier test saw in each record.
type Plot struct {
	Rel Rel
	// Measure says what Value is.
	Measure string
	// Keys part the records into groups, and KeyText shows them.
	Keys    []fn.Expr
	KeyText fn.Expr
	// Time orders a series. It is nil for a group.
	Time fn.Expr
	// Row, RecordKeys and Order are the ROW, the KEYS and the order of the records.
	Row, RecordKeys fn.Expr
	Order           []SortKey
	// Lower, Upper and Forecast are null where the test has none.
	Value, Lower, Upper, Forecast, Outlier fn.Expr
}

// Points asks for the groups that some records are in: those records, and so many others, which are the
// first of a group or the last of a series. The records are given as for AmongRecords. A row has
// KeyText, Row, RecordKeys, Time, Outlier, Value, Lower, Upper and Forecast, and then Keys.
func (p *Plot) Points(rows []int64, keys []string, most int) Query {
	frame, group, asked := Frame{p.Rel}, append([]fn.Expr{fn.True}, p.Keys...), AmongRecords(p.Row, p.RecordKeys, rows, keys)
	groups := NewAggregate(NewFilter(p.Rel, asked), DefineAll(group)...)
	first := groups.Reduce("first", fn.MinOf(p.Row))
	frame.Attach(groups, group)
	frame.Rel = NewFilter(frame.Rel, fn.And(fn.IsNotNull(groups.Keys[0].Column), fn.IsNotNull(p.Value)))

	order, nearest, time := p.Order, p.Order, fn.NullOf(fn.StringType)
	if p.Time != nil {
		order, nearest, time = Ascending(p.Time), []SortKey{{Expr: p.Time, Descending: true}}, fn.FullText(p.Time)
		frame.Rel = NewFilter(frame.Rel, fn.IsNotNull(p.Time))
	}
	near := frame.amongFirst(most, p.Keys, nearest)
	columns := append([]fn.Expr{p.KeyText, p.Row, p.RecordKeys, time, p.Outlier, p.Value, p.Lower, p.Upper, p.Forecast}, p.Keys...)
	return Query{NewFilter(frame.Rel, fn.Or(near, asked)), DefineAll(columns), slices.Concat(Ascending(first), Ascending(p.Keys...), order)}
}
