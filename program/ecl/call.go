package ecl

import (
	"slices"

	"github.com/editgo/edit-go/program"
)

// A function is a definition with parameters.
type function struct {
	*statement
	scope *scope
}

// A builtIn is a function of the language. It gets its arguments as they are written.
type builtIn func(l *lowering, e *callExpr, in *scope) value

func (l *lowering) call(e *callExpr, in *scope) value {
	// A field may share the name of a built-in function, and cannot be called.
	callee := value(builtIns()[bareWord(e.callee)])
	if builtIns()[bareWord(e.callee)] == nil || in.defines(bareWord(e.callee)) {
		callee = l.eval(e.callee, in)
	}
	switch callee := callee.(type) {
	case builtIn:
		return callee(l, e, in)
	case *function:
		return l.apply(callee, e, in)
	case *dataset:
		return l.filter(callee, l.arguments(e, 0, many), in)
	}
	l.needFile(e.callee, callee)
	l.fail(e.callee.span(), "%s cannot be called or filtered", describe(callee))
	return nil
}

// defines reports whether a definition in reach has a name in capitals.
func (s *scope) defines(name string) bool {
	return s != nil && (s.own(name) != nil || s.parent.defines(name))
}

const many = 1 << 30

// arguments returns those of a call, none of which may be left out.
func (l *lowering) arguments(e *callExpr, least, most int) []expr {
	if n := len(e.args); n < least || n > most || slices.Contains(e.args, nil) {
		l.fail(e.at, "wrong number of arguments for %s", e.callee.span().Text())
	}
	return e.args
}

func (l *lowering) apply(f *function, e *callExpr, in *scope) value {
	if err := l.expansion.Add(f.at); err != nil {
		l.fail(e.at, "%v", err)
	}
	args := make([]expr, len(f.params))
	for i, arg := range e.args {
		if named, ok := arg.(*binaryExpr); ok && named.operator == ":=" {
			i, arg = slices.IndexFunc(f.params, func(p member) bool { return upper(p.name.Text) == bareWord(named.left) }), named.right
		}
		if i < 0 || i >= len(args) {
			l.fail(e.at, "%s has no parameter for this argument; it has %d", f.name.Text, len(args))
		}
		args[i] = arg
	}
	body := f.scope.inner()
	for i, p := range f.params {
		arg, argScope := args[i], in
		if arg == nil {
			if arg, argScope = p.value, f.scope; arg == nil {
				l.fail(e.at, "%s needs a value for %s", f.name.Text, p.name.Text)
			}
		}
		b := &binding{name: p.name, code: []program.Span{p.name.Span, arg.span()}, compute: func() value {
			if p.typ == nil {
				return l.scalar(arg, argScope).to(integerType)
			}
			return l.conform(arg, l.eval(arg, argScope), p.typ, f.scope)
		}}
		if p.typ != nil {
			b.code = append(b.code, p.typ.span())
		}
		body.add(b)
	}
	// The call is a binding of its own, so that a PERSIST in it depends on nothing else.
	return l.force(&binding{name: f.name, code: []program.Span{f.at}, compute: func() value { return l.body(f.statement, body) }})
}

// check finds the mistakes in definitions, whether or not anything uses them.
func (l *lowering) check(b *block) {
	for _, defined := range b.bindings {
		l.try(func() {
			l.within(&context{detached: true}, func() { l.checkValue(l.force(defined)) })
		})
	}
}

func (l *lowering) checkValue(v value) {
	switch v := v.(type) {
	case *record:
		l.layout(v)
	case *transform:
		l.transformed(v)
	case *function:
		body := v.scope.inner()
		for _, p := range v.params {
			sample := l.sample(p, v.scope)
			body.add(&binding{name: p.name, compute: func() value { return sample }})
		}
		l.checkValue(l.body(v.statement, body))
	}
}

// sample returns a value that stands for any argument of a parameter.
func (l *lowering) sample(p member, in *scope) value {
	switch args := argumentsOf(p.typ); {
	case p.typ == nil:
		return l.placeholder(integerType, p.name)
	case keyword(p.typ) == "DATASET" && len(args) == 1 && args[0] != nil:
		return l.inline(l.layoutOf(args[0], in), nil)
	case keyword(p.typ) == "DATASET":
		panic(abandoned{}) // only a call tells its fields
	}
	switch t := l.eval(p.typ, in).(type) {
	case scalarType:
		return l.placeholder(t, p.name)
	case setType:
		return set{l.placeholder(t.of, p.name)}
	}
	return &row{fields: l.inline(l.layoutOf(p.typ, in), nil).fields}
}
