package script

import (
	"slices"
	"strings"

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

// lookupField returns the position of the field of d that an argument names in quotes, or -1.
func (l *lowering) lookupField(d *program.Dataset, e expr) int {
	name, ok := e.(*literalExpr)
	if !ok || name.token.Kind != scan.String {
		l.Errorf(e.span(), "the name of a field of %s belongs here, in quotes", d.Name)
		return -1
	}
	i := l.field(d, name.token)
	delete(l.spellings, name.span()) // it stays in its quotes
	return i
}

// A match pairs the values that a rule has with the fields of a dataset that they are looked up in.
type match struct {
	values, keys []fn.Expr
	// given has them as they were before they were made comparable.
	given  []fn.Expr
	fields []int
	labels []fn.Labelled
	broken bool

	// found, which is joined to frame, has a row for each key in list: an Aggregate, or a Project if no key repeats.
	frame       *program.Frame
	list, found program.Rel
	foundKeys   []fn.Expr
}

func (l *lowering) pair(m *match, d *program.Dataset, field, value expr, s *scope) {
	x := l.value(value, s)
	i := -1
	if d != nil {
		i = l.lookupField(d, field)
	}
	if i < 0 {
		m.broken = true
		return
	}
	key := d.Fields[i].Value
	if x = l.convert(value, x, key.Type().Kind); !l.comparable(value.span(), x, key) {
		m.broken = true
		return
	}
	both := fn.Comparable(x, key)
	m.values, m.keys, m.fields = append(m.values, both[0]), append(m.keys, both[1]), append(m.fields, i)
	m.given = append(m.given, x, key)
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

// attach joins the matching records of d to each row of the scope. If an earlier match has done so, it returns that.
func (m *match) attach(d *program.Dataset, s *scope) *match {
	for _, earlier := range s.matches {
		if earlier.frame == s.frame && earlier.list == d.Rel && slices.Equal(earlier.given, m.given) {
			return earlier
		}
	}
	keys := program.DefineAll(m.keys)
	m.frame, m.list, m.foundKeys, s.matches = s.frame, d.Rel, program.Columns(keys), append(s.matches, m)
	if d.UniqueOn(m.fields) && !slices.ContainsFunc(m.keys, func(key fn.Expr) bool { return !hasOneForm(key.Type()) }) {
		m.found = program.NewProject(m.candidates(d), keys...)
	} else {
		m.found = program.NewAggregate(m.candidates(d), keys...)
	}
	tests := make([]fn.Expr, len(keys))
	for i, value := range m.values {
		tests[i] = fn.Eq(s.frame.Let("key", value), m.foundKeys[i])
	}
	s.frame.Rel = program.NewJoin(program.Lookup, s.frame.Rel, m.found, fn.And(tests...))
	return m
}

// transcodings returns the lookupID of each transcode by one field in some rules.
func transcodings(rules []*ruleDecl) map[string]bool {
	ids := map[string]bool{}
	for _, r := range rules {
		inspect(r.expressions(), func(e expr) {
			if call, ok := e.(*callExpr); ok && strings.EqualFold(call.name.Text, "transcode") && len(call.args) == 4 {
				ids[lookupID(call.args[3], call.args[1], call.args[2])] = true
			}
		})
	}
	return ids
}

func lookupID(value, dataset, field expr) string {
	return strings.ToLower(value.span().Text() + "\x00" + dataset.span().Text() + "\x00" + field.span().Text())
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
	case n == 1 && !s.transcoded[lookupID(e.args[0], e.args[1], e.args[2])]: // or else one join serves both
		return l.Among(s.frame.Rel, m.values[0], d.Rel, m.keys[0])
	}
	return fn.Strict(fn.IsNotNull(m.attach(d, s).foundKeys[0]), m.values...)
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
	i := l.lookupField(d, e.args[0])
	if i < 0 || m.broken {
		return fn.Null
	}
	name, target, found := e.args[0].(*literalExpr).token.Text, d.Fields[i].Value, m.attach(d, s).found
	if record, ok := found.(*program.Project); ok {
		def := program.Define(name, target)
		record.Defs = append(record.Defs, def)
		return def.Column
	}
	matches := fn.List{found.(*program.Aggregate).Members(name, target, fn.True, nil)}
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
