package script

import (
	"errors"
	"fmt"
	"sync"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/functions/js"
	"github.com/editgo/edit-go/program"
)

// scriptDecl is what a SCRIPT rule has of its own.
type scriptDecl struct {
	field     token
	source    *scriptSource
	separator *token
	clean     bool
}

// A scriptSource is a SOURCE clause. Its file is read once, during analysis.
type scriptSource struct {
	path token

	once   sync.Once
	script *js.Script
	// function is set for the SOURCE of a FUNCTION.
	function *js.Function
}

// A loweredExpr puts a value that has no syntax where a rule expects an expression.
type loweredExpr struct {
	place
	value fn.Expr
	about expr
}

// load reads and compiles the file, or reports why it cannot.
func (s *scriptSource) load(reporter *program.Reporter) {
	source, err := s.path.Span.Source.Refer(s.path.Text)
	if err == nil {
		s.script, err = js.Compile(source.Name, source.Text)
	}
	if mistake, ok := errors.AsType[*js.SyntaxError](err); ok {
		reporter.SyntaxErrorf(program.Span{Source: source, Start: mistake.Offset, End: mistake.Offset}, "%v", err)
	} else if err != nil {
		reporter.Errorf(s.path.Span, "%v", err)
	}
}

// callScript lowers a call of a function in JavaScript.
func (l *lowering) callScript(decl *functionDecl, args []fn.Expr, caller *scope) fn.Expr {
	s := decl.source
	s.once.Do(func() {
		if s.load(l.Reporter); s.script == nil {
			return
		}
		var err error
		if s.function, err = s.script.Function(decl.name.Text, decl.result); err != nil {
			l.Errorf(s.path.Span, "%v", err)
		}
	})
	if s.function == nil {
		return fn.Constant(decl.result, nil)
	}
	row := fn.Null
	if d := caller.dataset; d != nil && caller.frame == &d.Frame {
		row = d.Row
	}
	return s.function.Call(args, row)
}

// script lowers a SCRIPT rule, as the RECORD rule that uses its script's answer.
func (v *validator) script(r *rule) {
	decl, p := r.script, v.joinRecords(r)
	d := p.scope.dataset
	decl.source.once.Do(func() { decl.source.load(v.Reporter) })
	i := v.field(d, decl.field)
	if i < 0 || decl.source.script == nil {
		return
	}
	field := d.Fields[i]
	answer := v.runScript(decl.source.path.Span, d, field, js.Rule{
		Name: v.step + "." + r.name.Text, Script: decl.source.script,
		Kind: field.Kind, Separator: v.separator(decl.separator, field), Clean: decl.clean,
	})
	target := &nameExpr{place(decl.field.Span), decl.field}
	lowered := func(x fn.Expr) expr { return &loweredExpr{target.place, x, target} }

	if !decl.clean || r.message != nil {
		r.plan.Condition = fmt.Sprintf("%s passes %s", field.Name, decl.source.path.Text)
		if r.message == nil {
			r.plan.Message = r.plan.Condition
		}
		test := &ruleDecl{name: r.name, message: r.message, condition: lowered(answer.Passes())}
		v.check(&rule{ruleDecl: test, plan: r.plan}, p, fn.True)
	}
	if !decl.clean {
		return
	}
	value := fn.Cast(answer.Text(), format.Type{Kind: field.Kind})
	if field.Kind.Numeric() {
		value = fn.NumberFromText(answer.Text(), v.Observer(&d.Frame))
	}
	v.assignField(r, p, assignment{target, lowered(value)}, answer.Changes())
}

func (v *validator) separator(given *token, field program.Field) string {
	switch {
	case given == nil:
		return ""
	case field.Kind != format.String:
		v.Errorf(given.Span, "only a STRING can be split, and %s is %s", field.Name, field.Kind.Noun())
	case given.Text == "":
		v.Errorf(given.Span, "a separator cannot be empty")
	}
	return given.Text
}

// runScript adds to d the answer for one field of each record. The script runs
// once for each combination of the values that it reads.
func (v *validator) runScript(at program.Span, d *program.Dataset, field program.Field, rule js.Rule) js.Answer {
	inputs, read := []fn.Expr{field.Value}, []fn.Labelled(nil)
	for name := range d.Names() {
		if rule.Script.Reads(name) {
			inputs, read = append(inputs, d.Fields[d.Index(name)].Value), append(read, fn.Labelled{Label: name})
		}
	}
	distinct := program.NewAggregate(d.Rel, program.DefineAll(inputs)...)
	keys := program.Columns(distinct.Keys)
	for i := range read {
		read[i].Value = keys[i+1]
	}
	first := distinct.Reduce("record", fn.MinOf(d.Row))
	answer := program.Define("answer", v.Supported(at, rule.Call(keys[0], read, first)))
	d.Rel = program.NewJoin(program.Lookup, d.Rel, program.NewExtend(distinct, answer), program.SameKeys(inputs, keys))
	return js.Answer{Expr: answer.Column}
}
