package js

import (
	"errors"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"strings"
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
// regular expressions. So their library's default is set, for the whole process.
func init() { regexp2.DefaultMatchTimeout = min(regexp2.DefaultMatchTimeout, TimeLimit) }

// run gives use a new interpreter, for as long as the time limit allows. The
// inputs seed Math.random, so that a result depends on nothing else.
func run[T any](s *Script, inputs []any, use func(*goja.Runtime) (T, error)) (result T, _ error) {
	type outcome struct {
		value T
		err   error
	}
	vm, done := goja.New(), make(chan outcome, 1)
	go func() {
		var o outcome
		defer func() {
			if r := recover(); r != nil {
				o.err = s.explain(r)
			}
			done <- o
		}()
		confine(vm, inputs)
		if o.value, o.err = use(vm); o.err != nil {
			o.err = s.explain(o.err)
		}
	}()

	timer := time.NewTimer(TimeLimit)
	defer timer.Stop()
	select {
	case o := <-done:
		return o.value, o.err
	case <-timer.C:
	}
	// Inside a built-in function the script goes on for a while, but nothing waits for it.
	vm.Interrupt(errTime)
	timer.Reset(grace)
	select {
	case o := <-done:
		if errors.Is(o.err, errTime) {
			return result, o.err
		}
	case <-timer.C:
	}
	return result, s.explain(errTime)
}

// confine takes from an interpreter all that it has of the host, and adds the methods of Java's strings.
func confine(vm *goja.Runtime, inputs []any) {
	vm.SetParserOptions(parser.WithDisableSourceMaps)
	vm.SetMaxCallStackSize(deepestCall)
	vm.SetTimeSource(func() time.Time { panic(vm.NewTypeError("a script has no clock; give it the date in a field")) })
	var random *rand.Rand
	vm.SetRandSource(func() float64 {
		if random == nil {
			seed := fnv.New64a()
			fmt.Fprintln(seed, inputs...)
			random = rand.New(rand.NewPCG(seed.Sum64(), 0))
		}
		return random.Float64()
	})

	prototype := vm.ToValue("").ToObject(vm).Prototype()
	method := func(name string, equal func(a, b string) bool) {
		f := vm.ToValue(func(call goja.FunctionCall) goja.Value {
			other, isString := call.Argument(0).Export().(string)
			return vm.ToValue(isString && equal(call.This.String(), other))
		})
		_ = prototype.DefineDataProperty(name, f, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE) // nothing has frozen it yet
	}
	method("equals", func(a, b string) bool { return a == b })
	method("equalsIgnoreCase", strings.EqualFold)
}

// explain returns the error for what ended a call, with its file and line.
func (s *Script) explain(cause any) error {
	var stack []goja.StackFrame
	var err error
	switch e := cause.(type) {
	case *goja.InterruptedError:
		stack, err = e.Stack(), errTime
	case *goja.StackOverflowError:
		stack, err = e.Stack(), fmt.Errorf("calls are nested over %d deep", deepestCall)
	case *goja.Exception:
		stack, err = e.Stack(), errors.New(describe(e.Value()))
	case error:
		err = e
	default:
		err = fmt.Errorf("%v", e)
	}
	for _, frame := range stack {
		if at := frame.Position(); at.Filename == s.name {
			return fmt.Errorf("%s:%d: %w", s.name, at.Line, err)
		}
	}
	return fmt.Errorf("%s: %w", s.name, err)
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
