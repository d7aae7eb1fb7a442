package edit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/editgo/edit-go/program"
)

// Valid returns the records of a dataset that have no Error finding, as they are
// at the end of the run. The dataset is an input, or one that a step made.
//
// A finding on a group counts against all the group's records, and that of a
// DATASET rule against none. Findings stay with a record when it is sorted,
// copied, altered, merged or unpivoted. MaxFindings makes no difference.
func (r *Result) Valid(name string) *Dataset { return r.part(r.ctx, name, true) }

// Invalid returns the records of a dataset that Valid does not.
func (r *Result) Invalid(name string) *Dataset { return r.part(r.ctx, name, false) }

// Split adds to a run's results NAME.valid and NAME.invalid, which are Valid and
// Invalid, for each dataset that has rules or breaks its format.
func Split(on bool) RunOption { return func(c *runConfig) { c.split = on } }

func (r *Result) addParts(ctx context.Context) error {
	if len(r.plan.Checked) == 0 {
		return errors.New("only the datasets of an EDIT program can be split into valid and invalid records")
	}
	for _, d := range r.plan.Checked {
		judges := func(rule *program.Rule) bool {
			return rule.Dataset == d.Name && !rule.Unjudged && (!rule.Format || rule.Findings > 0)
		}
		if slices.ContainsFunc(r.plan.Rules, judges) {
			valid, invalid := r.part(ctx, d.Name, true), r.part(ctx, d.Name, false)
			if err := cmp.Or(valid.err, invalid.err); err != nil {
				return err
			}
			r.parts = append(r.parts, valid, invalid)
		}
	}
	return nil
}

func (r *Result) part(ctx context.Context, name string, wantValid bool) *Dataset {
	whole, err := find(r.plan.Checked, "dataset", name, func(d *program.Dataset) string { return d.Name })
	if err != nil {
		return &Dataset{err: err}
	}
	for _, ties := range r.plan.SplitTies(whole) {
		if n, err := r.count(ctx, ties); err != nil || n > 0 {
			return &Dataset{err: cmp.Or(err, fmt.Errorf("cannot split %s: of the records that DISTINCT found equal, some are valid and some not, "+
				"and a table has no first one; sort them by fields that tell them all apart", whole.Name))}
		}
	}
	valid, invalid := r.plan.Split(whole)
	part, suffix := invalid, ".invalid"
	if wantValid {
		part, suffix = valid, ".valid"
	}
	part.Name += suffix
	d := &Dataset{Structure: structureOf(part), result: r, plan: part}
	if d.Len, err = r.count(ctx, part.Rel); err != nil {
		return &Dataset{err: err}
	}
	return d
}
