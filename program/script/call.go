package script

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A form is a function whose arguments are not all values.
type form struct {
	name  string
	lower func(l *lowering, e *callExpr, s *scope) fn.Expr
}

// forms has them all. acrossForms are those that take options, BY and ORDER; they call lowering.options and lowering.across.
var forms, acrossForms []form

// An initialiser would refer to itself.
func init() {
	acrossForms = append(outlierForms(), form{"lag", (*lowering).lag}, form{"previous", (*lowering).previous})
	forms = append([]form{
		{"exists", (*lowering).exists},
		{"inLookup", (*lowering).inLookup},
		{"transcode", (*lowering).transcode},
		{"getRowCount", (*lowering).getRowCount},
	}, acrossForms...)
}

// IsBuiltIn reports whether the language has a function of that name.
func IsBuiltIn(name string) bool {
	return slices.ContainsFunc(forms, func(f form) bool { return strings.EqualFold(f.name, name) }) ||
		slices.ContainsFunc(fn.Catalogue(), func(family fn.Family) bool {
			return slices.ContainsFunc(family.Functions, func(f *fn.Function) bool { return strings.EqualFold(f.Name, name) })
		})
}

func (l *lowering) call(e *callExpr, s *scope) fn.Expr {
	if x, ok := l.callAcross(e, s); ok {
		return x
	}
	if s.aggregate != nil && l.isAggregate(e) {
		return s.aggregate(e)
	}
	if f, ok := l.catalogue.get(e.name.Text); ok {
		return l.callCatalogue(f, e, s)
	}
	if decl, ok := l.functions.get(e.name.Text); ok {
		return l.callCatalogue(l.inlined(decl, e, s), e, s)
	}
	names := slices.AppendSeq(slices.Collect(l.catalogue.names()), l.functions.names())
	for _, f := range forms {
		if strings.EqualFold(f.name, e.name.Text) {
			return f.lower(l, e, s)
		}
		names = append(names, f.name)
	}
	l.Errorf(e.name.Span, "unknown function %q%s", e.name.Text, program.DidYouMean(e.name.Text, slices.Values(names)))
	return fn.Null
}

func (l *lowering) callCatalogue(f *fn.Function, e *callExpr, s *scope) fn.Expr {
	args := make([]fn.Expr, len(e.args))
	for i, arg := range e.args {
		// In max(sum(A, B), 1) the sum is of all records; in sum(max(A, B)) the max is of each.
		if f.Param(i).List && s.listArgument != nil && (len(e.args) == 1 || !l.poolsLists(arg)) {
			args[i] = s.listArgument(arg)
		} else {
			args[i] = l.expr(arg, s)
		}
	}
	mistakes := f.Mistakes(args)
	for _, mistake := range mistakes {
		at := e.span()
		if mistake.Index >= 0 {
			at = e.args[mistake.Index].span()
		}
		l.Errorf(at, "%s", mistake.Message)
	}
	if mistakes != nil {
		return fn.Null
	}
	return f.Call(args, l.Observer(s.frame))
}

// poolsLists reports whether e is a call whose arguments may all be lists.
func (l *lowering) poolsLists(e expr) bool {
	call, ok := e.(*callExpr)
	if !ok {
		return false
	}
	f, ok := l.catalogue.get(call.name.Text)
	return ok && f.Param(0).List
}

// inlined returns one of the program's own functions in the form of the catalogue.
func (l *lowering) inlined(decl *functionDecl, e *callExpr, s *scope) *fn.Function {
	f := &fn.Function{Name: decl.name.Text}
	for _, param := range decl.params {
		f.Params = append(f.Params, fn.Param{Name: param.name.Text, Kind: param.kind})
	}
	f.Build = func(args []fn.Expr) fn.Expr {
		body := decl.name.Span
		if decl.body != nil {
			body = decl.body.span()
		}
		switch err := l.expansion.Add(body); {
		case slices.Contains(l.calling, decl):
			l.Errorf(e.name.Span, "%s calls itself, which a function may not", f.Name)
		case err == nil:
			return l.body(decl, args, s)
		case !l.overExpanded:
			l.overExpanded = true
			l.Errorf(e.name.Span, "%v", err)
		}
		return fn.Constant(decl.result, nil)
	}
	return f
}

// body lowers the body of a function. Arguments and the result convert as in an assignment.
func (l *lowering) body(decl *functionDecl, args []fn.Expr, caller *scope) fn.Expr {
	s := &scope{frame: caller.frame, variables: &namespace[fn.Expr]{}}
	for i, param := range decl.params {
		args[i] = typed(args[i], param.kind)
		s.variables.declare(param.name, args[i], "parameter", l.Reporter)
	}
	if decl.source != nil {
		return l.callScript(decl, args, caller)
	}
	l.calling = append(l.calling, decl)
	result := l.expect(decl.body, l.value(decl.body, s), decl.result, "the result of "+decl.name.Text)
	l.calling = l.calling[:len(l.calling)-1]
	return typed(result, decl.result)
}

// checkFunction finds the mistakes in a function, whether or not anything calls it.
func (l *lowering) checkFunction(decl *functionDecl) {
	args := make([]fn.Expr, len(decl.params))
	for i, param := range decl.params {
		args[i] = fn.Placeholder(param.name.Text, format.Field{Kind: param.kind}.DeclaredType())
	}
	l.body(decl, args, l.constantScope())
}

// exists(cell)
func (l *lowering) exists(e *callExpr, s *scope) fn.Expr {
	if len(e.args) == 1 && s.exists != nil {
		if cell, ok := e.args[0].(*cellExpr); ok {
			return s.exists(cell)
		}
	}
	l.Errorf(e.span(), "exists takes one cell of a VERTICAL rule, as in exists(VALUE['TOTAL'])")
	return fn.NullOf(fn.BooleanType)
}
