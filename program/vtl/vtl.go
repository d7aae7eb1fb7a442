// Package vtl is the front end for VTL 2.2, the Validation and Transformation Language of SDMX.
package vtl

import (
	"path/filepath"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A unit is the definitions of all the sources, by name.
type unit struct {
	statements   []*syntax.Statement
	mentioned    map[string]int
	results      namespace[*syntax.Statement]
	inputs       namespace[*dictionary.Dataset]
	scalars      namespace[program.Parameter]
	domains      namespace[*dictionary.Domain]
	operators    namespace[*syntax.Operator]
	rulesets     namespace[*syntax.Ruleset]
	propagations []*syntax.Propagation
	routines     namespace[*program.Source]
	functions    namespace[*fn.Function]
}

// Compile returns the one program that scripts (.vtl) make with structures
// (.json) and routines (.sql), or none if there is no script or a mistake of
// syntax. The host's functions are routines too.
func Compile(sources []*program.Source, host []*fn.Function, reporter *program.Reporter) []*program.Program {
	u := &unit{}
	var scripts, structures []*program.Source
	for _, source := range sources {
		switch strings.ToLower(filepath.Ext(source.Name)) {
		case ".vtl":
			scripts = append(scripts, source)
		case ".sql":
			u.routines.add(stem(source), source)
		default:
			structures = append(structures, source)
		}
	}
	for _, f := range host {
		u.functions.add(f.Name, f)
	}
	script, whole := syntax.Parse(scripts, reporter)
	declared := dictionary.Read(structures, reporter)
	if !whole || len(scripts) == 0 || reporter.Failed() {
		return nil
	}

	p := &program.Program{Name: stem(scripts[0]), Lower: u.lower}
	for _, domain := range declared.Domains {
		u.domains.add(domain.Name, domain)
	}
	u.define(script, reporter)
	unused := func(name string) bool { return u.mentions(name) == 0 }
	for _, d := range declared.Datasets {
		// A structure that is declared for a result is not that of an input.
		if _, assigned := u.results.exactly(d.Name); !assigned {
			u.inputs.add(d.Name, d)
			p.Inputs = append(p.Inputs, program.Input{Name: d.Name, Format: &d.Format, Optional: unused(d.Name)})
		}
	}
	for _, scalar := range declared.Scalars {
		if _, assigned := u.results.exactly(scalar.Name); !assigned {
			scalar.Optional = unused(scalar.Name)
			u.scalars.add(scalar.Name, scalar)
			p.Parameters = append(p.Parameters, scalar)
		}
	}
	for _, r := range script.Rulesets {
		u.checkSignature(r, reporter)
	}
	u.checkOperators(script.Operators, reporter)
	return []*program.Program{p}
}

func stem(source *program.Source) string {
	return strings.TrimSuffix(filepath.Base(source.Name), filepath.Ext(source.Name))
}

// define names the parts of a script, and finds the mistakes that show without using them.
func (u *unit) define(script *syntax.Script, reporter *program.Reporter) {
	for _, s := range script.Statements {
		if u.results.declare(s.Name, s, "assigned", reporter) {
			u.statements = append(u.statements, s)
		}
	}
	for _, o := range script.Operators {
		u.operators.declare(o.Name, o, "defined", reporter)
		var parameters namespace[bool]
		for _, parameter := range o.Parameters {
			parameters.declare(parameter.Name, true, "a parameter", reporter)
		}
	}
	for _, r := range script.Rulesets {
		u.rulesets.declare(r.Name, r, "defined", reporter)
		var aliases, rules namespace[bool]
		for _, v := range r.Variables {
			aliases.declare(v.Alias, true, "in the signature", reporter)
		}
		for _, rule := range r.Rules {
			if (rule.Name == nil) != (r.Rules[0].Name == nil) {
				reporter.Errorf(rule.At, "either all the rules of %s have names, or none has", r.Name)
			} else if rule.Name != nil {
				rules.declare(rule.Name, true, "the name of a rule", reporter)
			}
		}
	}
	var names, onVariables, onDomains namespace[bool]
	for _, v := range script.Propagations {
		subjects := &onVariables
		if v.OnDomain {
			subjects = &onDomains
		}
		names.declare(v.Name, true, "defined", reporter)
		subjects.declare(v.Subject, true, "given a propagation", reporter)
		checkCombinations(v, reporter)
	}
	u.propagations, u.mentioned = script.Propagations, script.Mentioned
}

func (u *unit) mentions(name string) int { return u.mentioned[strings.ToLower(name)] }
