package script

import (
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// The datasets that every run has, and the error dataset of a step that names none.
const (
	formatErrorsName  = "format_errors"
	changesName       = "changes"
	defaultErrorsName = "errors"
)

// A lowering turns one program into a plan, step by step, and reports its
// mistakes. An expression with a mistake becomes fn.Null, which fits anywhere.
type lowering struct {
	*unit
	*program.Builder

	parameters namespace[fn.Expr]
	// datasets has each dataset as it is now; nil for one that had a mistake.
	datasets namespace[*program.Dataset]
	logs     namespace[*program.Log]
	results  []string
	step     string

	// spellings has the declared name of each reference, for the texts of findings.
	spellings    map[program.Span]string
	calling      []*functionDecl
	expansion    program.Expansion
	overExpanded bool
	repeatTests  []repeatTest
}

func (l *lowering) program(decl *programDecl, p *program.Program) {
	for _, parameter := range p.Parameters {
		l.parameters.set(parameter.Name, l.Parameter(parameter))
	}
	l.logs.set(formatErrorsName, l.FormatErrors)
	for i, input := range p.Inputs {
		var d *program.Dataset
		if input.Format != nil {
			d = l.Input(input)
		}
		if name := decl.inputs[i].name; l.isOrdinary(name) {
			l.datasets.declare(name, d, "dataset", l.Reporter)
		}
	}
	var steps namespace[bool]
	for _, s := range decl.steps {
		steps.declare(s.name, true, "step", l.Reporter)
		l.step = s.name.Text
		s.action.lower(l)
	}

	for _, name := range append(l.results, formatErrorsName) {
		if d, ok := l.datasets.get(name); d != nil {
			l.Output(d)
		} else if log, isLog := l.logs.get(name); isLog && !ok {
			l.OutputLog(log)
		}
	}
	l.Output(l.ReadChanges())
	for _, name := range slices.Sorted(l.datasets.names()) {
		if d, _ := l.datasets.get(name); d != nil {
			l.Checked(d)
		}
	}
}

// isOrdinary reports whether a step or input may give a dataset this name.
func (l *lowering) isOrdinary(name token) bool {
	reserved := strings.EqualFold(name.Text, formatErrorsName) || strings.EqualFold(name.Text, changesName)
	if reserved {
		l.Errorf(name.Span, "%s is a dataset that every run makes, and it can only be read", name.Text)
	}
	return !reserved
}

// dataset returns the named dataset as it is now, or nil. The caller may change it.
func (l *lowering) dataset(name token) *program.Dataset {
	if d, ok := l.datasets.get(name.Text); ok {
		if d == nil {
			return nil
		}
		return d.Clone()
	}
	if log, ok := l.logs.get(name.Text); ok {
		return l.ReadLog(log)
	}
	if strings.EqualFold(name.Text, changesName) {
		return l.ReadChanges()
	}
	names := slices.AppendSeq(slices.Collect(l.datasets.names()), l.logs.names())
	l.Errorf(name.Span, "unknown dataset %q%s", name.Text, program.DidYouMean(name.Text, slices.Values(names)))
	return nil
}

// write makes d the dataset of that name from here on, and a result of the run.
func (l *lowering) write(name token, d *program.Dataset) {
	if !l.isOrdinary(name) {
		return
	}
	if log, ok := l.logs.get(name.Text); ok {
		name.Text = log.Name
	}
	l.datasets.set(name.Text, d)
	if l.addResult(l.datasets.spelling(name.Text)); d != nil {
		if d.Verdicts == nil || d.Name != l.datasets.spelling(name.Text) {
			d.Verdicts = program.JoinVerdicts(d.Verdicts) // findings on a copy are not on its source
		}
		d.Name = l.datasets.spelling(name.Text)
	}
}

func (l *lowering) addResult(name string) {
	if !slices.Contains(l.results, name) {
		l.results = append(l.results, name)
	}
}

// errorLog returns the error dataset of that name, which is new or shared with earlier steps.
func (l *lowering) errorLog(name token) *program.Log {
	if l.isOrdinary(name) && l.datasets.has(name.Text) {
		l.Errorf(name.Span, "%s is a dataset of its own, so findings cannot be added to it", name.Text)
	}
	log, ok := l.logs.get(name.Text)
	if !ok {
		log = l.NewLog(name.Text)
		l.logs.set(name.Text, log)
		l.addResult(name.Text)
	}
	return log
}

// field returns the position in d of the named field, or -1.
func (l *lowering) field(d *program.Dataset, name token) int {
	i := d.Index(name.Text)
	if i < 0 {
		l.Errorf(name.Span, "%s has no field %q%s", d.Name, name.Text, program.DidYouMean(name.Text, d.Names()))
	} else {
		l.spell(name, d.Fields[i].Name)
	}
	return i
}

// fields returns the positions of the named fields, and whether they are all there once.
func (l *lowering) fields(d *program.Dataset, names []token) (positions []int, ok bool) {
	ok = true
	for _, name := range names {
		i := l.field(d, name)
		if i >= 0 && slices.Contains(positions, i) {
			l.Errorf(name.Span, "%s is listed twice", name.Text)
			i = -1
		}
		positions, ok = append(positions, i), ok && i >= 0
	}
	return positions, ok
}
