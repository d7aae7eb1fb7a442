package script

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

const ambiguousMessage = "several records match a cell that the rule names"

func (v *validator) vertical(r *rule) {
	name := signature("VERTICAL", r.keys, r.transposed)
	if r.assigns() {
		name += "assigning" // it adds columns that no other rule needs stored
	}
	p := v.join(r, name, func() *pass { return v.transpose(r) })
	if p == nil {
		return
	}
	unambiguous := v.checkAmbiguity(r, p)
	then, otherwise := v.check(r, p, unambiguous)
	if !r.assigns() {
		return
	}

	first := p.transposition
	then, otherwise = first.frame.Let("then", then), first.frame.Let("else", otherwise)
	p.inspection.Close()
	decided := first.frame.Rel
	for i, a := range slices.Concat(r.then, r.otherwise) {
		where := then
		if i >= len(r.then) {
			where = otherwise
		}
		// Each assignment sees the ones before it, so each has its own transposition.
		t := first
		if i > 0 {
			t = v.transpose(r).transposition
			where = lookupByKeys(&t.frame, t.groupValues(), decided, first.groupValues(), where)[0]
		}
		v.assignCell(r, t, a, where)
	}
}

// checkAmbiguity adds the finding for groups in which a cell that the rule names
// matches several records, and returns where there is none.
func (v *validator) checkAmbiguity(r *rule, p *pass) (unambiguous fn.Expr) {
	t := p.transposition
	if t.dataset.UniqueOn(t.keys) {
		return fn.True
	}
	var tests, texts []fn.Expr
	seen := map[string]bool{}
	inspect(r.expressions(), func(e expr) {
		cell, ok := e.(*cellExpr)
		if !ok {
			return
		}
		_, selections := t.resolve(cell)
		for _, s := range selections {
			if s.single && !seen[s.id] {
				several := fn.Compare(t.records(s), fn.Greater, fn.Int(1))
				seen[s.id], tests = true, append(tests, several)
				texts = append(texts, fn.If(several, fn.Concat(fn.Str("; "), t.keyText(s, t.across)), fn.Null))
			}
		}
	})
	unambiguous = fn.Not(fn.Or(tests...))
	p.inspection.Check(program.Check{
		Rule: r.plan, Log: v.log, Message: ambiguousMessage, Condition: fn.If(unambiguous, fn.True, fn.Null),
		Keys: p.keys(), Values: fn.From(fn.Concat(texts...), fn.Int(len("; ")+1)),
	})
	return unambiguous
}

// expressions returns every expression in the body of r.
func (r *ruleDecl) expressions() []expr {
	var all []expr
	if r.condition != nil {
		all = append(all, r.condition)
	}
	if r.message != nil {
		all = append(all, r.message.values...)
	}
	for _, a := range slices.Concat(r.then, r.otherwise) {
		all = append(all, a.target, a.value)
	}
	return all
}

// assignCell changes the record of a cell in each group where that is true, or creates it.
func (v *validator) assignCell(r *rule, t *transposition, a assignment, where fn.Expr) {
	field, target, ok := t.target(a.target)
	if !ok {
		v.value(a.value, t.scope)
		return
	}
	d := t.dataset.Clone()
	cell := d.Fields[field]
	cell.Value, cell.Unread = t.pick(target, cell.Name, cell.Value), t.pick(target, cell.Name+"_unread", cell.Unread)
	exists := fn.Compare(t.records(target), fn.Greater, fn.Int(0))
	order := program.Ascending(t.groups.Reduce("position", fn.MinOf(d.Position())))

	inspection := v.Inspect(&t.frame, t.pick(target, "record", d.Row)).Judges(d, d.Values(t.within), t.groupValues())
	value, changed := v.assigned(r, t.scope, a, cell, where, inspection, t.keyText(target, t.keys))
	inspection.Close()

	updates := program.NewFilter(t.frame.Rel, fn.And(changed, exists))
	update := lookupByKeys(&d.Frame, d.Values(t.within), updates, t.groupValues(), fn.True, value)
	updated := fn.And(fn.IsTrue(update[0]), target.test)
	set(d, field, updated, fn.If(updated, update[1], d.Fields[field].Value))

	created := map[int]fn.Expr{field: value}
	for _, key := range t.keys {
		created[key] = t.keyValue(target, key)
	}
	d.Append(program.NewFilter(t.frame.Rel, fn.And(changed, fn.Not(exists))), order, created)
	v.write(v.decl.input, d)
}

// lookupByKeys adds to a frame some values from the row of rel, if any, that has the same keys.
func lookupByKeys(frame *program.Frame, keys []fn.Expr, rel program.Rel, relKeys []fn.Expr, values ...fn.Expr) []fn.Expr {
	right := program.NewProject(rel, program.DefineAll(slices.Concat(relKeys, values))...)
	columns := program.Columns(right.Defs)
	frame.Rel = program.NewJoin(program.Lookup, frame.Rel, right, program.SameKeys(keys, columns[:len(keys)]))
	return columns[len(keys):]
}
