package ecl

import (
	"github.com/editgo/edit-go/program"
)

// A block is the definitions of a file, MODULE, FUNCTION or TRANSFORM.
type block struct {
	// scopes has the scope of each statement, and then of the end.
	scopes   []*scope
	bindings []*binding
}

// declare binds the definitions among some statements.
func (l *lowering) declare(statements []statement, outer *scope) *block {
	b, all := &block{}, outer.inner()
	var locals []*binding
	for i := range len(statements) + 1 {
		b.scopes = append(b.scopes, &scope{parent: outer, names: all.names, at: i, file: outer.file})
		if i == len(statements) || statements[i].kind != defines {
			continue
		}
		s := &statements[i]
		if b.scopes[i].own(upper(s.name.Text)) != nil && s.at.Source != nil { // an IMPORT may be repeated
			l.Errorf(s.name.Span, "%s is already defined", s.name.Text)
		}
		defined := l.define(s, b.scopes[i])
		all.add(defined)
		defined.from, defined.exported, b.bindings = i, s.visibility == "EXPORT", append(b.bindings, defined)
		switch {
		case s.visibility == "":
			locals = append(locals, defined)
		case s.at.Source != nil:
			// A local definition ends with the next one that is shared.
			for _, local := range locals {
				local.until = i
			}
			locals = nil
		}
	}
	return b
}

func (b *block) end() *scope { return b.scopes[len(b.scopes)-1] }

func (l *lowering) define(s *statement, in *scope) *binding {
	b := &binding{name: s.name}
	if body, ok := s.value.(*blockExpr); s.at.Source != nil && (!ok || body.keyword != "MODULE" || s.isFunction) {
		b.code = []program.Span{s.at} // the members of a module count only if they are used
	}
	b.compute = func() value {
		if s.isFunction {
			return &function{s, in}
		}
		return l.body(s, in)
	}
	return b
}

// body returns the value of a definition whose parameters, if any, are in scope.
func (l *lowering) body(s *statement, in *scope) value {
	v := l.conform(s.value, l.eval(s.value, in), s.typ, in)
	if act, ok := v.(action); ok && s.independent {
		return act.once()
	}
	if s.persist != nil {
		return l.persist(v, s.persist, in)
	}
	return v
}
