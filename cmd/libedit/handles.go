package main

// #include "edit.h"
import "C"

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

var (
	// handles has what C holds. A cgo.Handle would panic where this can say what is wrong.
	handles    sync.Map
	lastHandle atomic.Uint64
)

func newHandle(value any) C.edit_handle {
	handle := C.edit_handle(lastHandle.Add(1))
	handles.Store(handle, value)
	return handle
}

func lookUp[T any](handle C.edit_handle, what string) (T, error) {
	held, _ := handles.Load(handle)
	value, ok := held.(T)
	if !ok {
		return value, notOpen(what)
	}
	return value, nil
}

func notOpen(what string) error { return fmt.Errorf("the %s is closed, or is not one", what) }

//export goFree
func goFree(handle C.edit_handle) *C.edit_error {
	return guard(func() error {
		held, _ := handles.LoadAndDelete(handle)
		if closer, ok := held.(io.Closer); ok {
			return closer.Close()
		}
		return nil
	})
}

// A token lets one thread cancel the calls of others.
type token struct {
	ctx    context.Context
	cancel context.CancelFunc
}

//export goNewToken
func goNewToken(out *C.edit_handle) *C.edit_error {
	return answer(out, func() (C.edit_handle, error) {
		var t token
		t.ctx, t.cancel = context.WithCancel(context.Background())
		return newHandle(t), nil
	})
}

//export goCancel
func goCancel(handle C.edit_handle) *C.edit_error {
	return guard(func() error {
		t, err := lookUp[token](handle, "token")
		if err == nil {
			t.cancel()
		}
		return err
	})
}

func contextOf(handle C.edit_handle) (context.Context, error) {
	if handle == 0 {
		return context.Background(), nil
	}
	t, err := lookUp[token](handle, "token")
	return t.ctx, err
}
