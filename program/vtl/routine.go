package vtl

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/query"
	"github.com/editgo/edit-go/program/scan"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// routine lowers eval: of a SELECT in a file of the routine's name, or of one of the host's functions.
func (l *lowering) routine(e *syntax.Eval, s *scope) value {
	if e.Language == nil || e.Returns == nil {
		l.fail(e, `eval needs the routine's language and type, as in: language "SQL" returns integer`)
	}
	switch language := e.Language.Value.(string); {
	case strings.EqualFold(language, "Go"):
		return l.goRoutine(e, s)
	case !strings.EqualFold(language, "SQL"):
		l.fail(e.Language, `the language of a routine is "SQL" or "Go", not %q`, language)
	case s.data != nil:
		l.fail(e, "a routine in SQL cannot be used on components")
	}
	result := l.sqlRoutine(e, s)
	if e.Returns.Form == syntax.DatasetForm {
		return l.declared(e, result)
	}
	if len(result.Fields) != 1 {
		l.fail(e, "%s gives %d columns, and a scalar is one", e.Routine, len(result.Fields))
	}
	d := l.keyed(e, &dataset{rel: result.Rel, components: components{l.returned(e, result.Fields[0], e.Returns)}})
	all := newGrouping(d, nil)
	return &program.Subquery{Rel: all.Aggregate, Value: all.Reduce("result", fn.AnyOf(d.components[0].value))}
}

func (l *lowering) goRoutine(e *syntax.Eval, s *scope) value {
	f, ok := l.functions.find(e.Routine)
	if !ok {
		l.fail(e.Routine, "there is no Go function %s%s", e.Routine, program.DidYouMean(e.Routine.Text, l.functions.names()))
	}
	call := func(c *invocation) fn.Expr {
		if mistakes := f.Mistakes(c.args); mistakes != nil {
			l.fail(e, "%s", mistakes[0].Message)
		}
		return f.Call(c.args, c.observe)
	}
	result := l.apply(e, e.Routine.Text, operator{make([]format.Kind, len(e.Args)), 2, oneMeasure, call}, e.Args, s)
	return l.conform(e, result, e.Returns, "the result of "+e.Routine.Text)
}

// sqlRoutine lowers a SELECT, which can reach only its operands, by their names.
func (l *lowering) sqlRoutine(e *syntax.Eval, s *scope) *program.Dataset {
	source, ok := l.routines.find(e.Routine)
	if !ok {
		l.fail(e.Routine, "there is no routine %s; give its SELECT in a file %[1]s.sql", e.Routine)
	}
	var operands namespace[value]
	for _, arg := range e.Args {
		if name, ok := arg.(*syntax.Name); ok {
			operands.add(name.Text, l.eval(arg, s))
		}
	}
	var result *program.Dataset
	if q := query.Parse(source, l.Reporter); q != nil {
		result = q.Lower(l.Builder, query.Environment{
			Dataset: func(name scan.Token) *program.Dataset {
				if operand, _ := operands.find(&syntax.Name{Text: name.Text}); isDataset(operand) {
					return operand.(*dataset).shared()
				}
				l.Errorf(name.Span, "%s is not a dataset that eval gives to %s", name.Text, e.Routine)
				return nil
			},
			Parameter: func(name string) fn.Expr {
				operand, _ := operands.find(&syntax.Name{Text: name})
				x, _ := operand.(fn.Expr)
				return x
			},
		})
	}
	if result == nil {
		panic(abandoned{})
	}
	return result
}

// returned gives a column of a SELECT its declared type.
func (l *lowering) returned(e *syntax.Eval, f program.Field, t *syntax.Type) component {
	kind, domain := l.kindOf(t)
	x := f.Value
	if x.Type().Kind == number && kind == integer {
		x = l.guard(e, fn.Whole(x), fn.Compare(x, fn.NotEqual, fn.Whole(x)), f.Name+" is not a whole number: ", x)
	}
	return component{name: f.Name, domain: domain, value: l.castTo(e, x, kind)}
}

// declared returns the result of a SELECT with the structure that eval gives it.
func (l *lowering) declared(e *syntax.Eval, result *program.Dataset) *dataset {
	d := &dataset{rel: result.Rel}
	for _, t := range e.Returns.Components {
		role, hasRole := dictionary.RoleNamed(t.Type.Keyword)
		if t.Name == nil || !hasRole {
			l.fail(t.Type, "eval needs the role and the name of each component")
		}
		i := result.Index(t.Name.Text)
		if i < 0 {
			l.fail(t.Name, "%s gives no column %s%s", e.Routine, t.Name, program.DidYouMean(t.Name.Text, result.Names()))
		}
		c := l.returned(e, result.Fields[i], t.Type.Element)
		c.name, c.role = t.Name.Text, role
		d.components = append(d.components, c)
	}
	if i := slices.IndexFunc(result.Fields, func(f program.Field) bool { return !d.components.has(f.Name) }); i >= 0 {
		l.fail(e.Returns, "%s gives a column %s, which this type does not have", e.Routine, result.Fields[i].Name)
	}
	return l.keyed(e, l.distinct(e, d).settled(""))
}

// keyed returns d, and stops the run unless its identifiers tell its data points apart.
func (l *lowering) keyed(e *syntax.Eval, d *dataset) *dataset {
	g := newGrouping(d, d.identifiers())
	bad := []fn.Expr{fn.Compare(g.reducer().Aggregate("count", nil), fn.Greater, fn.Int(1))}
	for _, key := range g.keys {
		bad = append(bad, fn.IsNull(key.value))
	}
	l.Refuse(e.At, program.NewFilter(g.Aggregate, fn.Or(bad...)),
		fn.Str(e.Routine.Text+" gives rows whose identifiers are null, or do not tell them apart "), g.keys.listing())
	return d
}
