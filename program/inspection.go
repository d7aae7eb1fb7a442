package program

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// PassSize is the most checks or changes that share one pass over their rows.
// Engines plan a larger pass more slowly than two.
const PassSize = 128

// codeType is the type of the number of a check or change.
var codeType = format.Digits(format.Integer, 9, 0)

// An Inspection gathers the checks and changes on one frame, so that they share a pass.
type Inspection struct {
	builder *Builder
	frame   *Frame
	row     fn.Expr
	checks  []int
	changes []int
}

// Inspect starts an inspection of a frame, in which row is a finding's ROW.
func (b *Builder) Inspect(frame *Frame, row fn.Expr) *Inspection {
	return &Inspection{builder: b, frame: frame, row: row}
}

// Check adds a check.
func (in *Inspection) Check(c Check) {
	if c.Condition != fn.True {
		plan := in.builder.plan
		c.inspection = in
		plan.checks = append(plan.checks, c)
		in.checks = append(in.checks, len(plan.checks))
	}
}

// Change adds a change.
func (in *Inspection) Change(c Change) {
	if c.Changed != fn.False {
		log := &in.builder.changes
		log.changes = append(log.changes, c)
		in.changes = append(in.changes, len(log.changes))
	}
}

// Close adds what was gathered to the logs. The inspection may then gather more.
func (in *Inspection) Close() {
	b := in.builder
	for len(in.checks) > 0 {
		log := b.plan.checks[in.checks[0]-1].Log
		elsewhere := func(code int) bool { return b.plan.checks[code-1].Log != log }
		for codes := range slices.Chunk(slices.DeleteFunc(slices.Clone(in.checks), elsewhere), PassSize) {
			in.findFailures(log, codes)
		}
		in.checks = slices.DeleteFunc(in.checks, func(code int) bool { return !elsewhere(code) })
	}
	for codes := range slices.Chunk(in.changes, PassSize) {
		in.findChanges(codes)
	}
	in.changes = nil
}

// findFailures first drops the rows that pass every check, which are nearly
// all, and only then works out which checks the others fail. A failure has its
// check's code, negated if the outcome is unknown.
func (in *Inspection) findFailures(log *Log, codes []int) {
	plan := in.builder.plan
	var outcomes []Def
	var failures, keys, values []fn.Expr
	for _, code := range codes {
		c := plan.checks[code-1]
		def := Define(c.Rule.Name, fn.Cast(c.Condition, fn.BooleanType))
		outcome := def.Column
		outcomes, keys, values = append(outcomes, def), append(keys, c.Keys), append(values, c.Values)
		failures = append(failures, fn.Switch(outcome, fn.Int(-code),
			fn.When{Test: fn.True, Then: fn.Null}, fn.When{Test: fn.False, Then: fn.Int(code)}))
	}
	suspects := NewFilter(NewExtend(in.frame.Rel, outcomes...), fn.Not(fn.IsTrue(fn.And(Columns(outcomes)...))))
	failed, code := byCode(suspects, failures)
	if log == nil {
		plan.countFailures(failed, code)
		return
	}
	check := fn.Abs(code)
	log.add(failed, code, in.row, pick(check, codes, keys), pick(check, codes, values))
}

func (in *Inspection) findChanges(codes []int) {
	log := &in.builder.changes
	var tests []Def
	var marks, keys, old, assigned []fn.Expr
	for _, code := range codes {
		c := log.changes[code-1]
		test := Define(c.Field+"_changed", c.Changed)
		tests, marks = append(tests, test), append(marks, fn.If(test.Column, fn.Int(code), fn.NullOf(codeType)))
		keys, old, assigned = append(keys, c.Keys), append(old, c.Old), append(assigned, c.New)
	}
	changed, code := byCode(NewFilter(NewExtend(in.frame.Rel, tests...), fn.Or(Columns(tests)...)), marks)
	log.add(changed, code, in.row, pick(code, codes, keys), pick(code, codes, old), pick(code, codes, assigned))
}

// byCode gives a row for each code that is not null. Every row of rel has at least one.
func byCode(rel Rel, codes []fn.Expr) (Rel, fn.Expr) {
	if len(codes) == 1 {
		return rel, codes[0]
	}
	expanded := NewExpand(rel, "code", codes)
	return expanded, expanded.Column
}

// pick returns the text that belongs to a row's code.
func pick(code fn.Expr, codes []int, texts []fn.Expr) fn.Expr {
	usual := texts[len(texts)-1]
	var others []fn.When
	for i, text := range texts {
		if text != usual {
			others = append(others, fn.When{Test: fn.Int(codes[i]), Then: text})
		}
	}
	return fn.Switch(code, usual, others...)
}
