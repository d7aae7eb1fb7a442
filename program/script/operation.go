package script

import (
	"cmp"
	"slices"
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
		x = typed(o.expect(d.value, x, d.kind, d.name.Text), d.kind)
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
