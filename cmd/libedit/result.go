package main

// #include "edit.h"
import "C"

import (
	"cmp"
	"context"
	"unsafe"

	"github.com/editgo/edit-go/edit"
)

//export goSummary
func goSummary(handle C.edit_handle, out **C.char) *C.edit_error {
	return answer(out, func() (*C.char, error) {
		res, err := lookUp[result](handle, "result")
		if err != nil {
			return nil, err
		}
		return cJSON(res.Summary())
	})
}

// withResult is guard for a function that works on a result until its token is cancelled.
func withResult(handle, token C.edit_handle, work func(context.Context, *edit.Result) error) *C.edit_error {
	return guard(func() error {
		res, resultErr := lookUp[result](handle, "result")
		ctx, err := contextOf(token)
		if err := cmp.Or(resultErr, err); err != nil {
			return err
		}
		return work(ctx, res.Result)
	})
}

//export goRead
func goRead(handle C.edit_handle, dataset *C.char, token C.edit_handle, stream *C.struct_ArrowArrayStream) *C.edit_error {
	return withResult(handle, token, func(ctx context.Context, res *edit.Result) error {
		switch {
		case stream == nil:
			return errNoPlace
		case dataset == nil:
			return res.AllFindings().ExportArrow(ctx, unsafe.Pointer(stream))
		}
		return res.Dataset(C.GoString(dataset)).ExportArrow(ctx, unsafe.Pointer(stream))
	})
}

//export goWrite
func goWrite(handle C.edit_handle, folder, form, headerJSON *C.char, token C.edit_handle) *C.edit_error {
	return withResult(handle, token, func(ctx context.Context, res *edit.Result) error {
		options, err := writeOptions(C.GoString(form), C.GoString(headerJSON))
		if err != nil {
			return err
		}
		return res.WriteDir(ctx, C.GoString(folder), options...)
	})
}

//export goWriteTables
func goWriteTables(handle C.edit_handle, prefix *C.char, token C.edit_handle) *C.edit_error {
	return withResult(handle, token, func(ctx context.Context, res *edit.Result) error { return res.WriteTables(ctx, C.GoString(prefix)) })
}
