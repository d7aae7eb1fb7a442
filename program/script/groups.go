package script

import (
	"slices"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// groups is a relation with a row for each group of records, and its keys there.
type groups struct {
	program.Frame
	keys []fn.Expr
}

// groupBy starts the groups of rel. The aggregate takes what is computed for each.
func groupBy(rel program.Rel, keys []fn.Expr) (*groups, *program.Aggregate) {
	aggregate := program.NewAggregate(rel, program.DefineAll(keys)...)
	return &groups{program.Frame{Rel: aggregate}, program.Columns(aggregate.Keys)}, aggregate
}

// onto returns rel with the columns of each row's group, by its keys there.
func (g *groups) onto(rel program.Rel, keys []fn.Expr) program.Rel {
	return program.NewJoin(program.Lookup, rel, g.Rel, program.SameKeys(keys, g.keys))
}

// copy returns the same groups under new keys, with a new column for each of xs, so that they can be joined again.
func (g *groups) copy(xs ...fn.Expr) (*groups, []fn.Expr) {
	keys, defs := program.DefineAll(g.keys), program.DefineAll(xs)
	return &groups{program.Frame{Rel: program.NewProject(g.Rel, slices.Concat(keys, defs)...)}, program.Columns(keys)}, program.Columns(defs)
}

// cells returns the values of some fields, each followed by its Unread. Cells
// that could not be read are null, but two of them differ if their texts do.
func cells(d *program.Dataset, fields []int) []fn.Expr {
	var xs []fn.Expr
	for _, i := range fields {
		xs = append(xs, d.Fields[i].Value, d.Fields[i].Unread)
	}
	return xs
}

// groupedBy returns a dataset of the distinct cells that d has in some fields, and the groups behind it.
func groupedBy(d *program.Dataset, fields []int) (*program.Dataset, *program.Aggregate) {
	result := &program.Dataset{Name: d.Name}
	// With no key at all, even no records would make a group.
	defs := []program.Def{program.Define("group", fn.True)}
	for _, i := range fields {
		f := d.Fields[i]
		f.Origin = nil
		result.Fields = append(result.Fields, f)
	}
	result.Remap(func(name string, x fn.Expr) fn.Expr {
		defs = append(defs, program.Define(name, x))
		return defs[len(defs)-1].Column
	})
	if len(defs) > 1 {
		defs = defs[1:]
	}
	groups := program.NewAggregate(d.Rel, defs...)
	result.Rel, result.Keys = groups, others(result)
	return result, groups
}

// repeatedKeys is groupedBy for the cells that several records share.
func repeatedKeys(d *program.Dataset, fields []int) *program.Dataset {
	result, groups := groupedBy(d, fields)
	result.Rel = program.NewFilter(groups, several(countIn(groups, fn.True)))
	return result
}

// seesNoRepeats reports whether there is data, in which no two rows of rel agree on some keys.
func (l *lowering) seesNoRepeats(rel program.Rel, keys []fn.Expr) bool {
	groups := program.NewAggregate(rel, program.DefineAll(keys)...)
	seen := l.Observer(&program.Frame{Rel: groups})(fn.MaxOf(countIn(groups, fn.True)))
	return seen != nil && (seen[0] == nil || format.Int(seen[0]) <= 1)
}

// countIn adds to groups the number of rows in each for which a test is true.
func countIn(groups *program.Aggregate, test fn.Expr) fn.Expr {
	return groups.Reduce("records", fn.CountWhere(test, groups.Input.Size().Most))
}

func several(count fn.Expr) fn.Expr { return fn.Compare(count, fn.Greater, fn.Int(1)) }
