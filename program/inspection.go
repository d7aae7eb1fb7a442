package program

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

// PassSize is the most checks or changes that share one pass over their rows.
// Engines plan a larger pass more slowly than two.
const PassSize = 128

// ManyRows is the size from which a statement keeps all threads busy. Below it, time goes to planning, on one thread.
const ManyRows = 100_000

// PassSize returns how many of some checks on rel are to share a pass.
func (b *Builder) PassSize(rel Rel, checks int) int {
	const fewest = 32 // that are worth a second statement
	_, isInput := rel.(*Scan)
	if isInput && rel.Size().Most < ManyRows && b.binding.SideBySide && fewest <= checks && checks < PassSize {
		return (checks + 1) / 2 // to be planned side by side
	}
	return PassSize
}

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
		own := slices.DeleteFunc(slices.Clone(in.checks), elsewhere)
		for _, codes := range in.passes(own) {
			in.findFailures(log, codes)
		}
		in.checks = slices.DeleteFunc(in.checks, func(code int) bool { return !elsewhere(code) })
	}
	for codes := range slices.Chunk(in.changes, PassSize) {
		in.findChanges(codes)
	}
	in.changes = nil
}

// passes divides some checks into those that are to share a pass.
func (in *Inspection) passes(codes []int) [][]int {
	b, rel := in.builder, in.frame.Rel
	if _, isInput := rel.(*Scan); isInput && b.wantsShortCode(rel) {
		return b.narrowPasses(codes)
	}
	return slices.Collect(slices.Chunk(codes, b.PassSize(rel, len(codes))))
}

func (in *Inspection) findFailures(log *Log, codes []int) {
	rel, code, keys, values := in.failures(codes)
	if log == nil {
		in.builder.plan.countFailures(rel, code)
		return
	}
	log.add(rel, code, in.row, keys, values)
}

// failures returns a row for each failure of some checks, with its check's code, negated if the outcome is unknown.
func (in *Inspection) failures(codes []int) (_ Rel, code, keysText, valuesText fn.Expr) {
	plan := in.builder.plan
	var outcomes []Def
	var keys, values []fn.Expr
	for _, code := range codes {
		c := plan.checks[code-1]
		outcomes = append(outcomes, Define(c.Rule.Name, fn.Cast(c.Condition, fn.BooleanType)))
		keys, values = append(keys, c.Keys), append(values, c.Values)
	}
	rel, position := in.builder.Failures(in.frame.Rel, outcomes)
	failed := &Frame{rel}
	check := failed.Let("check", codeAt(fn.Abs(position), codes))
	code = fn.If(fn.Compare(position, fn.Less, fn.Int(0)), fn.Neg(check), check)
	return failed.Rel, code, pick(check, codes, keys), pick(check, codes, values)
}

func (in *Inspection) findChanges(codes []int) {
	log := &in.builder.changes
	var unchanged []Def
	var keys, old, assigned []fn.Expr
	for _, code := range codes {
		c := log.changes[code-1]
		unchanged = append(unchanged, Define(c.Field+"_kept", fn.Not(fn.IsTrue(c.Changed))))
		keys, old, assigned = append(keys, c.Keys), append(old, c.Old), append(assigned, c.New)
	}
	rel, position := in.builder.Failures(in.frame.Rel, unchanged)
	changed := &Frame{rel}
	code := changed.Let("change", codeAt(position, codes))
	log.add(changed.Rel, code, in.row, pick(code, codes, keys), pick(code, codes, old), pick(code, codes, assigned))
}

// codeAt returns the code at a position, from 1, among some that rise.
func codeAt(position fn.Expr, codes []int) fn.Expr {
	first := codes[0]
	if len(codes) == 1 {
		return fn.Int(first)
	}
	var others []fn.When
	for i, code := range codes {
		if code != first+i {
			others = append(others, fn.When{Test: fn.Int(i + 1), Then: fn.Int(code)})
		}
	}
	position = fn.Cast(position, fn.CountType(float64(len(codes))))
	return fn.Switch(position, fn.Add(position, fn.Int(first-1)), others...)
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
