package functions

import (
	"context"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// A GoFunc is an operation that the embedded engine calls back for. Its
// arguments and result are nil, bool, int64, float64 or string.
type GoFunc struct {
	// Name must differ between the functions of a run that do not do the same.
	Name string
	// Call must be safe for concurrent use, and must not keep the slice of its arguments.
	Call func(args []any) (any, error)
	// Slow is set if a call takes far longer than storing a row. Its rows are
	// then spread over the engine's threads, and its results are stored. Of the
	// calls that fail, that with the least arguments is reported.
	Slow bool
	// CallContext stands in for Call in a Slow function that a cancelled run must not wait for.
	CallContext func(ctx context.Context, args []any) (any, error)
	// Explains is set if its errors are whole messages, which need not be led by its name.
	Explains bool
}

// Title returns its name without the settings in braces that may end it.
func (f *GoFunc) Title() string {
	title, _, _ := strings.Cut(f.Name, " {")
	return title
}

// Op returns the operation that calls f. Its result must be a boolean, a
// string, a GoInteger or a GoFloat.
func (f *GoFunc) Op() *Op { return &Op{Go: f, Stops: true} }

// The types of an int64 and a float64 that cross between SQL and Go.
var (
	GoInteger = format.Digits(format.Integer, 18, 0)
	GoFloat   = format.Approximate(format.Number, math.MaxFloat64)
)

var (
	decimalType = reflect.TypeFor[decimal.Decimal]()
	errorType   = reflect.TypeFor[error]()
)

// FromGo makes a Function of a host's Go function. Its parameters may be
// strings, booleans, integers, floats and decimal.Decimal, and its result any of
// the first four, with or without an error. A pointer also takes or gives null.
func FromGo(name string, function any) (*Function, error) {
	v := reflect.ValueOf(function)
	if v.Kind() != reflect.Func || v.IsNil() {
		return nil, fmt.Errorf("function %s: %T is not a Go function", name, function)
	}
	t := v.Type()
	if t.IsVariadic() || t.NumOut() == 0 || t.NumOut() > 2 || t.NumOut() == 2 && t.Out(1) != errorType {
		return nil, fmt.Errorf("function %s: it must have fixed parameters and return a value, or a value and an error", name)
	}
	result, ok := crossing(t.Out(0))
	if !ok || pointee(t.Out(0)) == decimalType {
		return nil, fmt.Errorf("function %s: it cannot return a %s", name, t.Out(0))
	}
	f := &Function{Name: name}
	for in := range t.Ins() {
		param, ok := crossing(in)
		if !ok {
			return nil, fmt.Errorf("function %s: it cannot take a %s", name, in)
		}
		f.Params = append(f.Params, Param{Name: pointee(in).Name(), Kind: param.Kind})
	}

	op := (&GoFunc{Name: name, Call: direct(function, func(args []any) (any, error) { return callGo(v, args) })}).Op()
	f.Build = func(args []Expr) Expr {
		for i, arg := range args {
			args[i] = passed(arg, t.In(i))
		}
		if result == GoInteger {
			// An int64 has one digit more than every 18-digit number needs.
			return opCast.Of(format.Digits(format.Integer, 19, 0), op.Of(result, args...))
		}
		return op.Of(result, args...)
	}
	return f, nil
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// crossing returns the type in which a Go type crosses to SQL.
func crossing(t reflect.Type) (format.Type, bool) {
	switch zero := reflect.Zero(pointee(t)); {
	case zero.Kind() == reflect.String:
		return StringType, true
	case zero.Kind() == reflect.Bool:
		return BooleanType, true
	case zero.CanInt():
		return GoInteger, true
	case zero.CanFloat() || zero.Type() == decimalType:
		return GoFloat, true
	}
	return format.Type{}, false
}

// passed returns arg in the form that callGo takes for a parameter of type t.
func passed(arg Expr, t reflect.Type) Expr {
	to, _ := crossing(t)
	if to == GoInteger {
		arg = Whole(arg)
	}
	if pointee(t) == decimalType || to == GoInteger && arg.Type().Storage() > format.Int64 {
		return Text(arg)
	}
	return opCast.Of(to, arg)
}

func callGo(function reflect.Value, args []any) (any, error) {
	const usual = 8 // arguments, for which there is room on the stack
	in := make([]reflect.Value, 0, usual)
	for i, arg := range args {
		t := function.Type().In(i)
		if arg == nil && t.Kind() != reflect.Pointer {
			return nil, nil
		}
		value, err := goValue(arg, t)
		if err != nil {
			return nil, err
		}
		in = append(in, value)
	}
	out := function.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		return nil, out[1].Interface().(error)
	}
	switch result := reflect.Indirect(out[0]); {
	case !result.IsValid():
		return nil, nil
	case result.CanInt():
		return result.Int(), nil
	case result.CanFloat():
		return crossed(result.Float(), nil)
	case result.Kind() == reflect.Bool:
		return result.Bool(), nil
	default:
		return result.String(), nil
	}
}

func goValue(arg any, t reflect.Type) (reflect.Value, error) {
	if v := reflect.ValueOf(arg); v.IsValid() && v.Type() == t {
		return v, nil
	}
	v := reflect.New(t).Elem()
	if n, ok := arg.(int64); ok && v.CanInt() && !v.OverflowInt(n) {
		v.SetInt(n)
		return v, nil
	}
	return v, format.Assign(v, arg)
}
