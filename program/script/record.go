package script

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

const recordSignature = "RECORD"

func (v *validator) record(r *rule) {
	v.eachRecord(r, v.joinRecords(r), fn.True)
}

// joinRecords returns the pass over the step's own records.
func (v *validator) joinRecords(r *rule) *pass {
	p := v.join(r, recordSignature, func() *pass {
		d := v.input()
		p := v.recordPass(d, d.Keys)
		p.scope.records = d.Clone()
		return p
	})
	p.scope.rule = r.plan
	p.scope.unjudged = v.unjudged(r.plan, func() *program.Log { return v.log })
	return p
}

// recordPass returns a pass over the records of d, whose findings show the given keys.
func (v *validator) recordPass(d *program.Dataset, keys []int) *pass {
	// Findings share one text for as long as no key is assigned.
	var shown []fn.Expr
	var text fn.Expr
	return &pass{
		scope: v.newScope(d, &d.Frame), inspection: v.InspectRecords(d, &d.Frame), examined: d.Rel,
		keys: func() fn.Expr {
			if values := d.Values(keys); text == nil || !slices.Equal(values, shown) {
				shown, text = values, d.KeyText(keys)
			}
			return text
		},
	}
}

// eachRecord lowers the body of a rule for the records of a pass where active is true.
func (v *validator) eachRecord(r *rule, p *pass, active fn.Expr) {
	then, otherwise := v.check(r, p, active)
	for _, a := range r.then {
		v.assignField(r, p, a, then)
	}
	for _, a := range r.otherwise {
		v.assignField(r, p, a, otherwise)
	}
}

func (v *validator) assignField(r *rule, p *pass, a assignment, where fn.Expr) {
	d, i := p.scope.dataset, -1
	if target, ok := a.target.(*nameExpr); ok {
		i = v.field(d, target.name)
	} else {
		v.Errorf(a.target.span(), "only a field of the record itself can be assigned here")
	}
	if i < 0 {
		v.value(a.value, p.scope)
		return
	}
	value, changed := v.assigned(r, p.scope, a, d.Fields[i], where, p.inspection, p.keys())
	set(d, i, changed, value)
	p.wrote = true
	v.write(v.decl.input, d)
}

// assigned returns the value that a cell has after an assignment, and where that
// is a change. It adds the change, and a finding where the value does not fit.
func (v *validator) assigned(r *rule, s *scope, a assignment, cell program.Field, where fn.Expr,
	in *program.Inspection, keys fn.Expr,
) (after, changed fn.Expr) {
	x := v.expect(a.value, v.value(a.value, s), cell.Kind, cell.Name)
	if cell.Kind == format.Integer && cell.Length == 0 && x.Type().WholeDigits() > format.MaxDigits {
		cell.Length = format.MaxDigits // as in loading; a longer value would make the whole field approximate
	}
	value, fits := fn.Fit(x, cell.Field)
	if value != x || fits != fn.True || !hasOneForm(fn.CommonType(cell.Value, x)) { // it is read more than once
		x = s.frame.Let(cell.Name+"_computed", fn.If(where, x, fn.Null))
		value, fits = fn.Fit(x, cell.Field)
	}
	value = fn.Settle(value, v.Observer(s.frame))
	if value != x {
		value = s.frame.Let(cell.Name+"_rounded", value)
	}
	common := fn.CommonType(cell.Value, value)
	if cell.Value.Type().IsExact() && common.IsApproximate() {
		v.Notef("%s: after %s the numbers in %s span more than %d digits, so they are approximate", v.input().Name, r.plan.Name, cell.Name, format.MaxDigits)
	}
	fits = fn.IsNotFalse(fits)
	changed = fn.And(where, fits, fn.Not(fn.Same(value, cell.Value)))

	in.Check(program.Check{
		Rule: r.overflow, Log: v.FormatErrors, Condition: fits, Fields: []string{cell.Name}, Keys: keys,
		Message: r.plan.Name + " assigns a value that does not fit: " + program.TooLong(cell.Field),
		Values:  fn.Listing(fn.Labelled{Label: cell.Name, Value: x}),
	})
	if _, isKnown := changed.(*fn.Literal); isKnown || !hasOneForm(common) {
		changed = s.frame.Let(cell.Name+"_changed", changed)
		after = s.frame.Let(cell.Name, fn.If(changed, value, cell.Value))
	} else {
		// The cell itself shows a change, and a pass stores half as many columns.
		after = s.frame.Let(cell.Name, fn.Cast(fn.If(fn.And(where, fits), value, cell.Value), common))
		value, changed = after, fn.Not(fn.Same(after, cell.Value))
	}
	in.Change(program.Change{Rule: r.plan, Field: cell.Name, Changed: changed, Keys: keys, Old: cell.Text(), New: fn.FullText(value)})
	return after, changed
}

// hasOneForm reports whether values of t that are equal are identical, as approximate numbers need not be.
func hasOneForm(t format.Type) bool { return t.IsExact() || !t.Kind.Numeric() }

// set gives field i of d new values, and drops the unread text of the cells that have changed.
func set(d *program.Dataset, i int, changed, value fn.Expr) {
	f := &d.Fields[i]
	f.Value = d.Let(f.Name, value)
	if !fn.IsNullLiteral(f.Unread) {
		f.Unread = d.Let(f.Name+"_unread", fn.If(changed, fn.Null, f.Unread))
	}
}
