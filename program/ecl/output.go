package ecl

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

var identifierPattern = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_ ]*$`)

// A result is a scalar or a dataset that a run gives. Its value is nil if no action that is taken gives it.
type result struct {
	name  string
	value value
	// extends is set if later actions may add rows.
	extends bool
}

// OUTPUT(value [, record] [, NAMED('name')] [, EXTEND] [, ALL])
func (l *lowering) output(e *callExpr, in *scope) value {
	if len(e.args) == 0 || e.args[0] == nil {
		l.arguments(e, 1, many)
	}
	r := result{value: l.eval(e.args[0], in)}
	for i, arg := range e.args[1:] {
		switch word := keyword(arg); {
		case arg == nil || word == "ALL" || word == "THOR" || word == "NOXPATH" || word == "OVERWRITE":
		case word == "NAMED" && bareWord(arg) == "":
			written := l.arguments(arg.(*callExpr), 1, 1)[0]
			if r.name = l.constantText(written, in, "the name of a result"); !identifierPattern.MatchString(r.name) {
				l.fail(written.span(), "the name of a result has only letters, digits and underscores")
			}
		case word == "EXTEND":
			r.extends = true
		case i == 0:
			r.value = l.tabulate(must[*dataset](l, e.args[0], r.value, "a dataset"), arg, nil, in)
		default:
			l.refuse(arg.span(), "OUTPUT to a file")
		}
	}
	return action(func(taken bool) { l.add(e, r, taken) })
}

// SEQUENTIAL(action, …), and its like.
func (l *lowering) actions(e *callExpr, in *scope) value {
	var values []value
	for _, arg := range l.arguments(e, 1, many) {
		values = append(values, l.eval(arg, in))
	}
	return action(func(taken bool) {
		for i, v := range values {
			l.perform(e.args[i], v, taken)
		}
	})
}

// once returns an action that does nothing after it has first been taken.
func (a action) once() action {
	done := false
	return func(taken bool) {
		if !done {
			done = taken
			a(taken)
		}
	}
}

// maxActions bounds those of a program, which double where a list of them is used twice.
const maxActions = 10_000

// perform carries out an action, or makes a result of any other value.
func (l *lowering) perform(e expr, v value, taken bool) {
	if l.performed++; l.performed > maxActions {
		l.fail(e.span(), "the program is over the limit of %d actions", maxActions)
	}
	if act, ok := v.(action); ok {
		act(taken)
	} else {
		l.add(e, result{value: v}, taken)
	}
}

func (l *lowering) add(e expr, r result, taken bool) {
	if r.name == "" {
		r.name = fmt.Sprintf("Result_%d", len(l.results)+1)
	}
	i := slices.IndexFunc(l.results, func(other *result) bool { return strings.EqualFold(other.name, r.name) })
	if i < 0 {
		i, l.results = len(l.results), append(l.results, &result{name: r.name})
	}
	if r.value = l.resultValue(e, r.value); !taken {
		return
	}
	if before := l.results[i]; before.value != nil {
		if !before.extends || !r.extends {
			l.fail(e.span(), "there is already a result %s", r.name)
		}
		r.value = l.appended(e, must[*dataset](l, e, before.value, "a dataset"), must[*dataset](l, e, r.value, "a dataset"))
	}
	*l.results[i] = r
	for _, b := range reach(l.current, func(*binding) bool { return false }) {
		if b.input != "" {
			l.Link(b.input, r.name, "OUTPUT")
		}
	}
}

// resultValue returns v as a scalar or a dataset.
func (l *lowering) resultValue(e expr, v value) value {
	switch v := v.(type) {
	case scalar, *dataset:
		return v
	case *row:
		return l.single(v, e)
	case set:
		layout, rows := fields{{"item", blank(integerType)}}, make([]fields, len(v))
		for i, item := range v {
			rows[i] = fields{{"item", item}}
			layout = rows[i]
		}
		return l.inline(layout, rows)
	}
	l.needFile(e, v)
	l.fail(e.span(), "%s cannot be a result", describe(v))
	return nil
}

func (l *lowering) publish(r *result) {
	switch v := r.value.(type) {
	case scalar:
		l.OutputScalar(r.name, program.OneRow(), v.content())
	case *dataset:
		d := &program.Dataset{Name: r.name, Frame: v.Frame, Row: fn.Null, Order: v.order}
		for _, f := range v.fields {
			d.Fields = append(d.Fields, program.NewField(strings.ToLower(f.name), f.content()))
		}
		l.Output(d)
	}
}
