// Package ecl is the front end for a subset of HPCC's ECL.
//
// It evaluates a program's definitions to the values that they stand for:
// expressions and relations of the plan, and the types, records, functions and
// modules that are gone once those are built.
package ecl

import (
	"path/filepath"
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// Compile returns a program for each source that has actions. The others are
// only analysed, and can be imported. ECL cannot call a host's functions.
func Compile(sources []*program.Source, _ []*fn.Function, reporter *program.Reporter) (programs []*program.Program) {
	for _, source := range sources {
		f := parse(source, reporter)
		if f == nil {
			continue
		}
		u := unit{f, imports{}}
		u.analyse(program.Binding{}, reporter, func(l *lowering) {
			l.checking = true
			l.check(l.declare(f.statements, &scope{file: f}))
		})
		if slices.ContainsFunc(f.statements, func(s statement) bool { return s.kind != defines }) {
			programs = append(programs, u.program(reporter))
		}
	}
	return programs
}

// A unit is the file with a program's actions, and all that it imports.
type unit struct {
	main    *file
	imports imports
}

func (u unit) program(reporter *program.Reporter) *program.Program {
	name := filepath.Base(u.main.source.Name)
	p := &program.Program{
		Name:  strings.TrimSuffix(name, filepath.Ext(name)),
		Lower: func(b *program.Builder) { u.lowering(b).run() },
		Needs: func(cache program.Cache) []string {
			return needs(u.analyse(program.Binding{Cache: cache}, new(program.Reporter), (*lowering).run).current)
		},
	}
	l := u.analyse(program.Binding{}, reporter, (*lowering).run)
	p.Inputs = l.inputs
	if !l.persists {
		p.Needs = nil
	}
	return p
}

// analyse lowers something without data, only to learn about it.
func (u unit) analyse(binding program.Binding, reporter *program.Reporter, lower func(*lowering)) (l *lowering) {
	p := program.Program{Lower: func(b *program.Builder) {
		l = u.lowering(b)
		lower(l)
	}}
	_, _ = p.Bind(binding, reporter) // the reporter has what it returns
	return l
}

// A lowering turns one program into a plan. A mistake abandons its statement.
type lowering struct {
	unit
	*program.Builder
	files map[*file]*block

	context *context
	// current is the binding whose value is being worked out, and linked has the uses that are recorded.
	current          *binding
	linked           map[[2]*binding]bool
	depth, performed int
	expansion        program.Expansion

	// checking is set while definitions are analysed apart from their uses, and inMember while in a record.
	checking, inMember bool

	inputs   []program.Input
	results  []*result
	persists bool
}

func (u unit) lowering(b *program.Builder) *lowering {
	return &lowering{
		unit: u, Builder: b, files: map[*file]*block{},
		context: &context{}, current: &binding{}, linked: map[[2]*binding]bool{},
	}
}

// run performs the actions of the main file.
func (l *lowering) run() {
	b := l.declare(l.main.statements, &scope{file: l.main})
	for i, s := range l.main.statements {
		l.try(func() {
			switch s.kind {
			case assigns:
				l.fail(s.value.span(), "SELF can be assigned only in a TRANSFORM")
			case acts:
				l.force(&binding{compute: func() value {
					l.perform(s.value, l.eval(s.value, b.scopes[i]), true)
					return nil
				}})
			}
		})
	}
	for _, r := range l.results {
		l.publish(r)
	}
}

// abandoned is what a mistake panics with. It never leaves try.
type abandoned struct{}

func (l *lowering) try(lower func()) {
	defer func() {
		if r := recover(); r != nil && r != (abandoned{}) {
			panic(r)
		}
	}()
	lower()
}

func (l *lowering) fail(at program.Span, message string, args ...any) {
	l.Errorf(at, message, args...)
	panic(abandoned{})
}

func (l *lowering) refuse(at program.Span, feature string) { l.fail(at, "%s", outsideSubset(feature)) }
