package vtl

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/dictionary"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A value is a *dataset, or the fn.Expr of a scalar or a component.
type value any

// A lowering turns a script into a plan. A statement is lowered when it is
// first needed, and a mistake abandons it and, silently, all that need it.
type lowering struct {
	*unit
	*program.Builder

	outcomes map[*syntax.Statement]*outcome
	loaded   map[*dictionary.Dataset]*dataset
	// current is the statement that is being lowered.
	current  *outcome
	findings *program.Log
	// parted has the two parts of each expression that has hazards.
	parted    map[fn.Expr]hazardous
	expansion program.Expansion
}

// An outcome is what a statement comes to.
type outcome struct {
	name string
	// value is nil until the statement is done, and after a mistake.
	value value
	done  bool
	// fused is how many statements before it have their expressions inside those of its value.
	fused int
	// pivoted is the type of the measures of a pivot that the statement depends on, if no data names them.
	pivoted *format.Type
	// branches is how many conditionals are around the expression that is being lowered.
	branches int
	calling  []*syntax.Operator
	// quiet is set while an expression is only being tried.
	quiet bool
}

// abandoned is what a mistake panics with. It never leaves attempt.
type abandoned struct{}

func (u *unit) newLowering(b *program.Builder) *lowering {
	return &lowering{
		unit: u, Builder: b,
		outcomes: map[*syntax.Statement]*outcome{}, loaded: map[*dictionary.Dataset]*dataset{}, parted: map[fn.Expr]hazardous{},
	}
}

// checkOperators lowers the script's operators into a plan of their own, only to find their mistakes.
func (u *unit) checkOperators(operators []*syntax.Operator, reporter *program.Reporter) {
	p := program.Program{Lower: func(b *program.Builder) {
		l := u.newLowering(b)
		for _, o := range operators {
			attempt(func() { l.checkOperator(o) })
		}
	}}
	_, _ = p.Bind(program.Binding{}, reporter) // the reporter has what it returns
}

func (u *unit) lower(b *program.Builder) {
	l := u.newLowering(b)
	for _, s := range u.statements {
		wanted := l.isWanted(s)
		if !wanted && !s.MayCheck {
			continue
		}
		switch v := l.statement(s).value.(type) {
		case *dataset:
			if wanted {
				b.Output(v.shared())
			}
		case fn.Expr:
			if wanted {
				b.OutputScalar(s.Name.Text, program.OneRow(), v)
			}
		}
	}
}

func attempt(do func()) {
	defer func() {
		if r := recover(); r != nil && r != (abandoned{}) {
			panic(r)
		}
	}()
	do()
}

// succeeds reports whether do meets no mistake, and keeps quiet about one that it meets.
func (l *lowering) succeeds(do func()) (ok bool) {
	before := *l.current
	l.current.quiet = true
	attempt(func() {
		do()
		ok = true
	})
	if l.current.quiet = before.quiet; !ok {
		*l.current = before
	}
	return ok
}

// fail reports a mistake and abandons the statement.
func (l *lowering) fail(at syntax.Expr, message string, args ...any) {
	if !l.current.quiet {
		l.Errorf(at.Span(), message, args...)
	}
	panic(abandoned{})
}

// failShape is fail for a mistake about which measures there are. After a pivot, only a run can tell.
func (l *lowering) failShape(at syntax.Expr, message string, args ...any) {
	if l.current.pivoted != nil && !l.HasData() {
		panic(abandoned{})
	}
	l.fail(at, message, args...)
}

func (l *lowering) statement(s *syntax.Statement) *outcome {
	if o := l.outcomes[s]; o != nil {
		return o
	}
	outer, o := l.current, &outcome{name: s.Name.Text}
	l.outcomes[s], l.current = o, o
	attempt(func() {
		switch v := l.eval(s.Value, &scope{}).(type) {
		case *dataset:
			if len(v.components) == 0 && (o.pivoted == nil || l.HasData()) {
				l.fail(s.Value, "this leaves %s with no components", s.Name)
			}
			o.value = l.assign(s, v)
		case fn.Expr:
			o.value = l.settle(v)
		}
	})
	o.done, l.current = true, outer
	return o
}

// assign returns the result of a statement. Engines plan one long expression
// sooner than many short ones, so that of a result with one reader goes into the reader's.
func (l *lowering) assign(s *syntax.Statement, d *dataset) *dataset {
	const mostFused = 16
	if l.current.fused++; l.current.fused > mostFused || l.isWanted(s) || l.mentions(s.Name.Text) > 1 ||
		slices.ContainsFunc(d.components.values(), fn.MayStop) {
		l.current.fused = 0
		return d.settled(s.Name.Text)
	}
	return d.called(s.Name.Text)
}

func (l *lowering) isWanted(s *syntax.Statement) bool { return s.Persistent || l.WantsTemporaries() }

// settle computes a scalar now, if there is data, so that its users see a constant.
func (l *lowering) settle(x fn.Expr) fn.Expr {
	if _, isLiteral := x.(*fn.Literal); isLiteral {
		return x
	}
	rows, ok := l.Fetch(program.OneRow(), x)
	if !ok {
		return x
	}
	constant := fn.Constant(x.Type().Kind, rows[0][0])
	if x.Type().IsApproximate() {
		return fn.Float(constant)
	}
	return constant
}

// global returns the result, input or scalar that a name stands for, or nil.
func (l *lowering) global(name *syntax.Name) value {
	s, isResult := l.results.find(name)
	input, isInput := l.inputs.find(name)
	scalar, isScalar := l.scalars.find(name)
	exactInput, exactScalar := isInput && input.Name == name.Text, isScalar && scalar.Name == name.Text
	switch {
	case isResult && !exactInput && !exactScalar:
		return l.result(name, l.statement(s))
	case isInput && !exactScalar:
		l.link(input.Name)
		return l.input(input)
	case isScalar:
		l.link(scalar.Name)
		return l.Parameter(scalar)
	}
	return nil
}

func (l *lowering) result(name *syntax.Name, o *outcome) value {
	switch {
	case o == l.current:
		l.fail(name, "%s is computed from itself", o.name)
	case !o.done:
		l.fail(name, "there is a cycle: %s is computed from %s, which needs %[1]s", l.current.name, o.name)
	case o.value == nil:
		panic(abandoned{})
	case o.pivoted != nil:
		l.current.pivoted = o.pivoted
	}
	l.current.fused = max(l.current.fused, o.fused)
	l.link(o.name)
	return o.value
}

func (l *lowering) link(from string) { l.Link(from, l.current.name, l.current.name) }

func (l *lowering) unknownName(name *syntax.Name) {
	known := slices.AppendSeq(slices.AppendSeq(slices.Collect(l.results.names()), l.inputs.names()), l.scalars.names())
	l.fail(name, "there is no dataset or scalar %s%s", name, program.DidYouMean(name.Text, slices.Values(known)))
}

func (l *lowering) input(declared *dictionary.Dataset) *dataset {
	if d := l.loaded[declared]; d != nil {
		return d
	}
	read := l.StrictInput(program.Input{Name: declared.Name, Format: &declared.Format}, func(field int, x fn.Expr) (fn.Expr, string) {
		if domain := declared.Domains[field]; domain != nil {
			return l.inDomain(x, domain), "is not in " + domain.Name
		}
		return fn.True, ""
	})
	d := &dataset{name: declared.Name, rel: read.Rel, row: read.Row}
	for i, f := range declared.Fields {
		d.components = append(d.components, component{name: f.Name, role: f.Role, value: read.Fields[i].Value, domain: declared.Domains[i]})
	}
	l.loaded[declared] = d
	return d
}
