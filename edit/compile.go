package edit

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/compile"
)

type (
	// Diagnostics is the error of Compile when definitions have mistakes. It lists them all.
	Diagnostics = program.Diagnostics
	// A Diagnostic is one mistake, with its place.
	Diagnostic = program.Diagnostic
	// A ChoiceError is the ErrNoProgram of definitions that have several programs. It names them.
	ChoiceError = compile.ChoiceError
)

// ErrNoProgram is the error of Compile when the definitions have no mistake,
// but hold no program, or several and none is chosen.
var ErrNoProgram = compile.ErrNoProgram

// A Source is a definition file, or something else that Compile takes.
type Source func(*sources)

type sources struct {
	files   []compile.File
	options compile.Options
	err     error
}

func file(name string, open func() (io.ReadCloser, error), folder fs.FS) Source {
	return func(s *sources) { s.files = append(s.files, compile.File{Name: name, Open: open, Folder: folder}) }
}

// File is the definition file at a path. Its extension gives its language.
func File(name string) Source {
	return file(name, func() (io.ReadCloser, error) { return os.Open(name) }, os.DirFS(filepath.Dir(name)))
}

// FS is a definition file in a file system, such as an embedded one.
func FS(fsys fs.FS, name string) Source {
	folder, _ := fs.Sub(fsys, path.Dir(name)) // a bad name fails when it is opened
	return file(name, func() (io.ReadCloser, error) { return fsys.Open(name) }, folder)
}

// Text is a definition file with the given name and content.
func Text(name, text string) Source {
	return file(name, func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }, nil)
}

// Func lets rules call a Go function, which must be safe for concurrent use.
//
// Its parameters may be strings, booleans, signed integers, floats and
// decimal.Decimal. It returns one of the first four, with or without an error.
// A pointer takes or gives null; for any other null argument the result is null
// and the function is not called. An error or a panic ends the run with an error.
func Func(name string, function any) Source {
	return func(s *sources) {
		f, err := functions.FromGo(name, function)
		s.options.Functions, s.err = append(s.options.Functions, f), errors.Join(s.err, err)
	}
}

// Choose names the program to compile, where the files define several.
func Choose(name string) Source {
	return func(s *sources) { s.options.Program = name }
}

// Compile analyses definitions, with no data and no database. If they have
// mistakes, the error is Diagnostics.
func Compile(all ...Source) (*Program, error) {
	var s sources
	for _, add := range all {
		add(&s)
	}
	if s.err != nil {
		return nil, s.err
	}
	p, plan, err := compile.Files(s.files, s.options)
	if err != nil {
		return nil, err
	}
	return &Program{p, describe(p, plan), plan.Edges}, nil
}

// IsDefinition reports whether a file's name is that of a definition which File takes.
func IsDefinition(name string) bool { return compile.Knows(name) }
