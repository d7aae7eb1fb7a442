package main

// #include "edit.h"
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"unsafe"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/importers/arrow"
)

// An engine closes when its handle, its runs and its results have all gone, in any order.
type engine struct {
	*edit.Engine
	mu    sync.Mutex
	users int
}

// use reports whether e is still open. If it is, Close must follow.
func (e *engine) use() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.users > 0 {
		e.users++
	}
	return e.users > 0
}

func (e *engine) Close() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.users--; e.users > 0 {
		return nil
	}
	return e.Engine.Close()
}

// A result keeps its engine open.
type result struct {
	*edit.Result
	engine *engine
}

func (r result) Close() error { return errors.Join(r.Result.Close(), r.engine.Close()) }

//export goOpen
func goOpen(server *C.char, memory C.int64_t, threads C.int, out *C.edit_handle) *C.edit_error {
	return answer(out, func() (C.edit_handle, error) {
		eng, err := edit.Open(edit.Server(C.GoString(server)), edit.Memory(int64(memory)), edit.Threads(int(threads)))
		if err != nil {
			return 0, err
		}
		return newHandle(&engine{Engine: eng, users: 1}), nil
	})
}

//export goRun
func goRun(on, program C.edit_handle, given *C.edit_input, count C.size_t, optionsJSON *C.char, token C.edit_handle, out *C.edit_handle) *C.edit_error {
	return answer(out, func() (handle C.edit_handle, _ error) {
		eng, engineErr := lookUp[*engine](on, "engine")
		prog, progErr := lookUp[*edit.Program](program, "program")
		ctx, tokenErr := contextOf(token)
		options, optionsErr := runOptions(C.GoString(optionsJSON))
		inputs, done, err := openInputs(unsafe.Slice(given, count))
		defer done()
		if err := cmp.Or(engineErr, progErr, tokenErr, optionsErr, err); err != nil {
			return 0, err
		}
		if !eng.use() {
			return 0, notOpen("engine")
		}
		defer func() {
			if handle == 0 {
				_ = eng.Close() // the run's error matters more
			}
		}()
		res, err := eng.Run(ctx, prog, inputs, options...)
		if err != nil {
			return 0, err
		}
		return newHandle(result{res, eng}), nil
	})
}

// openInputs returns a way to let go of the batches that were read, even with an error.
func openInputs(given []C.edit_input) (inputs edit.Inputs, done func(), err error) {
	var closers []func()
	inputs, done = edit.Inputs{}, func() {
		for _, closeInput := range closers {
			closeInput()
		}
	}
	for _, in := range given {
		name := C.GoString(in.name)
		_, twice := inputs[name]
		switch {
		case twice || countTrue(in.path != nil, in.table != nil, in.server_table != nil, in.server_parquet != nil) > 1:
			return nil, done, fmt.Errorf("input %s is given twice", name)
		case in.server_table != nil:
			inputs[name] = edit.Table(C.GoString(in.server_table))
		case in.server_parquet != nil:
			inputs[name] = edit.Parquet(C.GoString(in.server_parquet))
		case in.table == nil:
			inputs[name] = edit.Path(C.GoString(in.path))
		default:
			s, err := openStream(in.table)
			if err != nil {
				return nil, done, fmt.Errorf("input %s: %w", name, err)
			}
			reader := arrow.NewReader(s)
			inputs[name], closers = edit.Cells(reader), append(closers, reader.Close, s.dropBatch)
		}
	}
	return inputs, done, nil
}

func countTrue(conditions ...bool) (n int) {
	for _, holds := range conditions {
		if holds {
			n++
		}
	}
	return n
}
