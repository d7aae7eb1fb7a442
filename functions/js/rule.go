package js

import (
	"context"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Rule is a script that tests or cleans one field.
type Rule struct {
	// Name tells it from the other rules of its program.
	Name   string
	Script *Script
	Kind   format.Kind
	// Separator, if set, parts a cell into values.
	Separator string
	Clean     bool
}

// The prefixes of the variables that hold a field.
const (
	valuePrefix = "aim_"
	arrayPrefix = "aimArray_"
)

// variables returns the names under which the script may read a field, in any letter case.
func (s *Script) variables(prefix, field string) (names []string) {
	for name := range s.names {
		if rest, ok := strings.CutPrefix(name, prefix); ok && strings.EqualFold(rest, field) {
			names = append(names, name)
		}
	}
	if s.reflective {
		names = append(names, prefix+field)
	}
	return names
}

// Reads reports whether the script may read a field through its name.
func (s *Script) Reads(field string) bool {
	return s.variables(valuePrefix, field) != nil || s.variables(arrayPrefix, field) != nil
}

// An Answer is what a rule's script made of a cell. It is one text: a mark for the
// status, a mark for what became of the cell, and the cell's new text.
type Answer struct{ fn.Expr }

const (
	passes, fails           = "+", "-"
	kept, deleted, replaced = "=", "0", ">"
)

var (
	opStatus = &fn.Op{SQL: "substring({0}, 1, 1)"}
	opFate   = &fn.Op{SQL: "substring({0}, 2, 1)"}
	opText   = &fn.Op{SQL: "substring({0}, 3)"}
)

func (a Answer) has(part *fn.Op, mark string) fn.Expr {
	return fn.Eq(part.Of(fn.StringType, a.Expr), fn.Str(mark))
}

// Passes is whether the script left aimReturnStatus true.
func (a Answer) Passes() fn.Expr { return a.has(opStatus, passes) }

// Changes is whether the script gave another value, or null.
func (a Answer) Changes() fn.Expr { return fn.Not(a.has(opFate, kept)) }

// Text is the text of the value that the script gave, or null.
func (a Answer) Text() fn.Expr {
	return fn.If(a.has(opFate, replaced), opText.Of(fn.StringType, a.Expr), fn.Null)
}

// A global is a variable that holds one of the inputs of a call.
type global struct {
	name    string
	input   int
	isArray bool
}

// Call returns the Answer for a cell. The script sees fields, and a failure names the record by row.
func (r Rule) Call(cell fn.Expr, fields []fn.Labelled, row fn.Expr) fn.Expr {
	args, globals := []fn.Expr{fn.Cast(row, fn.GoInteger), passed(cell)}, []global{{"aimArrayValue", 0, true}}
	for i, field := range fields {
		args = append(args, passed(field.Value))
		for _, prefix := range []string{valuePrefix, arrayPrefix} {
			for _, name := range r.Script.variables(prefix, field.Label) {
				globals = append(globals, global{name, i + 1, prefix == arrayPrefix})
			}
		}
	}
	f := &fn.GoFunc{Name: r.Name, Slow: true, Explains: true, CallContext: func(ctx context.Context, args []any) (any, error) {
		answer, err := r.answer(ctx, args[1:], globals)
		if err != nil {
			return nil, failure(err, "rule "+r.Name+" on "+shown(args[1]), args[0])
		}
		return answer, nil
	}}
	return f.Op().Of(fn.StringType, args...)
}

// split returns the values in a cell, of which an empty one is null.
func (r Rule) split(cell any) (values []any) {
	text, isText := cell.(string)
	switch {
	case cell == nil:
		return nil
	case !isText || r.Separator == "":
		return []any{cell}
	}
	for part := range strings.SplitSeq(text, r.Separator) {
		if values = append(values, part); part == "" {
			values[len(values)-1] = nil
		}
	}
	return values
}

// answer runs the script on each value of the cell, which is the first of the inputs.
func (r Rule) answer(ctx context.Context, inputs []any, globals []global) (string, error) {
	values := r.split(inputs[0])
	if values == nil {
		values = []any{nil}
	}
	status, fate := passes, kept
	var texts []string
	for _, value := range values {
		v, err := run(ctx, r.Script, append(slices.Clip(inputs), value), func(vm *goja.Runtime) (verdict, error) {
			return r.judge(vm, value, inputs, globals)
		})
		if err != nil {
			return "", err
		}
		if !v.passes {
			status = fails
		}
		if v.fate != kept {
			fate = replaced
		}
		if v.fate != deleted {
			texts = append(texts, v.text)
		}
	}
	switch {
	case fate == kept:
		return status + kept, nil
	case texts == nil:
		return status + deleted, nil
	}
	return status + replaced + strings.Join(texts, r.Separator), nil
}

// A verdict is what a script made of one value.
type verdict struct {
	passes     bool
	fate, text string
}

func (r Rule) judge(vm *goja.Runtime, value any, inputs []any, globals []global) (verdict, error) {
	set := func(name string, value any) { _ = vm.GlobalObject().Set(name, value) } // nothing has frozen it yet
	for _, g := range globals {
		if g.isArray {
			set(g.name, vm.NewArray(r.split(inputs[g.input])...))
		} else {
			set(g.name, inputs[g.input])
		}
	}
	given := vm.ToValue(value)
	set("aimValue", given)
	set("aimReturnValue", given)
	set("aimReturnStatus", true)
	if _, err := vm.RunProgram(r.Script.program); err != nil {
		return verdict{}, err
	}

	status, result := vm.Get("aimReturnStatus"), vm.Get("aimReturnValue")
	v := verdict{status == nil || status.ToBoolean(), kept, format.Text(value)}
	var err error
	switch {
	case !r.Clean || result == nil || goja.IsUndefined(result) || result.StrictEquals(given):
	case goja.IsNull(result):
		v.fate = deleted
	default:
		v.fate = replaced
		v.text, err = text(result, r.Kind)
	}
	return v, err
}
