package js

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
)

const (
	// TimeLimit is how long one call may take.
	TimeLimit = 2 * time.Second
	// grace is how long a call that is told to stop has to say where it was.
	grace = time.Second

	deepestCall = 2000
)

var errTime = fmt.Errorf("the script took over %v", TimeLimit)

// An interrupt does not reach into a match, and goja has no setting for its
// regular expressions. So their library's default is set, once a process has a script.
var limitMatches = sync.OnceFunc(func() { regexp2.DefaultMatchTimeout = min(regexp2.DefaultMatchTimeout, TimeLimit) })

//go:embed utc.js
var utcSource string

var utcDates = sync.OnceValue(func() *goja.Program { return goja.MustCompile("utc.js", utcSource, true) })

// run gives use an interpreter that has nothing of any other call. The
// inputs seed Math.random, so that a result depends on nothing else.
func run[T any](ctx context.Context, s *Script, inputs []any, use func(*goja.Runtime) (T, error)) (T, error) {
	if f := s.takeFrozen(); f != nil {
		result, err := limited(ctx, s, f.interpreter, inputs, use)
		if err == nil {
			s.idle.Put(f)
		}
		// Any other failure may be a write that a new interpreter allows.
		if err == nil || errors.Is(err, errTime) || ctx.Err() != nil {
			return result, err
		}
	}
	return limited(ctx, s, newInterpreter(s), inputs, use)
}

// limited calls use, and waits for as long as the time limit and ctx allow.
func limited[T any](ctx context.Context, s *Script, vm *interpreter, inputs []any, use func(*goja.Runtime) (T, error)) (result T, _ error) {
	type outcome struct {
		value T
		stack []goja.StackFrame
		err   error
	}
	done := make(chan outcome, 1)
	vm.inputs, vm.random = inputs, nil
	go func() {
		var o outcome
		defer func() {
			if r := recover(); r != nil {
				o.stack, o.err = explain(r)
			} else if o.err != nil {
				o.stack, o.err = explain(o.err)
			}
			done <- o
		}()
		o.value, o.err = use(vm.Runtime)
	}()

	timer := time.NewTimer(TimeLimit)
	defer timer.Stop()
	var o outcome
	select {
	case o = <-done:
	case <-ctx.Done():
		vm.Interrupt(ctx.Err())
		return result, ctx.Err()
	case <-timer.C:
		vm.Interrupt(errTime)
		timer.Reset(grace)
		select {
		case o = <-done:
		case <-timer.C: // inside a built-in function the script goes on for a while, but nothing waits for it
		}
		o.err = errTime
	}
	if o.err != nil {
		return result, fmt.Errorf("%s: %w", s.place(o.stack), o.err)
	}
	return o.value, nil
}

// An interpreter has nothing of the host, and has the methods of Java's strings.
type interpreter struct {
	*goja.Runtime
	// inputs are those of the present call, and random is made from them on first use.
	inputs []any
	random *rand.Rand
}

func newInterpreter(s *Script) *interpreter {
	vm := &interpreter{Runtime: goja.New()}
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(deepestCall)
	vm.SetTimeSource(func() time.Time { panic(vm.NewTypeError("a script has no clock; give it the date in a field")) })
	vm.SetRandSource(func() float64 {
		if vm.random == nil {
			seed := fnv.New64a()
			fmt.Fprintln(seed, vm.inputs...)
			vm.random = rand.New(rand.NewPCG(seed.Sum64(), 0))
		}
		return vm.random.Float64()
	})

	prototype := vm.ToValue("").ToObject(vm.Runtime).Prototype()
	method := func(name string, equal func(a, b string) bool) {
		f := vm.ToValue(func(call goja.FunctionCall) goja.Value {
			other, isString := call.Argument(0).Export().(string)
			return vm.ToValue(isString && equal(call.This.String(), other))
		})
		_ = prototype.DefineDataProperty(name, f, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) // nothing has frozen it yet
	}
	method("equals", func(a, b string) bool { return a == b })
	method("equalsIgnoreCase", strings.EqualFold)
	if s.names["Date"] || s.reflective {
		vm.mustRun(utcDates())
	}
	return vm
}

// mustRun runs a script of our own.
func (vm *interpreter) mustRun(program *goja.Program) {
	if _, err := vm.RunProgram(program); err != nil {
		panic(err)
	}
}

// explain returns where a call was when something ended it, and the error for that.
func explain(cause any) ([]goja.StackFrame, error) {
	switch e := cause.(type) {
	case *goja.InterruptedError:
		return e.Stack(), errTime
	case *goja.StackOverflowError:
		return e.Stack(), fmt.Errorf("calls are nested over %d deep", deepestCall)
	case *goja.Exception:
		return e.Stack(), errors.New(describe(e.Value()))
	}
	return nil, fmt.Errorf("%v", cause)
}

// place returns the script's file, and the innermost of its lines in a stack.
func (s *Script) place(stack []goja.StackFrame) string {
	for _, frame := range stack {
		if at := frame.Position(); at.Filename == s.name {
			return fmt.Sprintf("%s:%d", s.name, at.Line)
		}
	}
	return s.name
}

// describe returns the text of a thrown value, whose toString may itself throw.
func describe(thrown goja.Value) (text string) {
	defer func() {
		if recover() != nil {
			text = "the script threw a value that has no text"
		}
	}()
	return thrown.String()
}
