// Package script is the front end for the EDIT language.
package script

import (
	"strconv"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A unit is the definitions of all the sources, by name.
type unit struct {
	formats   namespace[*format.Format]
	functions namespace[*functionDecl]
	catalogue namespace[*fn.Function]
	lookups   namespace[program.Input]

	formatDecls namespace[*formatDecl]
	lookupDecls namespace[*lookupDecl]
}

// Compile returns the programs that the sources define, which may call the
// host's functions. They can be bound only if nothing was reported.
func Compile(sources []*program.Source, host []*fn.Function, reporter *program.Reporter) []*program.Program {
	var all definitions
	whole := true
	for _, source := range sources {
		whole = parse(source, &all, reporter) && whole
	}
	if !whole {
		return nil
	}

	u := &unit{}
	for _, family := range fn.Catalogue() {
		for _, f := range family.Functions {
			u.catalogue.set(f.Name, f)
		}
	}
	for _, f := range host {
		u.catalogue.set(f.Name, f)
	}
	for _, decl := range all.formats {
		u.formats.declare(decl.name, resolveFormat(decl, reporter), "format", reporter)
		u.formatDecls.set(decl.name.Text, decl)
	}
	for _, decl := range all.lookups {
		u.lookupDecls.declare(decl.name, decl, "lookup", reporter)
		u.lookups.set(decl.name.Text, u.resolveLookup(decl, reporter))
	}
	for _, decl := range all.functions {
		if IsBuiltIn(decl.name.Text) || u.catalogue.has(decl.name.Text) {
			reporter.Errorf(decl.name.Span, "there is already a function %s", decl.name.Text)
			continue
		}
		u.functions.declare(decl.name, decl, "function", reporter)
	}
	u.analyse(reporter, func(l *lowering) {
		for _, decl := range all.functions {
			l.checkFunction(decl)
		}
	})

	for _, decl := range all.formats {
		u.checkFormat(decl, reporter)
	}

	var programs []*program.Program
	var names namespace[bool]
	for _, decl := range all.programs {
		names.declare(decl.name, true, "program", reporter)
		programs = append(programs, u.resolveProgram(decl, reporter))
	}
	return programs
}

// analyse lowers something that belongs to no program, only to find its mistakes.
func (u *unit) analyse(reporter *program.Reporter, lower func(*lowering)) {
	p := program.Program{Lower: func(b *program.Builder) { lower(&lowering{unit: u, Builder: b}) }}
	_, _ = p.Bind(program.Binding{}, reporter) // the reporter has what it returns
}

func resolveFormat(decl *formatDecl, reporter *program.Reporter) *format.Format {
	f := &format.Format{Name: decl.name.Text, Description: decl.description, Closed: decl.closed}
	var positions namespace[int]
	for _, d := range decl.fields {
		if positions.declare(d.name, len(f.Fields), "field", reporter) {
			f.Fields = append(f.Fields, resolveField(d, reporter))
		}
	}
	if len(f.Fields) == 0 {
		reporter.Errorf(decl.name.Span, "%s has no fields", f.Name)
	}
	for _, key := range decl.keys {
		i, ok := positions.find(key, "field", reporter)
		if ok && f.Fields[i].Role == format.Identifier {
			reporter.Errorf(key.Span, "%s is listed twice", key.Text)
		} else if ok {
			f.Keys, f.Fields[i].Role = append(f.Keys, i), format.Identifier
		}
	}
	for _, d := range decl.fields {
		field, _ := positions.find(d.name, "field", reporter)
		for _, key := range d.across {
			if i, ok := positions.find(key, "field", reporter); ok && f.Fields[i].Role != format.Identifier {
				reporter.Errorf(key.Span, "%s is not among the KEYS", key.Text)
			} else if ok {
				f.Fields[field].Across = append(f.Fields[field].Across, f.Fields[i].Name)
			}
		}
	}
	var options namespace[bool]
	for _, option := range decl.layout {
		options.declare(option.name, true, "option", reporter)
		err := f.Layout.Set(option.name.Text, option.values...)
		if err == nil {
			_, err = f.Layout.DecimalMark()
		}
		if err != nil {
			reporter.Errorf(option.name.Span, "%v", err)
		}
	}
	return f
}

func resolveField(decl *fieldDecl, reporter *program.Reporter) format.Field {
	f := decl.field
	if _, err := format.Parse(f.Kind, f.Example); err != nil && f.Example != "" {
		reporter.Errorf(decl.name.Span, "the example %v", err)
	}
	if decl.length == nil {
		return f
	}
	// The length is text, not a number: 20.10 is not 20.1.
	all, decimals, hasDecimals := strings.Cut(decl.length.Text, ".")
	length, err := strconv.Atoi(all)
	scale := 0
	if hasDecimals && err == nil {
		scale, err = strconv.Atoi(decimals)
	}
	const mostDigits = 300
	switch {
	case err != nil || length < 1 || f.Kind.Numeric() && length > mostDigits:
		reporter.Errorf(decl.length.Span, "%s is not a length that a field can have", decl.length.Text)
	case scale > 0 && f.Kind != format.Number:
		reporter.Errorf(decl.length.Span, "only a DOUBLE has decimals in its length")
	case scale > length:
		reporter.Errorf(decl.length.Span, "%d decimals do not fit in %d digits", scale, length)
	default:
		f.Length, f.Decimals = length, scale
	}
	return f
}

func (u *unit) resolveProgram(decl *programDecl, reporter *program.Reporter) *program.Program {
	p, decl := &program.Program{Name: decl.name.Text}, u.withFormats(decl)
	for _, input := range decl.inputs {
		f, _ := u.formats.find(input.format, "format", reporter)
		lookup, _ := u.lookups.get(input.name.Text)
		p.Inputs = append(p.Inputs, program.Input{Name: input.name.Text, Format: f, BuiltIn: lookup.BuiltIn})
	}
	var parameters namespace[program.Parameter]
	for _, v := range decl.parameters {
		if parameter := (program.Parameter{Name: v.name.Text, Kind: v.kind}); parameters.declare(v.name, parameter, "parameter", reporter) {
			p.Parameters = append(p.Parameters, parameter)
		}
	}
	var sets namespace[bool]
	u.analyse(reporter, func(l *lowering) {
		for _, set := range decl.parameterSets {
			sets.declare(set.name, true, "parameter set", reporter)
			p.ParameterSets = append(p.ParameterSets, l.parameterSet(set, &parameters))
		}
	})
	p.Lower = func(b *program.Builder) { (&lowering{unit: u, Builder: b}).program(decl, p) }
	return p
}

func (l *lowering) parameterSet(decl parameterSetDecl, parameters *namespace[program.Parameter]) program.ParameterSet {
	set := program.ParameterSet{Name: decl.name.Text, Values: map[string]format.Value{}}
	for _, v := range decl.values {
		x := l.value(v.value, l.constantScope())
		parameter, ok := parameters.find(v.name, "parameter", l.Reporter)
		if !ok {
			continue
		}
		literal, isLiteral := l.expect(v.value, x, parameter.Kind, parameter.Name).(*fn.Literal)
		_, twice := set.Values[parameter.Name]
		switch {
		case twice:
			l.Errorf(v.name.Span, "%s is given twice", parameter.Name)
		case !isLiteral:
			l.Errorf(v.value.span(), "the value of a parameter must be a plain constant")
		default:
			if d, ok := literal.Value.(decimal.Decimal); ok && parameter.Kind == format.Integer && !d.IsInteger() {
				l.Errorf(v.value.span(), "%s needs a whole number", parameter.Name)
			}
			set.Values[parameter.Name] = literal.Value
		}
	}
	return set
}
