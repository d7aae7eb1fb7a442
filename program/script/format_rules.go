package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A lookupDecl is a dataset whose records are in a file beside its definition.
type lookupDecl struct{ name, format, source token }

// lookup = "LOOKUP" name "{" "FORMAT" name ";" "SOURCE" string ";" "}" .
func (p *parser) lookup() *lookupDecl {
	d := &lookupDecl{name: p.datasetName()}
	p.clauses(d.name, nil,
		required(simple(p, "FORMAT", &d.format, p.formatName)),
		required(simple(p, "SOURCE", &d.source, p.quoted)))
	return d
}

func (u *unit) resolveLookup(decl *lookupDecl, reporter *program.Reporter) program.Input {
	in := program.Input{Name: decl.name.Text}
	in.Format, _ = u.formats.find(decl.format, "format", reporter)
	var err error
	if refer := decl.source.Span.Source.Refer; refer == nil {
		reporter.Errorf(decl.source.Span, "no file can be read from here")
	} else if in.BuiltIn, err = refer(decl.source.Text); err != nil {
		reporter.Errorf(decl.source.Span, "%v", err)
	}
	return in
}

// withFormats returns a program with what its formats bring: a first step for
// each input whose format has rules, and an input for each lookup in use.
func (u *unit) withFormats(decl *programDecl) *programDecl {
	full := *decl
	full.inputs, full.steps = slices.Clone(decl.inputs), nil
	for _, input := range decl.inputs {
		if f, _ := u.formatDecls.get(input.format.Text); f != nil && f.rules != nil {
			name := token{Text: input.name.Text + "_format", Span: input.name.Span}
			full.steps = append(full.steps, step{name, &validation{input: input.name, lookups: f.lookups, rules: f.rules}})
		}
	}
	for _, s := range decl.steps {
		if v, ok := s.action.(*validation); ok && v.format != nil {
			if f, _ := u.formatDecls.get(v.format.Text); f != nil {
				both := *v
				both.lookups, both.rules = slices.Concat(f.lookups, v.lookups), slices.Concat(f.rules, v.rules)
				s.action = &both
			}
		}
		full.steps = append(full.steps, s)
	}
	for _, s := range full.steps {
		v, _ := s.action.(*validation)
		for _, name := range cmp.Or(v, &validation{}).lookups {
			lookup, _ := u.lookupDecls.get(name.Text)
			if lookup != nil && !slices.ContainsFunc(full.inputs, func(in inputDecl) bool { return strings.EqualFold(in.name.Text, name.Text) }) {
				full.inputs = append(full.inputs, inputDecl{lookup.format, lookup.name})
			}
		}
	}
	return &full
}

// checkFormat finds the mistakes in the rules of a format, which no program need use.
func (u *unit) checkFormat(decl *formatDecl, reporter *program.Reporter) {
	for _, r := range decl.rules {
		if r.assigns() {
			reporter.Errorf(r.name.Span, "the rules of a format only check; assign in a program")
			return
		}
	}
	for _, name := range decl.lookups {
		if _, ok := u.lookupDecls.find(name, "lookup", reporter); !ok {
			return
		}
	}
	if decl.rules != nil {
		input := inputDecl{decl.name, token{Text: "the format " + decl.name.Text, Span: decl.name.Span}}
		_, _ = u.resolveProgram(&programDecl{inputs: []inputDecl{input}}, reporter).Bind(program.Binding{}, reporter) // the reporter has what it returns
	}
}

// conform holds the input of a step to the format that it names, if any, and reports whether its rules can run.
func (v *validator) conform(input *program.Dataset) (ok bool) {
	if v.decl.format == nil {
		return true
	}
	v.format, ok = v.formats.find(*v.decl.format, "format", v.Reporter)
	return ok && v.Conform(input, v.format, v.decl.format.Span)
}

// Formats returns the formats that the sources define.
func Formats(sources []*program.Source, reporter *program.Reporter) (formats []*format.Format) {
	var all definitions
	for _, source := range sources {
		if !parse(source, &all, reporter) {
			return nil
		}
	}
	for _, decl := range all.formats {
		formats = append(formats, resolveFormat(decl, reporter))
	}
	return formats
}
