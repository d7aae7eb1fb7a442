package script

import (
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A validator lowers the rules of one validation step.
type validator struct {
	*lowering
	decl *validation
	log  *program.Log
	// format is the one that the step holds its input to, if any.
	format *format.Format
	// passes are the ones still open, in the order they began.
	passes     []*pass
	transcoded map[string]bool
}

// A pass is the rows that consecutive rules with the same keys share: the
// records, a transposition, or parents with their children.
type pass struct {
	signature  string
	scope      *scope
	inspection *program.Inspection
	// examined has a row for each that a rule counts.
	examined program.Rel
	// keys returns a finding's KEYS.
	keys func() fn.Expr
	// rules weighs the rules so far, against program.PassSize.
	rules int
	wrote bool

	transposition *transposition
}

// A rule is a rule that is being lowered.
type rule struct {
	*ruleDecl
	plan *program.Rule
	// overflow counts the values that it assigns and that do not fit.
	overflow *program.Rule
}

var ruleKinds = map[string]func(*validator, *rule){
	"RECORD": (*validator).record, "DATASET": (*validator).wholeDataset,
	"VERTICAL": (*validator).vertical, "HIERARCHICAL": (*validator).hierarchical, "SCRIPT": (*validator).script,
}

func (decl *validation) lower(l *lowering) {
	errors := token{Text: defaultErrorsName, Span: decl.input.Span}
	if decl.errors != nil {
		errors = *decl.errors
	}
	input := l.dataset(decl.input)
	v := &validator{lowering: l, decl: decl, log: l.errorLog(errors), transcoded: transcodings(decl.rules)}
	for _, name := range append([]token{decl.input}, decl.lookups...) {
		if d := l.dataset(name); d != nil {
			l.Link(d.Name, v.log.Name, l.step)
		}
	}
	if input == nil || !v.conform(input) {
		return
	}
	var names namespace[bool]
	for _, r := range decl.rules {
		names.declare(r.name, true, "rule", l.Reporter)
		if r.kind != "RECORD" {
			// A pass that has assigned is stored, so others start from its end.
			v.closePasses(func(p *pass) bool { return p.wrote })
		}
		ruleKinds[r.kind](v, v.newRule(r, input.Name))
		if r.assigns() {
			v.closePasses(func(p *pass) bool { return r.kind != "RECORD" || p.signature != recordSignature })
		}
	}
	v.closePasses(func(*pass) bool { return true })
}

func (v *validator) newRule(decl *ruleDecl, dataset string) *rule {
	r := &rule{ruleDecl: decl, plan: v.AddRule(&program.Rule{Step: v.step, Name: decl.name.Text, Dataset: dataset})}
	if decl.condition != nil {
		r.plan.Condition = oneLine(decl.condition.span(), nil)
		r.plan.Message = r.plan.Condition
	}
	if m := decl.message; m != nil {
		r.plan.Message = m.text
		if m.severity != nil {
			var ok bool
			if r.plan.Severity, ok = program.ParseSeverity(m.severity.Text); !ok {
				v.Errorf(m.severity.Span, `a severity is "Error", "Warning" or "Info", not %q`, m.severity.Text)
			}
		}
	}
	if decl.assigns() {
		r.overflow = v.FormatRule(dataset, "length")
	}
	return r
}

// input returns the step's dataset as it is now. The caller may change it.
func (v *validator) input() *program.Dataset {
	d := v.dataset(v.decl.input)
	if d != nil && v.format != nil {
		return d.WithOptional(v.format)
	}
	return d
}

// lookup returns the step's input or one of its LOOKUP datasets, or nil.
func (v *validator) lookup(name token) *program.Dataset {
	same := func(declared token) bool { return strings.EqualFold(declared.Text, name.Text) }
	d := v.dataset(name)
	if d != nil && !same(v.decl.input) && !slices.ContainsFunc(v.decl.lookups, same) {
		v.Errorf(name.Span, "this step does not declare %s; add LOOKUP %[1]s;", d.Name)
	}
	return d
}

// newScope returns a scope in which each field of d stands for its own value.
func (v *validator) newScope(d *program.Dataset, frame *program.Frame) *scope {
	return &scope{
		frame: frame, variables: &v.parameters, lookup: v.lookup, transcoded: v.transcoded, dataset: d,
		field: func(_ token, i int) fn.Expr { return d.Fields[i].Value },
	}
}

// join returns the open pass with a signature, or one that begin makes. It may be nil after a mistake.
func (v *validator) join(r *rule, signature string, begin func() *pass) *pass {
	v.closePasses(func(p *pass) bool { return p.rules >= program.PassSize })
	i := slices.IndexFunc(v.passes, func(p *pass) bool { return p.signature == signature })
	if i < 0 {
		p := begin()
		if p == nil {
			return nil
		}
		p.signature, i = signature, len(v.passes)
		v.passes = append(v.passes, p)
	}
	p := v.passes[i]
	if p.rules++; r.assigns() {
		// Each assignment adds a layer and columns, and engines plan in time that grows with both.
		p.rules += 5
	}
	v.Examine(r.plan, p.examined)
	return p
}

func (v *validator) closePasses(done func(*pass) bool) {
	v.passes = slices.DeleteFunc(v.passes, func(p *pass) bool {
		if !done(p) {
			return false
		}
		p.inspection.Close()
		return true
	})
}

// signature identifies a pass by its kind and the names that shape it.
func signature(kind string, lists ...[]token) string {
	for _, names := range lists {
		for _, name := range names {
			kind += "\x00" + strings.ToLower(name.Text)
		}
		kind += "\x01"
	}
	return kind
}

// check lowers a rule's condition and message for the rows where active is
// true, and returns where its THEN and its ELSE run.
func (v *validator) check(r *rule, p *pass, active fn.Expr) (then, otherwise fn.Expr) {
	if r.condition == nil {
		return active, fn.False
	}
	s := p.scope
	outcome := fn.If(active, v.expect(r.condition, v.value(r.condition, s), format.Boolean, "CONDITION"), fn.True)
	if r.assigns() {
		outcome = s.frame.Let(r.name.Text, outcome)
	}
	check := program.Check{Rule: r.plan, Message: r.plan.Message, Condition: outcome, Keys: p.keys()}
	if r.message != nil || !r.branches {
		check.Log = v.log
	}
	var values []fn.Labelled
	about := []expr{r.condition}
	if r.message != nil {
		for _, e := range r.message.values {
			x := v.expr(e, s)
			values = append(values, fn.Labelled{Label: v.label(e), Value: x})
		}
		about = append(about, r.message.values...)
	}
	check.Values, check.Fields = fn.Listing(values...), namedFields(s.dataset, about)
	p.inspection.Check(check)
	return fn.And(active, fn.IsTrue(outcome)), fn.Not(fn.IsTrue(outcome))
}

// namedFields returns the fields of d that expressions name, in order.
func namedFields(d *program.Dataset, exprs []expr) []string {
	var names []string
	inspect(exprs, func(e expr) {
		var name token
		switch e := e.(type) {
		case *nameExpr:
			name = e.name
		case *cellExpr:
			name = e.field
		default:
			return
		}
		if i := d.Index(name.Text); i >= 0 && !slices.Contains(names, d.Fields[i].Name) {
			names = append(names, d.Fields[i].Name)
		}
	})
	return names
}

// inspect visits expressions and all those inside them, but for indexes.
func inspect(exprs []expr, visit func(expr)) {
	for _, e := range exprs {
		visit(e)
		inspect(operands(e), visit)
	}
}
