package program

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// entries is a relation that passes append to. A row has a code, a ROW, a KEYS
// text and further texts. What is the same for a whole code is joined when it is read.
type entries struct {
	inputs []Rel
	rows   [][]fn.Expr

	union   Rel // of the inputs so far, once asked for
	columns []*Column
}

func (e *entries) add(input Rel, row ...fn.Expr) {
	e.inputs, e.rows, e.union = append(e.inputs, input), append(e.rows, row), nil
}

func (e *entries) rel(texts ...string) (Rel, []*Column) {
	if e.union == nil {
		e.columns = []*Column{NewColumn("code", codeType), NewColumn("record", RowType), NewColumn("keys", fn.StringType)}
		for _, name := range texts {
			e.columns = append(e.columns, NewColumn(name, fn.StringType))
		}
		e.union = NewUnion(e.columns, slices.Clip(e.inputs), slices.Clip(e.rows))
	}
	return e.union, e.columns
}

// legend joins to rel the constants of each code. A row of them is the code, and a text for each name.
func legend(rel Rel, code fn.Expr, rows [][]fn.Expr, names ...string) (joined Rel, constants []*Column) {
	columns := []*Column{NewColumn("legend", codeType)}
	for _, name := range names {
		columns = append(columns, NewColumn(name, fn.StringType))
	}
	return NewJoin(Lookup, rel, NewValues(columns, rows), fn.Eq(code, columns[0])), columns[1:]
}

// ruleOrder orders codes by their rules. A rule's first code stands for all of them.
type ruleOrder struct {
	first map[*Rule]int
	later []fn.When
}

func (o *ruleOrder) add(rule *Rule, code int) {
	if first, ok := o.first[rule]; ok {
		o.later = append(o.later, fn.When{Test: fn.Int(code), Then: fn.Int(first)})
		return
	}
	if o.first == nil {
		o.first = map[*Rule]int{}
	}
	o.first[rule] = code
}

func (o *ruleOrder) of(code fn.Expr) fn.Expr { return fn.Switch(code, code, o.later...) }

// A Log is a dataset of findings.
type Log struct {
	Name string
	entries
}

// NewLog adds an empty log.
func (b *Builder) NewLog(name string) *Log {
	log := &Log{Name: name}
	b.plan.logs = append(b.plan.logs, log)
	return log
}

func (l *Log) rel() (Rel, []*Column) { return l.entries.rel("listed") }

// ReadLog returns the findings that a log has so far.
func (b *Builder) ReadLog(log *Log) *Dataset { return b.plan.Findings(0, log).Dataset }

// OutputLog makes a log, which must be complete, a result of the run.
func (b *Builder) OutputLog(log *Log) {
	b.plan.Results = append(b.plan.Results, &Result{Dataset: b.ReadLog(log), Log: log})
}

// Findings is a dataset of findings.
type Findings struct {
	*Dataset
	// Brief asks for a code, ROW, KEYS and VALUES. The code leads to the rest,
	// through Plan.Check, and is negative if the outcome is unknown.
	Brief Query
}

// Check returns the check that a finding's code names.
func (p *Plan) Check(code int) Check { return p.checks[max(code, -code)-1] }

// Findings returns the findings in the given logs, or in all. If limit is
// positive, it returns only the first so many of each rule.
func (p *Plan) Findings(limit int64, logs ...*Log) Findings {
	if len(logs) == 0 {
		logs = p.logs
	}
	rel, columns := merged(logs).rel()
	code, row, keys, values := columns[0], columns[1], columns[2], columns[3]

	check, exceeded := fn.Abs(code), false
	var rows [][]fn.Expr
	var rules ruleOrder
	for i, c := range p.checks {
		r := c.Rule
		if !slices.Contains(logs, c.Log) || p.tallied && r.Findings == 0 {
			continue
		}
		rules.add(r, i+1)
		rows = append(rows, []fn.Expr{fn.Int(i + 1), fn.Str(r.Dataset), fn.Str(r.Name), fn.Str(r.Severity.String()), fn.Str(c.Message)})
		exceeded = exceeded || limit > 0 && r.Findings > limit
	}
	rule := rules.of(check)
	// Records with no ROW and no KEYS would otherwise come in any order.
	order := Ascending(rule, row, keys, check, fn.If(fn.IsNull(row), values, fn.Null))
	if exceeded {
		place := Define("place", fn.RowNumber(rel.Size().Most))
		rel = NewFilter(NewWindow(rel, place, []fn.Expr{rule}, order[1:]), fn.Compare(place.Column, fn.LessOrEqual, fn.Int(int(limit))))
	}
	rel, text := legend(rel, check, rows, "dataset", "rule", "severity", "message")
	outcome := fn.If(fn.Compare(code, fn.Less, fn.Int(0)), fn.Str("unknown"), fn.Str("false"))
	return Findings{Brief: Query{rel, DefineAll([]fn.Expr{code, row, keys, values}), order}, Dataset: &Dataset{
		Name: logs[0].Name, Frame: Frame{rel}, Row: fn.NullOf(RowType), Order: order,
		Fields: []Field{
			NewField("DATASET", text[0]), NewField("RULE", text[1]), NewField("SEVERITY", text[2]), NewField("MESSAGE", text[3]),
			NewField("ROW", row), NewField("KEYS", keys), NewField("OUTCOME", outcome), NewField("VALUES", values),
		},
	}}
}

// merged returns a log with the findings of several.
func merged(logs []*Log) *Log {
	logs = slices.DeleteFunc(slices.Clone(logs), func(log *Log) bool { return len(log.inputs) == 0 })
	if len(logs) == 1 {
		return logs[0]
	}
	all := &Log{}
	for _, log := range logs {
		rel, c := log.rel()
		all.add(rel, c[0], c[1], c[2], c[3])
	}
	return all
}

// changeLog holds the cells that assignments changed. A change's code is its position from 1.
type changeLog struct {
	entries
	changes []Change
}

// ReadChanges returns the dataset of the changes so far.
func (b *Builder) ReadChanges() *Dataset {
	rel, columns := b.changes.rel("old", "new")
	code, row, keys := columns[0], columns[1], columns[2]
	rows := make([][]fn.Expr, len(b.changes.changes))
	var order ruleOrder
	for i, c := range b.changes.changes {
		order.add(c.Rule, i+1)
		rows[i] = []fn.Expr{fn.Int(i + 1), fn.Str(c.Rule.Dataset), fn.Str(c.Rule.Name), fn.Str(c.Field)}
	}
	rel, text := legend(rel, code, rows, "dataset", "rule", "field")
	return &Dataset{
		Name: "changes", Frame: Frame{rel}, Row: fn.Constant(format.Integer, nil), Order: Ascending(order.of(code), row, keys, code),
		Fields: []Field{
			NewField("DATASET", text[0]), NewField("ROW", row), NewField("KEYS", keys), NewField("RULE", text[1]),
			NewField("FIELD", text[2]), NewField("OLD", columns[3]), NewField("NEW", columns[4]),
		},
	}
}
