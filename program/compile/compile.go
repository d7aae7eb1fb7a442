// Package compile analyses definition files, with no data and without cgo. It
// knows each file by its extension and hands it to its front end.
package compile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/ecl"
	"github.com/editgo/edit-go/program/script"
	"github.com/editgo/edit-go/program/vtl"
)

// MaxSourceSize is the most bytes that one definition file may have.
const MaxSourceSize = 64 << 20

// ErrNoProgram is the error for definitions that have no mistake, but do not
// say which one program to run.
var ErrNoProgram = errors.New("no program to run")

// A ChoiceError is the ErrNoProgram of definitions that have several programs. It names them.
type ChoiceError []string

func (e ChoiceError) Error() string {
	return fmt.Sprintf("%v: choose one of %s", ErrNoProgram, strings.Join(e, ", "))
}

func (ChoiceError) Unwrap() error { return ErrNoProgram }

// A File is a definition file.
type File struct {
	// Name is what diagnostics call it. Its extension gives its language.
	Name string
	Open func() (io.ReadCloser, error)
	// Folder is all that its references to other files can reach. It may be nil.
	Folder fs.FS
}

// Options are what a host adds to the definitions.
type Options struct {
	// Program chooses among several programs.
	Program   string
	Functions []*fn.Function
}

// A frontEnd returns the programs in the sources of one language.
type frontEnd func(sources []*program.Source, host []*fn.Function, reporter *program.Reporter) []*program.Program

const (
	editExtension = ".edit"
	vtlExtension  = ".vtl"
)

var frontEnds = map[string]frontEnd{editExtension: script.Compile, ".ecl": ecl.Compile, vtlExtension: vtl.Compile}

// companions has, for the files that define no program, the language that they serve.
var companions = map[string]string{jsonExtension: vtlExtension, ".sql": vtlExtension}

// Knows reports whether a file's name has the extension of a definition.
func Knows(name string) bool {
	return slices.Contains(extensions(), strings.ToLower(filepath.Ext(name)))
}

// Files analyses every definition in files. It returns the chosen program, and
// its plan over the declared formats. Mistakes come back as program.Diagnostics.
func Files(files []File, options Options) (*program.Program, *program.Plan, error) {
	for i, f := range options.Functions {
		sameName := func(other *fn.Function) bool { return strings.EqualFold(other.Name, f.Name) }
		if script.IsBuiltIn(f.Name) || slices.ContainsFunc(options.Functions[:i], sameName) {
			return nil, nil, fmt.Errorf("there is already a function %s", f.Name)
		}
	}
	reporter := new(program.Reporter)
	definitions, err := gather(files, reporter)
	if err != nil {
		return nil, nil, err
	}
	programs := definitions.programs(options.Program, options.Functions, reporter)
	plans := make([]*program.Plan, len(programs))
	for i, p := range programs {
		plans[i], _ = p.Bind(program.Binding{}, reporter) // the reporter has the mistakes of all
	}
	if reporter.Failed() {
		return nil, nil, reporter.Err()
	}
	i, err := choose(programs, options.Program)
	if err != nil {
		return nil, nil, err
	}
	return programs[i], plans[i], nil
}

func choose(programs []*program.Program, name string) (int, error) {
	names := make([]string, len(programs))
	for i, p := range programs {
		if names[i] = p.Name; strings.EqualFold(p.Name, name) || name == "" && len(programs) == 1 {
			return i, nil
		}
	}
	switch {
	case name != "":
		return 0, fmt.Errorf("there is no program %q%s", name, program.DidYouMean(name, slices.Values(names)))
	case len(programs) == 0:
		return 0, fmt.Errorf("%w: the files define none", ErrNoProgram)
	}
	return 0, ChoiceError(names)
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// read returns the text of a file: UTF-8, or UTF-16 by its byte order mark.
func read(file File, reporter *program.Reporter) (*program.Source, error) {
	data, err := readAll(file)
	if err != nil {
		return nil, unreadable(file, err)
	}
	source := &program.Source{Name: file.Name, Text: lineEnds.Replace(string(data))}
	if at := strings.IndexRune(source.Text, utf8.RuneError); at >= 0 {
		reporter.SyntaxErrorf(program.Span{Source: source, Start: at, End: at + 1}, "this is not UTF-8; save the file in that encoding")
	}
	return source, nil
}

func unreadable(file File, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", file.Name, err)
}

func readAll(file File) ([]byte, error) {
	f, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer f.Close()
	var text bytes.Buffer
	decoded := transform.NewReader(f, unicode.BOMOverride(encoding.Nop.NewDecoder()))
	if n, err := io.Copy(&text, io.LimitReader(decoded, MaxSourceSize+1)); err != nil || n <= MaxSourceSize {
		return text.Bytes(), err
	}
	return nil, fmt.Errorf("it is over the limit of %d MB", MaxSourceSize>>20)
}
