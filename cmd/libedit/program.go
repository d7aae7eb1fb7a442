package main

// #include "edit.h"
import "C"

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/sqlgen"
)

//export goCompile
func goCompile(sources *C.edit_source, count C.size_t, choice *C.char, out *C.edit_handle) *C.edit_error {
	return answer(out, func() (C.edit_handle, error) {
		all := []edit.Source{edit.Choose(C.GoString(choice))}
		for _, source := range unsafe.Slice(sources, count) {
			if source.text == nil {
				all = append(all, edit.File(C.GoString(source.name)))
			} else {
				all = append(all, edit.Text(C.GoString(source.name), C.GoString(source.text)))
			}
		}
		prog, err := edit.Compile(all...)
		if err != nil {
			return 0, err
		}
		return newHandle(prog), nil
	})
}

//export goSchema
func goSchema(program C.edit_handle, out **C.char) *C.edit_error {
	return answer(out, func() (*C.char, error) {
		prog, err := lookUp[*edit.Program](program, "program")
		if err != nil {
			return nil, err
		}
		return cJSON(prog.Summary())
	})
}

//export goSQL
func goSQL(program C.edit_handle, dialectName, optionsJSON *C.char, out **C.char) *C.edit_error {
	return answer(out, func() (*C.char, error) {
		prog, progErr := lookUp[*edit.Program](program, "program")
		dialect, dialectErr := dialectNamed(C.GoString(dialectName))
		options, err := runOptions(C.GoString(optionsJSON))
		if err := cmp.Or(progErr, dialectErr, err); err != nil {
			return nil, err
		}
		sql, err := prog.SQL(dialect, options...)
		if err != nil {
			return nil, err
		}
		return C.CString(sql), nil
	})
}

func dialectNamed(name string) (*sqlgen.Dialect, error) {
	if d := sqlgen.DialectNamed(cmp.Or(name, sqlgen.DuckDB.Name)); d != nil {
		return d, nil
	}
	return nil, fmt.Errorf("the dialect is %s, not %q", strings.Join(sqlgen.DialectNames(), " or "), name)
}
