package script

import (
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// maxCells bounds the cells that one reference such as VALUE[1, 2]['A', 'B'] lists.
const maxCells = 10_000

// A transposition has a row for each group of a VERTICAL rule, and a column for each cell that is used.
type transposition struct {
	*validator
	dataset *program.Dataset
	// keys are the positions of KEYS: across those of TRKEYS, and within the others.
	keys, across, within []int

	groups *program.Aggregate
	frame  program.Frame
	scope  *scope
	// tests and columns hold what has been built, by selection and by use.
	tests, columns map[string]fn.Expr
}

// A selection is the records of a group that indexes choose.
type selection struct {
	id   string
	test fn.Expr
	// single is set if it is one cell, and values then has its TRKEYS.
	single bool
	values []fn.Expr
}

// transpose begins a pass over the groups of a rule, or returns nil if its keys are wrong.
func (v *validator) transpose(r *rule) *pass {
	d := v.input()
	keys, keysOK := v.fields(d, r.keys)
	across, acrossOK := v.fields(d, r.transposed)
	for i, field := range across {
		if keysOK && field >= 0 && !slices.Contains(keys, field) {
			v.Errorf(r.transposed[i].Span, "%s is in TRKEYS, so it must be in KEYS too", d.Fields[field].Name)
			acrossOK = false
		}
	}
	if !keysOK || !acrossOK {
		return nil
	}
	if r.assigns() {
		d.Position() // created records are ordered by it
	}
	t := &transposition{validator: v, dataset: d, keys: keys, across: across, tests: map[string]fn.Expr{}, columns: map[string]fn.Expr{}}
	t.within = slices.DeleteFunc(slices.Clone(keys), func(key int) bool { return slices.Contains(across, key) })
	t.groups = program.NewAggregate(d.Rel, program.DefineAll(d.Values(t.within))...)
	t.frame.Rel = t.groups
	if len(t.within) == 0 { // no records make no group
		t.frame.Rel = program.NewFilter(t.groups, fn.Compare(t.records(selection{test: fn.True}), fn.Greater, fn.Int(0)))
	}
	t.scope = v.newScope(d, &t.frame)
	t.scope.field, t.scope.cell, t.scope.exists = t.key, t.cell, t.exists

	text := t.keyText(selection{}, t.within)
	inspection := v.Inspect(&t.frame, t.groups.Reduce("record", fn.MinOf(d.Row))).Judges(d, d.Values(t.within), t.groupValues())
	return &pass{
		scope: t.scope, inspection: inspection, examined: t.frame.Rel,
		keys: func() fn.Expr { return text }, transposition: t,
	}
}

func (t *transposition) groupValues() []fn.Expr { return program.Columns(t.groups.Keys) }

// keyValue returns the value that a key has in the cell s of each group.
func (t *transposition) keyValue(s selection, field int) fn.Expr {
	if i := slices.Index(t.within, field); i >= 0 {
		return t.groups.Keys[i].Column
	}
	return s.values[slices.Index(t.across, field)]
}

func (t *transposition) keyText(s selection, fields []int) fn.Expr {
	labelled := make([]fn.Labelled, len(fields))
	for i, field := range fields {
		labelled[i] = fn.Labelled{Label: t.dataset.Fields[field].Name, Value: t.keyValue(s, field)}
	}
	return fn.Listing(labelled...)
}

// key returns the value of a field with no index.
func (t *transposition) key(name token, field int) fn.Expr {
	if !slices.Contains(t.within, field) {
		t.Errorf(name.Span, "%s is not the same for the whole group, so it needs an index, as in %[1]s%s",
			name.Span.Text(), strings.Repeat("[*]", len(t.across)))
		return fn.Null
	}
	return t.keyValue(selection{}, field)
}

func (t *transposition) once(id string, build func() fn.Expr) fn.Expr {
	if t.columns[id] == nil {
		t.columns[id] = build()
	}
	return t.columns[id]
}

// pick returns, for each group, the value that x has in the record of one cell.
func (t *transposition) pick(s selection, name string, x fn.Expr) fn.Expr {
	if fn.IsNullLiteral(x) {
		return x
	}
	return t.once(fmt.Sprintf("value %p %s", x, s.id), func() fn.Expr {
		for _, value := range s.values {
			if l, ok := value.(*fn.Literal); ok {
				name += "_" + format.Text(l.Value)
			}
		}
		return t.groups.Reduce(name, fn.AnyOf(fn.If(s.test, x, fn.Null)))
	})
}

// records counts the records of a selection in each group.
func (t *transposition) records(s selection) fn.Expr {
	return t.once("records "+s.id, func() fn.Expr {
		return t.groups.Reduce("records", fn.CountWhere(s.test, t.dataset.Rel.Size().Most))
	})
}

func (t *transposition) cell(e *cellExpr) fn.Expr {
	field, selections := t.resolve(e)
	if selections == nil {
		return fn.Null
	}
	f := t.dataset.Fields[field]
	if s := selections[0]; !s.single {
		return fn.List{t.once(fmt.Sprintf("list %d %s", field, s.id), func() fn.Expr {
			return t.groups.Members(f.Name, f.Value, s.test, append(t.dataset.Values(t.across), sortValues(t.dataset.Order)...))
		})}
	}
	cells := make(fn.List, len(selections))
	for i, s := range selections {
		cells[i] = t.pick(s, f.Name, f.Value)
	}
	if len(cells) == 1 {
		return cells[0]
	}
	return cells
}

func (t *transposition) exists(e *cellExpr) fn.Expr {
	_, s, ok := t.single(e, "exists takes a single cell, not a list")
	if !ok {
		return fn.NullOf(fn.BooleanType)
	}
	return fn.Compare(t.records(s), fn.Greater, fn.Int(0))
}

// target resolves the left side of an assignment.
func (t *transposition) target(e expr) (field int, s selection, ok bool) {
	cell, ok := e.(*cellExpr)
	if !ok {
		t.Errorf(e.span(), "a VERTICAL rule assigns to a cell, as in VALUE%s", strings.Repeat("['TOTAL']", len(t.across)))
		return 0, s, false
	}
	if field, s, ok = t.single(cell, "only a single cell can be assigned, not a list"); !ok {
		return 0, s, false
	}
	if slices.Contains(t.keys, field) {
		t.Errorf(cell.field.Span, "%s is one of the rule's KEYS, so it cannot be assigned", cell.field.Text)
		return 0, s, false
	}
	for i, key := range t.across {
		if _, fits := fn.Fit(s.values[i], t.dataset.Fields[key].Field); fits == fn.False {
			t.Errorf(cell.indexes[i][0].span(), "no record can have this key: %s", program.TooLong(t.dataset.Fields[key].Field))
		}
	}
	return field, s, true
}

func (t *transposition) single(e *cellExpr, mistake string) (field int, s selection, ok bool) {
	field, selections := t.resolve(e)
	if selections == nil {
		return 0, s, false
	}
	if len(selections) > 1 || !selections[0].single {
		t.Errorf(e.span(), "%s", mistake)
		return 0, s, false
	}
	return field, selections[0], true
}

// resolve returns the field of a reference, and either each cell that it lists
// or, if it has a *, one selection of many records. It returns none after a mistake.
func (t *transposition) resolve(e *cellExpr) (field int, selections []selection) {
	field = t.field(t.dataset, e.field)
	if len(e.indexes) != len(t.across) {
		t.Errorf(e.span(), "a cell here has one index for each of the TRKEYS: %d, not %d", len(t.across), len(e.indexes))
		return 0, nil
	}
	choices := make([][]index, len(e.indexes))
	cells, ok := 1, field >= 0
	for i, exprs := range e.indexes {
		for _, x := range exprs {
			choice, valid := t.index(x, t.dataset.Fields[t.across[i]])
			choices[i], ok = append(choices[i], choice), ok && valid
		}
		cells = min(cells*len(exprs), maxCells+1)
	}
	switch {
	case !ok:
		return 0, nil
	case cells == 0:
		return field, []selection{t.choose(choices)}
	case cells > maxCells:
		t.Errorf(e.span(), "this lists more than %d cells", maxCells)
		return 0, nil
	}
	for n := range cells {
		one := make([][]index, len(choices))
		for i, choice := range slices.Backward(choices) {
			one[i], n = choice[n%len(choice):][:1], n/len(choice)
		}
		selections = append(selections, t.choose(one))
	}
	return field, selections
}

// choose returns the records that have one of the choices for each of the TRKEYS; any, where there are none.
func (t *transposition) choose(choices [][]index) selection {
	s := selection{single: true}
	var tests []fn.Expr
	for i, choice := range choices {
		s.id += ";"
		var either []fn.Expr
		for _, index := range choice {
			key := t.dataset.Fields[t.across[i]].Value
			test := fn.Eq(key, index.value)
			if fn.IsNullLiteral(index.value) {
				test = fn.IsNull(key)
			}
			s.id, s.values, either = s.id+index.id, append(s.values, index.value), append(either, test)
		}
		if s.single = s.single && len(choice) == 1; len(choice) > 0 {
			tests = append(tests, fn.Or(either...))
		}
	}
	if t.tests[s.id] == nil {
		t.tests[s.id] = fn.And(tests...)
	}
	s.test = t.tests[s.id]
	return s
}

// An index is the value of a transposed key. Equal values have the same id.
type index struct {
	id    string
	value fn.Expr
}

// index lowers a constant expression and converts it to the type of a key.
func (t *transposition) index(e expr, key program.Field) (index, bool) {
	s := t.constantScope()
	s.dataset, s.field = t.dataset, func(name token, _ int) fn.Expr {
		t.Errorf(name.Span, "an index must be constant, and %s is a field; put a code in quotes", name.Text)
		return fn.Null
	}
	x := t.Evaluate(t.value(e, s))
	if l, ok := x.(*fn.Literal); ok {
		if l.Value == nil {
			return index{"null", fn.Constant(key.Kind, nil)}, true
		}
		value, err := format.Parse(key.Kind, format.Text(l.Value))
		if err != nil {
			t.Errorf(e.span(), "this cannot be a value of %s: %v", key.Name, err)
		}
		return index{fmt.Sprintf("%q", format.Text(value)), fn.Constant(key.Kind, value)}, err == nil
	}

	// Only analysis gets here: its parameters have no values yet.
	switch {
	case key.Kind == format.String:
		x = fn.Text(x)
	case key.Kind.Numeric() && x.Type().Kind == format.String:
		x = fn.NumberFromText(x, t.Observer(s.frame))
	}
	x, _ = fn.Fit(t.expect(e, x, key.Kind, key.Name), format.Field{Kind: key.Kind})
	return index{"(" + e.span().Text() + ")", x}, true
}
