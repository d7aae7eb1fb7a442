package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// lookupDataset returns the dataset that an argument names, or nil.
func (l *lowering) lookupDataset(e expr, s *scope) *program.Dataset {
	name, ok := e.(*nameExpr)
	switch {
	case !ok:
		l.Errorf(e.span(), "the name of a dataset belongs here")
	case s.lookup == nil:
		l.Errorf(e.span(), "only a rule can look things up in a dataset")
	default:
		return s.lookup(name.name)
	}
	return nil
}

// lookupField returns the field of d that an argument names in quotes, or nil.
func (l *lowering) lookupField(d *program.Dataset, e expr) fn.Expr {
	name, ok := e.(*literalExpr)
	if !ok || name.token.Kind != scan.String {
		l.Errorf(e.span(), "the name of a field of %s belongs here, in quotes", d.Name)
		return nil
	}
	i := l.field(d, name.token)
	delete(l.spellings, name.span()) // it stays in its quotes
	if i < 0 {
		return nil
	}
	return d.Fields[i].Value
}

// A match pairs the values that a rule has with the fields of a dataset that they are looked up in.
type match struct {
	values, keys []fn.Expr
	labels       []fn.Labelled
	broken       bool
}

func (l *lowering) pair(m *match, d *program.Dataset, field, value expr, s *scope) {
	x := l.value(value, s)
	var key fn.Expr
	if d != nil {
		key = l.lookupField(d, field)
	}
	if key != nil {
		x = l.convert(value, x, key.Type().Kind)
	}
	if key == nil || !l.comparable(value.span(), x, key) {
		m.broken = true
		return
	}
	both := fn.Comparable(x, key)
	m.values, m.keys = append(m.values, both[0]), append(m.keys, both[1])
	m.labels = append(m.labels, fn.Labelled{Label: field.(*literalExpr).token.Text, Value: x})
}

// candidates returns the records of d that can match: those with no null key.
func (m *match) candidates(d *program.Dataset) program.Rel {
	tests := make([]fn.Expr, len(m.keys))
	for i, key := range m.keys {
		tests[i] = fn.IsNotNull(key)
	}
	return program.NewFilter(d.Rel, fn.And(tests...))
}

// attach joins the matching records of d, as one group, to each row of the frame.
func (m *match) attach(d *program.Dataset, frame *program.Frame) *program.Aggregate {
	groups := program.NewAggregate(m.candidates(d), program.DefineAll(m.keys)...)
	frame.Attach(groups, m.values)
	return groups
}

// inLookup(x…, dataset, "field"…)
func (l *lowering) inLookup(e *callExpr, s *scope) fn.Expr {
	n := len(e.args) / 2
	if n == 0 || len(e.args)%2 == 0 {
		l.Errorf(e.span(), `inLookup takes values, a dataset and a field for each value, as in inLookup(GEO, countries, "CODE")`)
		return fn.NullOf(fn.BooleanType)
	}
	d, m := l.lookupDataset(e.args[n], s), &match{}
	for i := range n {
		l.pair(m, d, e.args[n+1+i], e.args[i], s)
	}
	switch {
	case m.broken:
		return fn.NullOf(fn.BooleanType)
	case n == 1:
		return l.Among(s.frame.Rel, m.values[0], d.Rel, m.keys[0])
	}
	return fn.Strict(fn.IsNotNull(m.attach(d, s.frame).Keys[0].Column), m.values...)
}

// transcode("target", dataset, "field", x …)
func (l *lowering) transcode(e *callExpr, s *scope) fn.Expr {
	if len(e.args) < 4 || len(e.args)%2 == 1 {
		l.Errorf(e.span(), `transcode takes a field, a dataset, and fields with their values, as in transcode("NAME", countries, "CODE", GEO)`)
		return fn.Null
	}
	d, m := l.lookupDataset(e.args[1], s), &match{}
	for pair := range slices.Chunk(e.args[2:], 2) {
		l.pair(m, d, pair[0], pair[1], s)
	}
	if d == nil {
		return fn.Null
	}
	target := l.lookupField(d, e.args[0])
	if target == nil || m.broken {
		return fn.Null
	}
	name := e.args[0].(*literalExpr).token.Text
	matches := fn.List{m.attach(d, s.frame).Members(name, target, fn.True, nil)}
	conflict := fn.Stop(matches.Min().Type(),
		fn.Str(e.span().String()+": "+d.Name+" has more than one "+name+" for "), fn.Listing(m.labels...))
	return fn.If(matches.Identical(), matches.Min(), conflict)
}

// getRowCount(dataset)
func (l *lowering) getRowCount(e *callExpr, s *scope) fn.Expr {
	if len(e.args) != 1 {
		l.Errorf(e.span(), "getRowCount takes the name of one dataset")
	} else if d := l.lookupDataset(e.args[0], s); d != nil {
		return program.RowCount(d.Rel)
	}
	return fn.Null
}
