package program

import (
	fn "github.com/editgo/edit-go/functions"
)

// A Panel is rules whose outcomes a front end works out itself, as rows that
// name a rule by its position from 0. An unknown outcome is counted, but is no finding.
type Panel struct {
	plan *Plan
	log  *Log
	// The checks of the first rule have these codes, and those of the others follow on.
	failed, unknown, examined int
}

// NewPanel adds the rules of some checks, which need no Condition and no texts.
func (b *Builder) NewPanel(log *Log, checks []Check) *Panel {
	add := func(log *Log, examines bool) (first int) {
		first = len(b.plan.checks) + 1
		for _, c := range checks {
			c.Log, c.examines = log, examines
			b.plan.checks = append(b.plan.checks, c)
		}
		return first
	}
	for _, c := range checks {
		b.AddRule(c.Rule)
	}
	return &Panel{b.plan, log, add(log, false), add(nil, false), add(nil, true)}
}

// Report takes the rows of rel whose outcome is false as findings, and counts those where it is unknown.
func (p *Panel) Report(rel Rel, rule, outcome, row, keys, values fn.Expr) {
	p.log.add(NewFilter(rel, fn.Not(outcome)), fn.Add(rule, fn.Int(p.failed)), row, keys, values)
	p.plan.countFailures(NewFilter(rel, fn.IsNull(outcome)), fn.Sub(fn.Int(-p.unknown), rule))
}

// Examine counts each row of rel as so many that its rule examined.
func (p *Panel) Examine(rel Rel, rule, weight fn.Expr) {
	p.plan.counters = append(p.plan.counters, counter{rel: rel, code: fn.Add(rule, fn.Int(p.examined)), weight: weight})
}
