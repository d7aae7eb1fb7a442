// Command libedit is the C library that edit.h describes. Build it with build.sh.
package main

/*
#cgo CFLAGS: -I${SRCDIR}/../../edit/internal/duck
#include <stdlib.h>
#include "edit.h"
*/
import "C"

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/edit/postgres" // for edit_open
	_ "github.com/editgo/edit-go/edit/spark"
	_ "github.com/editgo/edit-go/importers/s3" // for s3:// URLs
)

func main() {}

// guard does the work of a C function, and turns its error or panic into a C error.
func guard(work func() error) (failure *C.edit_error) {
	defer func() {
		if r := recover(); r != nil {
			failure = cError(fmt.Errorf("internal error: %v", r))
		}
	}()
	if err := work(); err != nil {
		return cError(err)
	}
	return nil
}

var errNoPlace = errors.New("the place for the answer is NULL")

// answer is guard for a function that gives something.
func answer[T any](out *T, work func() (T, error)) *C.edit_error {
	return guard(func() error {
		if out == nil {
			return errNoPlace
		}
		value, err := work()
		if err == nil {
			*out = value
		}
		return err
	})
}

func cError(err error) *C.edit_error {
	e := (*C.edit_error)(C.calloc(1, C.sizeof_edit_error))
	e.kind, e.message = C.EDIT_CANNOT_RUN, C.CString(err.Error())
	if mistakes, ok := errors.AsType[edit.Diagnostics](err); ok {
		e.kind = C.EDIT_MISTAKES
		e.diagnostics, _ = cJSON(mistakes) // they are only strings and numbers
	} else if errors.Is(err, context.Canceled) {
		e.kind = C.EDIT_CANCELLED
	}
	return e
}

func cJSON(value any) (*C.char, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return C.CString(string(text)), nil
}
