// Package js runs JavaScript for SCRIPT rules and for functions. A call sees nothing of
// another, reaches no file, network or clock, and has a time limit.
package js

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// A Script is a compiled file. It is safe for concurrent use.
type Script struct {
	name    string
	program *goja.Program
	// names has every identifier in it.
	names map[string]bool
	// reflective is set if it can reach a variable without naming it.
	reflective bool

	// needsOwn is set if each call must have a new interpreter. If not, idle has frozen ones.
	needsOwn bool
	idle     sync.Pool
	calls    atomic.Int64
}

// A SyntaxError is a mistake in a script, at a byte of its text.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// Compile analyses a script. The error is a *SyntaxError.
func Compile(name, text string) (*Script, error) {
	limitMatches()
	// A source map is a file that a comment can name.
	tree, err := goja.Parse(name, text, parser.WithDisableSourceMaps)
	s := &Script{name: name, names: map[string]bool{}}
	if err == nil {
		s.program, err = goja.CompileAST(tree, false)
	}
	if mistake, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok {
		return nil, &SyntaxError{min(max(mistake.Offset, 0), len(text)), mistake.Message}
	} else if err != nil {
		return nil, &SyntaxError{0, err.Error()}
	}
	s.survey(reflect.ValueOf(tree.Body), map[any]bool{})
	s.reflective = s.reflective || s.names["eval"] || s.names["Function"] || s.names["globalThis"]
	s.needsOwn = s.needsOwn || s.reflective || slices.ContainsFunc(tree.Body, isLexical)
	return s, nil
}

// survey notes the names in a part of the syntax tree, which has no walker of its own.
func (s *Script) survey(v reflect.Value, seen map[any]bool) {
	switch v.Kind() {
	case reflect.Interface:
		s.survey(v.Elem(), seen)
	case reflect.Pointer:
		// Each declaration is in the tree twice.
		if !v.IsNil() && !seen[v.Interface()] {
			seen[v.Interface()] = true
			s.survey(v.Elem(), seen)
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.survey(v.Index(i), seen)
		}
	case reflect.Struct:
		s.needsOwn = s.needsOwn || hidesRefusal(v.Interface())
		switch node := v.Interface().(type) {
		case ast.Identifier:
			s.names[node.Name.String()] = true
		case ast.ThisExpression:
			s.reflective = true
		}
		for field, value := range v.Fields() {
			if field.IsExported() {
				s.survey(value, seen)
			}
		}
	}
}
