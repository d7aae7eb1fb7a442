package js

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// A Function is one that a script defines.
type Function struct {
	script *Script
	name   string
	result format.Kind
}

// Function runs the script to find a function in it. As in the rules, the letter case of its name does not matter.
func (s *Script) Function(name string, result format.Kind) (*Function, error) {
	candidates := []string{name}
	for _, other := range slices.Sorted(maps.Keys(s.names)) {
		if strings.EqualFold(other, name) {
			candidates = append(candidates, other)
		}
	}
	return run(context.Background(), s, nil, func(vm *goja.Runtime) (*Function, error) {
		if _, err := vm.RunProgram(s.program); err != nil {
			return nil, err
		}
		for _, candidate := range candidates {
			if _, ok := goja.AssertFunction(vm.Get(candidate)); ok && s.names[candidate] {
				return &Function{s, candidate, result}, nil
			}
		}
		return nil, fmt.Errorf("it defines no function %s", name)
	})
}

// Call returns the function's result, which is null if any argument is. A failure names the record by row, if it is known.
func (f *Function) Call(args []fn.Expr, row fn.Expr) fn.Expr {
	op := (&fn.GoFunc{Name: f.name, Slow: true, Explains: true, CallContext: f.call}).Op()
	all := []fn.Expr{fn.Cast(row, fn.GoInteger)}
	for _, arg := range args {
		all = append(all, passed(arg))
	}
	switch f.result {
	case format.Number:
		return op.Of(fn.GoFloat, all...)
	case format.Integer:
		return op.Of(fn.GoInteger, all...)
	}
	return fn.Cast(op.Of(fn.StringType, all...), format.Type{Kind: f.result})
}

func (f *Function) call(ctx context.Context, args []any) (any, error) {
	row, args := args[0], args[1:]
	if slices.Contains(args, nil) {
		return nil, nil
	}
	result, err := run(ctx, f.script, args, func(vm *goja.Runtime) (any, error) { return f.apply(vm, args) })
	if err == nil {
		return result, nil
	}
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = shown(arg)
	}
	return nil, failure(err, f.name+"("+strings.Join(texts, ", ")+")", row)
}

func (f *Function) apply(vm *goja.Runtime, args []any) (any, error) {
	if _, err := vm.RunProgram(f.script.program); err != nil {
		return nil, err
	}
	function, ok := goja.AssertFunction(vm.Get(f.name))
	if !ok {
		return nil, fmt.Errorf("it defines no function %s", f.name)
	}
	values := make([]goja.Value, len(args))
	for i, arg := range args {
		values[i] = vm.ToValue(arg)
	}
	result, err := function(goja.Undefined(), values...)
	if err != nil || isNull(result) || goja.IsNaN(result) || goja.IsInfinity(result) {
		return nil, err
	}
	if goja.IsNumber(result) && f.result == format.Number {
		return result.ToFloat(), nil
	}
	spelt, err := text(result, f.result)
	switch {
	case err != nil || !f.result.Numeric():
		return spelt, err
	case f.result == format.Number:
		return strconv.ParseFloat(spelt, 64)
	}
	n, err := strconv.ParseInt(spelt, 10, 64)
	if err != nil || math.Abs(float64(n)) >= fn.GoInteger.Bound() {
		return nil, fmt.Errorf("its result %s has over %d digits", spelt, fn.GoInteger.Precision())
	}
	return n, nil
}
