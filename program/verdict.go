package program

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
)

// Verdicts leads from the records of a dataset to the inspections that they have
// been through. The clones of a dataset share it. It adds nothing to a run: only
// Split turns it into a query.
type Verdicts struct {
	list []verdict
	// choices are the steps so far that kept one of several records of a table.
	choices []choice
}

// A verdict says that a record belongs to the row of an inspection that has the same keys.
type verdict struct {
	inspection *Inspection
	// own has the keys in the dataset's frame, and theirs in the inspection's. The
	// first is TRUE, and becomes null in a record that comes from elsewhere.
	own, theirs []fn.Expr
}

// JoinVerdicts returns all the verdicts of some datasets, apart from those that any gets later.
func JoinVerdicts(all ...*Verdicts) *Verdicts {
	joined := &Verdicts{}
	for _, v := range all {
		if v != nil {
			joined.list = append(joined.list, v.list...)
			joined.choices = append(joined.choices, v.choices...)
		}
	}
	return joined
}

func (v *Verdicts) remapped(replace func(name string, x fn.Expr) fn.Expr) *Verdicts {
	mapped := JoinVerdicts(v)
	for i := range mapped.list {
		own := slices.Clone(mapped.list[i].own)
		for j, x := range own {
			own[j] = replace("inspected", x)
		}
		mapped.list[i].own = own
	}
	return mapped
}

// Moved returns v for its records as they are in one input of a stack.
func (v *Verdicts) Moved(s *Stack, input int) *Verdicts {
	d := Dataset{Verdicts: v}
	d.Remap(func(name string, x fn.Expr) fn.Expr { return s.Only(input, name, x) })
	return d.Verdicts
}

// InspectRecords starts an inspection of a frame that has the records of d.
func (b *Builder) InspectRecords(d *Dataset, frame *Frame) *Inspection {
	identity := []fn.Expr{d.Row}
	if n := len(d.Order); n == 0 || d.Order[n-1].Expr != d.Row {
		// ROW may be null or repeated. Records that agree in all of this have the same findings.
		for _, key := range d.Order {
			identity = append(identity, key.Expr)
		}
		for _, f := range d.Fields {
			identity = append(identity, f.Value, f.Unread)
		}
	}
	return b.Inspect(frame, d.Row).Judges(d, identity, identity)
}

// Judges makes a finding on a row of the inspection count against the records of
// d whose own keys agree with that row's. It returns the inspection.
func (in *Inspection) Judges(d *Dataset, own, theirs []fn.Expr) *Inspection {
	if v := d.Verdicts; v != nil {
		present := []fn.Expr{fn.True}
		v.list = append(v.list, verdict{in, slices.Concat(present, own), slices.Concat(present, theirs)})
	}
	return in
}

// Checked makes d, as it is at the end of the program, one that Split can part.
func (b *Builder) Checked(d *Dataset) { b.plan.Checked = append(b.plan.Checked, d) }

// Split returns the records of d that have no Error finding, and the others. The plan must have been tallied.
func (p *Plan) Split(d *Dataset) (valid, invalid *Dataset) {
	valid, invalid = d.Clone(), d.Clone()
	rel, rejected := p.judged(d)
	valid.Rel, invalid.Rel = NewFilter(rel, fn.Not(rejected)), NewFilter(rel, rejected)
	return valid, invalid
}

// judged returns the records of d, and whether each has an Error finding.
func (p *Plan) judged(d *Dataset) (Rel, fn.Expr) {
	frame, rejected := d.Frame, fn.False
	for _, v := range JoinVerdicts(d.Verdicts).list {
		if rel, keys := p.rejected(v); rel != nil {
			groups := NewAggregate(rel, DefineAll(keys)...)
			frame.Attach(groups, v.own)
			rejected = fn.Or(rejected, fn.IsNotNull(groups.Keys[0].Column))
		}
	}
	return frame.Rel, rejected
}

// rejected returns the rows of an inspection that have an Error finding, with their keys; nil if there are none.
func (p *Plan) rejected(v verdict) (Rel, []fn.Expr) {
	var codes, conditions []fn.Expr
	var logs []*Log
	for i, c := range p.checks {
		if c.inspection == v.inspection && c.Log != nil && c.Rule.Severity == Error && c.Rule.Findings > 0 {
			codes, conditions = append(codes, fn.Int(i+1)), append(conditions, c.Condition)
			if !slices.Contains(logs, c.Log) {
				logs = append(logs, c.Log)
			}
		}
	}
	switch {
	case codes == nil:
		return nil, nil
	case slices.Equal(v.theirs[1:], []fn.Expr{v.inspection.row}):
		// The findings name their records, so no rule has to run again.
		found := p.Findings(0, logs...).Brief
		code, row := found.Defs[0].Expr, found.Defs[1].Expr
		return NewFilter(found.Rel, fn.In(fn.Abs(code), codes...)), []fn.Expr{fn.True, row}
	}
	return NewFilter(v.inspection.frame.Rel, fn.Not(fn.IsTrue(fn.And(conditions...)))), v.theirs
}
