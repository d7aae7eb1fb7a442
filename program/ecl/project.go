package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
)

// A transform is a TRANSFORM with its arguments in scope.
type transform struct {
	*blockExpr
	scope *scope
}

// PROJECT(ds, transform | record [, hint, …])
func (l *lowering) projectForm(e *callExpr, in *scope) value {
	args := l.arguments(e, 2, many)
	if r, ok := l.eval(args[0], in).(*row); ok {
		return &row{fields: l.rowValues(args[1], nil, in.with("LEFT", func() value { return r })), context: r.context}
	}
	d := l.dataset(args[0], in)
	if others := withoutHints(args[2:], &dataset{}); len(others) > 0 {
		l.refuse(others[0].span(), "the option "+others[0].span().Text())
	}
	return l.project(d, args[1], in)
}

func (l *lowering) project(source *dataset, how expr, in *scope) (result *dataset) {
	d, c := source.derived(), &context{}
	numbered := d.derived()
	counter := numbered.counter()
	in = in.with("LEFT", func() value { return &row{d.fields, c} }).with("COUNTER", func() value {
		l.readIn(c, how.span())
		l.needsOrder(how, "COUNTER", source)
		d.Frame = numbered.Frame
		return count(counter)
	})
	l.within(c, func() {
		switch v := l.eval(how, in).(type) {
		case *transform:
			values, skip := l.transformed(v)
			result = d.where(fn.Not(skip)).reshaped(values)
		case *record:
			result = l.copied(d, l.layout(v), how)
		default:
			result = l.copied(d, withoutValues(must[*dataset](l, how, v, "a TRANSFORM or a record").fields), how)
		}
	})
	return result
}

// copied returns the rows of d in a layout, whose fields it has by name or which have defaults.
func (l *lowering) copied(d *dataset, layout fields, at expr) *dataset {
	values := slices.Clone(layout)
	for i, f := range values {
		if from := d.index(f.name); from >= 0 {
			values[i].scalar = d.fields[from].to(f.typ)
		} else if f.expr == nil {
			l.fail(at.span(), "the dataset has no field %s", f.name)
		}
	}
	return d.reshaped(values)
}

// transformed returns the row that a TRANSFORM gives in the present context, and where it gives none.
func (l *lowering) transformed(t *transform) (values fields, skip fn.Expr) {
	c := l.context
	defer func(guard fn.Expr, skips []fn.Expr) { c.guard, c.skips = guard, skips }(c.guard, c.skips)
	c.guard, c.skips = fn.True, nil

	layout := l.layoutOf(t.result, t.scope)
	values = withoutValues(layout)
	self := module(func(name token) value {
		f := values[l.position(values, name)]
		if c.reads++; f.expr == nil {
			l.fail(name.Span, "SELF.%s is read before it is set", name.Text)
		}
		return f.scalar
	})
	b := l.declare(t.statements, t.scope.with("SELF", func() value { return self }))
	for _, test := range t.skips {
		c.skips = append(c.skips, l.condition(test, b.end()))
	}
	for i, s := range t.statements {
		switch {
		case s.kind == acts:
			l.refuse(s.value.span(), "an action in a TRANSFORM")
		case s.kind == assigns && s.name.Text == "":
			l.assignRest(values, s.value, b.scopes[i])
		case s.kind == assigns:
			l.assign(values, s, b.scopes[i])
		}
	}
	for i, f := range values {
		if f.expr == nil {
			if values[i] = layout[i]; layout[i].expr == nil {
				l.fail(t.at, "this TRANSFORM gives no value to SELF.%s", f.name)
			}
		}
	}
	return values, fn.Or(c.skips...)
}

func isEmptySet(e expr) bool {
	list, ok := e.(*setExpr)
	return ok && len(list.items) == 0
}

func (l *lowering) assign(values fields, s statement, in *scope) {
	f := &values[l.position(values, s.name)]
	if f.expr != nil {
		l.fail(s.name.Span, "SELF.%s already has a value", s.name.Text)
	}
	if v := l.eval(s.value, in); isSkip(v) || isEmptySet(s.value) {
		f.scalar = blank(f.typ)
	} else {
		f.scalar = must[scalar](l, s.value, v, "a single value").to(f.typ)
	}
}

// assignRest is SELF := row, or SELF := [], which gives blanks.
func (l *lowering) assignRest(values fields, e expr, in *scope) {
	var from *row
	if !isEmptySet(e) {
		from = as[*row](l, e, in, "a row or []")
	}
	for i, f := range values {
		switch {
		case f.expr != nil:
		case from == nil:
			values[i].scalar = blank(f.typ)
		case from.fields.index(f.name) >= 0:
			values[i].scalar = l.rowField(from, token{Text: f.name, Span: e.span()}).to(f.typ)
		}
	}
}

// ROW({values}, record), ROW(transform), ROW(row, transform) or ROW([], record)
func (l *lowering) rowForm(e *callExpr, in *scope) value {
	args, c := l.arguments(e, 1, 2), l.context
	reads, r := c.reads, &row{}
	_, isListed := args[0].(*recordExpr)
	switch {
	case len(args) == 1:
		r.fields = l.rowValues(args[0], nil, in)
	case isListed:
		r.fields = l.rowValues(args[0], l.layoutOf(args[1], in), in)
	case isEmptySet(args[0]):
		r.fields = withoutValues(l.layoutOf(args[1], in))
		l.assignRest(r.fields, args[0], in)
	default:
		return l.projectForm(e, in)
	}
	if c.reads != reads {
		r.context = c
	}
	return r
}
