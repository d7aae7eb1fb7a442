package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// An operation is a step that makes one dataset of others.
type operation struct {
	transformer
	keyword token
	inputs  []token
	output  *token
	errors  *token
}

// A transformer is what is particular to a kind of operation.
type transformer interface {
	// transform returns the result, or nil after a mistake. It may change its inputs.
	transform(o *operating, inputs []*program.Dataset) *program.Dataset
}

// An operating lowers one operation.
type operating struct {
	*lowering
	// at is the operation's keyword, and output names its result.
	at     program.Span
	output token
	// sources has the names of the datasets that it has read.
	sources []string
	// warn reports the groups that an outlier test left out.
	warn func(*judgement)
}

func (decl *operation) lower(l *lowering) {
	o := &operating{lowering: l, at: decl.keyword.Span, output: decl.inputs[0]}
	if decl.output != nil {
		o.output = *decl.output
	}
	o.output.Text = cmp.Or(l.datasets.spelling(o.output.Text), o.output.Text)
	source := cmp.Or(l.datasets.spelling(decl.inputs[0].Text), decl.inputs[0].Text)
	log := sync.OnceValue(func() *program.Log {
		log := l.errorLog(*cmp.Or(decl.errors, &token{Text: defaultErrorsName, Span: o.at}))
		l.Link(source, log.Name, l.step)
		return log
	})
	if o.warn = l.unjudged(&program.Rule{Name: l.step, Dataset: source}, log); decl.errors != nil {
		log() // it is a result even if nothing can warn
	}
	inputs := make([]*program.Dataset, len(decl.inputs))
	for i, name := range decl.inputs {
		inputs[i] = o.read(name)
	}
	var result *program.Dataset
	if !slices.Contains(inputs, nil) {
		result = decl.transform(o, inputs)
	}
	if l.write(o.output, result); result != nil {
		for _, source := range o.sources {
			l.Link(source, result.Name, l.step)
		}
	}
}

func (o *operating) read(name token) *program.Dataset {
	d := o.dataset(name)
	if d != nil {
		o.sources = append(o.sources, d.Name)
	}
	return d
}

// recordScope returns the scope of one record of d, as a RECORD rule has it. Any dataset can be looked up in.
func (o *operating) recordScope(d *program.Dataset) *scope {
	return &scope{
		frame: &d.Frame, records: d.Clone(), variables: &o.parameters, lookup: o.read, dataset: d, unjudged: o.warn,
		field: func(_ token, i int) fn.Expr { return d.Fields[i].Value },
	}
}

// filter keeps the records of d for which a WHERE clause, if there is one, is true.
func (o *operating) filter(d *program.Dataset, where expr) {
	if where != nil {
		test := o.expect(where, o.value(where, o.recordScope(d)), format.Boolean, "WHERE")
		d.Rel = program.NewFilter(d.Rel, test)
	}
}

// A definition gives a new field its value, and perhaps a type other than that value's.
type definition struct {
	name  token
	kind  format.Kind
	value expr
}

// define lowers a definition. Its value converts as in an assignment.
func (o *operating) define(d definition, s *scope) program.Field {
	x := o.value(d.value, s)
	if literal, ok := d.value.(*literalExpr); ok && literal.token.Is("NULL") && d.kind == format.Null {
		o.Errorf(d.name.Span, "NULL has no type; give one, as in %s DOUBLE := NULL", d.name.Span.Text())
	}
	if d.kind != format.Null {
		x, _ = fn.Fit(o.expect(d.value, x, d.kind, d.name.Text), format.Field{Kind: d.kind})
	}
	if x.Type().IsApproximate() {
		x = fn.Significant(x)
	}
	return program.NewField(d.name.Text, s.frame.Let(d.name.Text, x))
}

// code lowers a constant, and converts it to the type of a key. It returns nil after a mistake.
func (o *operating) code(e expr, key program.Field) fn.Expr {
	x := o.Evaluate(o.value(e, o.constantScope()))
	literal, ok := x.(*fn.Literal)
	switch {
	case !ok: // a parameter, which has no value during analysis
		return fn.Placeholder(e.span().Text(), format.Field{Kind: key.Kind}.DeclaredType())
	case literal.Value == nil:
		if !o.Failed() {
			o.Errorf(e.span(), "a code cannot be null")
		}
		return nil
	}
	value, err := format.Parse(key.Kind, format.Text(literal.Value))
	if err != nil {
		o.Errorf(e.span(), "this cannot be a value of %s: %v", key.Name, err)
		return nil
	}
	return fn.Constant(key.Kind, value)
}

// claim frees a name for a new field of d, and reports whether it could. A
// carried column, which analysis cannot know of, gives way and gets a number.
func (o *operating) claim(d *program.Dataset, name token) bool {
	i := column(d, name.Text)
	switch {
	case i < 0:
	case d.Fields[i].Carried:
		d.Fields[i].Name = unusedName(d, d.Fields[i].Name)
	default:
		o.Errorf(name.Span, "there is already a field %s", d.Fields[i].Name)
		return false
	}
	return true
}

// add gives d a new last field, and reports whether its name was free.
func (o *operating) add(d *program.Dataset, name token, f program.Field) bool {
	free := o.claim(d, name)
	if f.Name = name.Text; free {
		d.Fields = append(d.Fields, f)
	}
	return free
}

// column is Dataset.Index for carried columns too.
func column(d *program.Dataset, name string) int {
	return slices.IndexFunc(d.Fields, func(f program.Field) bool { return strings.EqualFold(f.Name, name) })
}

func unusedName(d *program.Dataset, name string) string {
	unused := name
	for n := 2; column(d, unused) >= 0; n++ {
		unused = fmt.Sprintf("%s_%d", name, n)
	}
	return unused
}

// keep leaves d with the fields at the given positions, in that order, and with the keys among them.
func keep(d *program.Dataset, positions []int) {
	fields := make([]program.Field, len(positions))
	for i, position := range positions {
		fields[i] = d.Fields[position]
	}
	var keys []int
	for _, key := range d.Keys {
		if i := slices.Index(positions, key); i >= 0 {
			keys = append(keys, i)
		}
	}
	d.Fields, d.Keys = fields, keys
}

// others returns the positions of the fields of d that are not among those given.
func others(d *program.Dataset, positions ...int) (rest []int) {
	for i := range d.Fields {
		if !slices.Contains(positions, i) {
			rest = append(rest, i)
		}
	}
	return rest
}

// setKeys makes the fields at the given positions the keys of d, and no others.
func setKeys(d *program.Dataset, keys []int) {
	d.Keys = keys
	for i := range d.Fields {
		if f := &d.Fields[i]; slices.Contains(keys, i) {
			f.Role = format.Identifier
		} else if f.Role == format.Identifier {
			f.Role = format.Measure
		}
	}
}

// cells returns the values of some fields, each followed by its Unread. Cells
// that could not be read are null, but two of them differ if their texts do.
func cells(d *program.Dataset, fields []int) []fn.Expr {
	var xs []fn.Expr
	for _, i := range fields {
		xs = append(xs, d.Fields[i].Value, d.Fields[i].Unread)
	}
	return xs
}

// groupedBy returns a dataset of the distinct cells that d has in some fields, and the groups behind it.
func groupedBy(d *program.Dataset, fields []int) (*program.Dataset, *program.Aggregate) {
	result := &program.Dataset{Name: d.Name}
	// With no key at all, even no records would make a group.
	defs := []program.Def{program.Define("group", fn.True)}
	for _, i := range fields {
		f := d.Fields[i]
		f.Origin = nil
		result.Fields = append(result.Fields, f)
	}
	result.Remap(func(name string, x fn.Expr) fn.Expr {
		defs = append(defs, program.Define(name, x))
		return defs[len(defs)-1].Column
	})
	if len(defs) > 1 {
		defs = defs[1:]
	}
	groups := program.NewAggregate(d.Rel, defs...)
	result.Rel, result.Keys = groups, others(result)
	return result, groups
}

// repeatedKeys is groupedBy for the cells that several records share.
func repeatedKeys(d *program.Dataset, fields []int) *program.Dataset {
	result, groups := groupedBy(d, fields)
	result.Rel = program.NewFilter(groups, several(countIn(groups, fn.True)))
	return result
}

// countIn adds to groups the number of rows in each for which a test is true.
func countIn(groups *program.Aggregate, test fn.Expr) fn.Expr {
	return groups.Reduce("records", fn.CountWhere(test, groups.Input.Size().Most))
}

func several(count fn.Expr) fn.Expr { return fn.Compare(count, fn.Greater, fn.Int(1)) }
