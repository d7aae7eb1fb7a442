package ecl

import (
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A grouping is the groups of a crosstab, which its aggregates are added to.
type grouping struct {
	*program.Aggregate
	rows *dataset
	rank fn.Expr
	// values has what each field comes to in a group, by its expression in a row.
	values map[fn.Expr]fn.Expr
	// firsts has the fields that are taken from the first row of a group.
	firsts []fn.Expr
	// written has the keys by their text, which holds in scope.
	written map[string]scalar
	scope   *scope
	// aggregated is set once a member has used GROUP.
	aggregated bool
}

// field returns a key, or any other field as it is in the first row of a group.
func (g *grouping) field(f field) scalar {
	if g.values[f.expr] == nil {
		g.firsts = append(g.firsts, f.expr)
		g.values[f.expr] = firstOf(f, g.Aggregate, g.rank, false).expr
	}
	return f.with(g.values[f.expr])
}

// TABLE(ds [, record [, key, …] [, hint, …]])
func (l *lowering) table(e *callExpr, in *scope) value {
	args := l.arguments(e, 1, many)
	d := l.dataset(args[0], in)
	if len(args) == 1 {
		return d.reshaped(d.fields)
	}
	return l.tabulate(d, args[1], withoutHints(args[2:], d), in)
}

func (l *lowering) tabulate(d *dataset, at expr, by []expr, in *scope) *dataset {
	r := as[*record](l, at, in, "a record")
	if r.members == nil {
		return l.copied(d, r.fixed, at)
	}
	g := &grouping{rows: d.derived(), values: map[fn.Expr]fn.Expr{}, written: map[string]scalar{}, scope: in}
	g.rank = g.rows.rank()
	var keys []scalar
	var defs []program.Def
	l.forRows(d, in, func(in *scope) {
		for _, e := range by {
			key := l.scalar(e, in)
			keys, defs = append(keys, key), append(defs, program.Define("key", key.key()))
		}
	})
	g.Aggregate = program.NewAggregate(g.rows.Rel, defs...)
	for i, key := range keys {
		// The spaces at the end of a key of any length are those of the first row.
		if key.expr == defs[i].Expr {
			g.values[key.expr], g.written[by[i].span().Text()] = defs[i].Column, key.with(defs[i].Column)
		} else if key.typ.size > 0 {
			g.written[by[i].span().Text()] = scalar{typ: key.typ, expr: defs[i].Column, trimmed: true}
		}
	}
	var members fields
	l.within(&context{rows: d, groups: g}, func() { members = l.members(r, d) })
	if len(by) > 0 || g.aggregated {
		if g.firsts != nil {
			l.NeedsOrder(at.span(), "a field that is neither a key nor an aggregate", d.Rel, program.DefExprs(defs), d.order, g.firsts)
		}
		return (&dataset{Frame: program.Frame{Rel: g.Aggregate}, order: program.Ascending(program.Columns(defs)...)}).reshaped(members)
	}
	l.within(&context{rows: d}, func() { members = l.members(r, d) })
	return d.reshaped(members)
}
