package vtl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl/syntax"
)

// A verdict is a dataset with a row for a data point and a rule. Its other
// components are those of the result, and these come first, in this order.
type verdict struct{ *dataset }

const (
	ruleAt    = iota // the rule's position from 0
	outcomeAt        // true, false or null
	shownAt          // the values that a finding shows
	rowAt            // the data point's position in its input
	resultAt
)

func newVerdict(d *dataset, rule, outcome, shown fn.Expr, result ...components) verdict {
	own := components{measure("#rule", rule), measure("#outcome", outcome), measure("#shown", shown), measure("#row", cmp.Or(d.row, fn.Null))}
	return verdict{d.having(own, slices.Concat(result...))}
}

func (v verdict) value(at int) fn.Expr { return v.components[at].value }
func (v verdict) result() *dataset     { return v.having(v.components[resultAt:]) }

// report makes findings of the rows of v that fail their rules.
func (v verdict) report(panel *program.Panel) {
	panel.Report(v.rel, v.value(ruleAt), v.value(outcomeAt), v.value(rowAt), v.identifiers().listing(), v.value(shownAt))
}

// newCheck returns the check of a rule of the current statement.
func (l *lowering) newCheck(name string, d *dataset, condition syntax.Expr, o syntax.Outcome, fields []string) program.Check {
	rule := &program.Rule{Step: l.current.name, Name: name, Dataset: cmp.Or(d.name, l.current.name), Condition: strings.Join(strings.Fields(condition.Span().Text()), " ")}
	if rule.Message = rule.Condition; o.Code != nil && o.Code.Value != nil {
		rule.Message = format.Text(o.Code.Value)
	}
	return program.Check{Rule: rule, Message: rule.Message, Fields: fields}
}

func (l *lowering) newPanel(checks ...program.Check) *program.Panel {
	if l.findings == nil {
		l.findings = l.NewLog("findings")
	}
	return l.NewPanel(l.findings, checks)
}

// errorMeasures returns errorcode and errorlevel, which are null unless the outcome is false.
func errorMeasures(outcome, code, level fn.Expr) components {
	if level.Type().Kind == format.Null {
		level = fn.Constant(integer, nil)
	}
	failed := fn.Not(outcome)
	return components{measure("errorcode", fn.If(failed, fn.Text(code), fn.Null)), measure("errorlevel", fn.If(failed, level, fn.Null))}
}

func (l *lowering) check(e *syntax.Check, s *scope) *dataset {
	d := l.dataset(e.Value, s, "check")
	test := l.onlyMeasure(e.Value, d, "check")
	outcome, imbalance := l.convert(e.Value, test.value, boolean, "check"), fn.Constant(number, nil)
	if e.Imbalance != nil {
		switch v := l.eval(e.Imbalance, s).(type) {
		case *dataset:
			l.sameIdentifiers(e.Imbalance, "imbalance", d, v)
			d, v = l.align(e, program.Lookup, d, v)
			imbalance = l.onlyMeasure(e.Imbalance, v, "imbalance").value
		case fn.Expr:
			imbalance = v
		}
	}
	imbalance = l.convert(e.Imbalance, imbalance, number, "imbalance")
	d = d.having(d.identifiers(), components{measure("bool_var", outcome), measure("imbalance", imbalance)}).settled(d.name)
	made := d.measures()
	outcome = made[0].value

	c := l.newCheck(l.current.name, d, e.Value, e.Outcome, nil)
	if e.Code != nil {
		c.Rule.Name = c.Rule.Message
	}
	panel, shown := l.newPanel(c), fn.NullOf(fn.StringType)
	if e.Imbalance != nil {
		shown = made[1:].listing()
	}
	l.Examine(c.Rule, d.rel)
	newVerdict(d, fn.Int(0), outcome, shown, d.identifiers()).report(panel)
	if e.Output == "invalid" {
		d = d.where(fn.Not(outcome))
	}
	return l.distinct(e, d.having(d.components, errorMeasures(outcome, literal(e.Code), literal(e.Level))))
}

func (l *lowering) ruleset(name *syntax.Name, s *scope) *syntax.Ruleset {
	name = s.actual(name)
	r, ok := l.rulesets.find(name)
	if !ok {
		l.fail(name, "there is no ruleset %s%s", name, program.DidYouMean(name.Text, l.rulesets.names()))
	}
	return r
}

func (l *lowering) rulesetCall(e *syntax.RulesetCall, s *scope) *dataset {
	d, r := l.dataset(e.Dataset, s, e.Operator), l.ruleset(e.Ruleset, s)
	if (r.Subject == nil) != (e.Operator == "check_datapoint") {
		l.fail(e.Ruleset, "%s cannot use %s, which is %s", e.Operator, r.Name, sortOf(r))
	}
	if len(e.Components) != len(r.Variables) && (r.OnDomains || e.Components != nil) {
		l.fail(e, "%s needs %d components for the signature of %s, not %d", e.Operator, len(r.Variables), r.Name, len(e.Components))
	}
	variables := make(components, len(r.Variables))
	for i, v := range r.Variables {
		var given *syntax.Name
		if e.Components != nil {
			given = e.Components[i]
		}
		if !r.OnDomains {
			d = l.expecting(d, &scope{}, v.Name)
		}
		variables[i] = d.components[l.associate(e, d, r, v.Name, given, s)]
	}
	if r.Subject == nil {
		return l.checkDataPoints(e, d, r, variables)
	}
	h := l.newHierarchy(e, d, r, variables, s)
	if e.Operator == "hierarchy" {
		return h.compute()
	}
	return h.check()
}

// associate returns the position of the component that stands for a variable or value domain of a ruleset.
func (l *lowering) associate(e *syntax.RulesetCall, d *dataset, r *syntax.Ruleset, declared, given *syntax.Name, s *scope, roles ...format.Role) int {
	if given == nil {
		// A mistake is that of the call, since the ruleset may suit other datasets.
		wanted := *declared
		wanted.At = e.Dataset.Span()
		return l.find(d, &wanted, &scope{}, roles...)
	}
	i := l.find(d, given, s, roles...)
	c := d.components[i]
	domain, isKnown := l.domains.find(declared)
	switch {
	case !r.OnDomains && !declared.Is(c.name):
		l.fail(given, "%s is defined on the variable %s here, not on %s", r.Name, declared, c.name)
	case r.OnDomains && isKnown && c.domain != nil && !within(c.domain, declared):
		l.fail(given, "%s is on the value domain %s, not %s", c.name, c.domain.Name, declared)
	case r.OnDomains && isKnown:
		l.convert(given, c.value, domain.Kind, "the value domain "+domain.Name)
	}
	return i
}

// checkSignature reports the names in a ruleset's conditions that can stand for nothing, whatever it is applied to.
func (u *unit) checkSignature(r *syntax.Ruleset, reporter *program.Reporter) {
	s := ruleScope(r, make(components, len(r.Variables)), nil)
	for _, name := range r.Operands {
		_, isVariable := s.bound.find(name)
		_, isScalar := u.scalars.find(name)
		if _, isResult := u.results.find(name); !isVariable && !isScalar && !isResult {
			reporter.Errorf(name.At, "%s", s.notBound(name))
		}
	}
}

// ruleScope returns the scope of a ruleset's conditions, in which its signature stands for some components.
func ruleScope(r *syntax.Ruleset, variables components, frame *program.Frame) *scope {
	s := &scope{data: &dataset{}, closed: true, frame: frame}
	for i, v := range r.Variables {
		s.bound.add(v.Alias.Text, variables[i])
	}
	for i, v := range r.Variables {
		if v.Alias != v.Name {
			s.bound.add(v.Name.Text, variables[i])
		}
	}
	return s
}

func ruleName(r *syntax.Ruleset, i int) string {
	if name := r.Rules[i].Name; name != nil {
		return name.Text
	}
	return strconv.Itoa(i + 1)
}

// implies is a rule's outcome under its when: true where that is false, and unknown where that is.
func implies(when, outcome fn.Expr) fn.Expr {
	return fn.Cast(fn.Case(fn.Null, fn.When{Test: when, Then: outcome}, fn.When{Test: fn.Not(when), Then: fn.True}), fn.BooleanType)
}

// guarded evaluates a condition that is computed only for some rows.
func (l *lowering) guarded(e syntax.Expr, s *scope) fn.Expr {
	if e == nil {
		return fn.True
	}
	l.current.branches++
	defer func() { l.current.branches-- }()
	return l.condition(e, s, "a rule")
}

func (l *lowering) checkDataPoints(e *syntax.RulesetCall, d *dataset, r *syntax.Ruleset, variables components) *dataset {
	s := ruleScope(r, variables, &program.Frame{Rel: d.rel})
	checks, outcomes, shown := make([]program.Check, len(r.Rules)), make(components, len(r.Rules)), make([]fn.When, len(r.Rules))
	for i, rule := range r.Rules {
		s.used = &components{}
		outcomes[i] = measure(ruleName(r, i), implies(l.guarded(rule.When, s), l.guarded(rule.Condition, s)))
		checks[i], shown[i] = l.newCheck(outcomes[i].name, d, rule, rule.Outcome, s.used.names()), fn.When{Test: fn.Int(i), Then: s.used.listing()}
		l.Examine(checks[i].Rule, d.rel)
	}
	panel := l.newPanel(checks...)

	var parts []*dataset
	for first, size := 0, l.PassSize(d.rel, len(outcomes)); first < len(outcomes); first += size {
		end := min(first+size, len(outcomes))
		rows, rule, outcome := l.spread(d, outcomes[first:end], first, e.Output == "all" || e.Output == "all_measures")
		parts = append(parts, newVerdict(rows, rule, outcome, fn.Switch(rule, fn.NullOf(fn.StringType), shown[first:end]...), d.identifiers(), d.measures()).dataset)
	}
	v := verdict{union(parts...)}
	v.report(panel)
	return l.labelled(e, r, v, nil)
}

// spread returns a row for each data point and outcome, or only for those that are not true.
func (l *lowering) spread(d *dataset, outcomes components, firstRule int, all bool) (rows *dataset, rule, outcome fn.Expr) {
	defs := outcomes.defs()
	if !all {
		rel, position := l.Failures(d.rel, defs)
		frame := &program.Frame{Rel: rel}
		rule = frame.Let("rule", fn.Add(fn.Cast(fn.Abs(position), fn.CountType(float64(len(defs)))), fn.Int(firstRule-1)))
		outcome = frame.Let("outcome", fn.If(fn.Compare(position, fn.Greater, fn.Int(0)), fn.False, fn.Null))
		return d.on(frame.Rel), rule, outcome
	}
	rules, each := make([]fn.Expr, len(defs)), make([]fn.When, len(defs))
	for i, def := range defs {
		rules[i], each[i] = fn.Int(firstRule+i), fn.When{Test: fn.Int(firstRule + i), Then: def.Column}
	}
	expanded := program.NewExpand(program.NewExtend(d.rel, defs...), "rule", rules)
	frame := &program.Frame{Rel: expanded}
	outcome = frame.Let("outcome", fn.Switch(expanded.Column, fn.Null, each...))
	return d.on(frame.Rel), expanded.Column, outcome
}

// labelled returns the result of checking a ruleset. The measures in extra are given whatever the output is.
func (l *lowering) labelled(e *syntax.RulesetCall, r *syntax.Ruleset, v verdict, extra components) *dataset {
	levels := make([]fn.Expr, len(r.Rules))
	for i, rule := range r.Rules {
		levels[i] = literal(rule.Level)
	}
	mixed := slices.ContainsFunc(levels, func(x fn.Expr) bool { return x.Type().Kind == text || x.Type().Kind == boolean })
	rows := make([][]fn.Expr, len(r.Rules))
	for i, rule := range r.Rules {
		if mixed {
			levels[i] = fn.Text(levels[i])
		}
		rows[i] = []fn.Expr{fn.Int(i), fn.Str(ruleName(r, i)), fn.Text(literal(rule.Code)), levels[i]}
	}
	d, outcome := v.result(), v.value(outcomeAt)
	measures := d.measures()
	switch measures = measures[:len(measures)-len(extra)]; e.Output {
	case "all":
		measures = components{measure("bool_var", outcome)}
	case "all_measures":
		measures = append(measures, measure("bool_var", outcome))
	default:
		d = d.where(fn.Not(outcome))
	}
	d, legend := lookUpRow(d, v.value(ruleAt), rows, "ruleid", "errorcode", "errorlevel")
	ruleID := components{{name: "ruleid", role: format.Identifier, value: legend[0]}}
	return l.distinct(e, d.having(d.identifiers(), ruleID, measures, extra, errorMeasures(outcome, legend[1], legend[2]), d.viral()))
}

// constants returns rows of constants as a relation, and its columns.
func constants(rows [][]fn.Expr, names ...string) (program.Rel, []fn.Expr) {
	columns, xs := make([]*program.Column, len(names)), make([]fn.Expr, len(names))
	for i, name := range names {
		columns[i] = program.NewColumn(name, format.Type{})
		xs[i] = columns[i]
	}
	return program.NewValues(columns, rows), xs
}

// lookUpRow joins to d the row of constants that starts with key, and returns its other columns.
func lookUpRow(d *dataset, key fn.Expr, rows [][]fn.Expr, names ...string) (*dataset, []fn.Expr) {
	rel, columns := constants(rows, append([]string{"key"}, names...)...)
	return d.on(program.NewJoin(program.Lookup, d.rel, rel, fn.Eq(key, columns[0]))), columns[1:]
}
