package query

import (
	"slices"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A grouping is what the aggregates of one SELECT are added to.
type grouping struct {
	*program.Aggregate
	members *scope
	// keys has the column of each key, by its signature.
	keys map[string]fn.Expr
	// computed is set if some key is more than a field.
	computed bool
}

// An aggregate is a function of a group's values that are not null.
type aggregate struct {
	// kind is what it takes; Null for any.
	kind format.Kind
	of   func(fn.List) fn.Expr
}

var aggregates = map[string]aggregate{
	"COUNT":       {format.Null, fn.List.CountPresent},
	"MIN":         {format.Null, fn.List.Min},
	"MAX":         {format.Null, fn.List.Max},
	"BOOL_AND":    {format.Boolean, fn.List.Min},
	"EVERY":       {format.Boolean, fn.List.Min},
	"BOOL_OR":     {format.Boolean, fn.List.Max},
	"SUM":         {format.Number, fn.List.Sum},
	"AVG":         {format.Number, fn.List.Mean},
	"MEAN":        {format.Number, fn.List.Mean},
	"MEDIAN":      {format.Number, fn.List.Median},
	"MAD":         {format.Number, fn.List.MedianDeviation},
	"STDDEV":      {format.Number, fn.List.StandardDeviation},
	"STDDEV_SAMP": {format.Number, fn.List.StandardDeviation},
	"STDDEV_POP":  {format.Number, func(l fn.List) fn.Expr { return builtIn("sqrt").Call([]fn.Expr{populationVariance(l)}, fn.NoData) }},
	"VARIANCE":    {format.Number, sampleVariance},
	"VAR_SAMP":    {format.Number, sampleVariance},
	"VAR_POP":     {format.Number, populationVariance},
}

func sampleVariance(l fn.List) fn.Expr {
	deviation := l.StandardDeviation()
	return fn.Mul(deviation, deviation)
}

func populationVariance(l fn.List) fn.Expr {
	n := l.CountPresent()
	return fn.If(fn.Eq(n, fn.Int(1)), fn.Int(0), fn.Div(fn.Mul(sampleVariance(l), fn.Sub(n, fn.Int(1))), n))
}

func (l *lowering) hasAggregate(node sqlparser.SQLNode) (found bool) {
	visit(node, func(node sqlparser.SQLNode) bool {
		if call, ok := node.(*sqlparser.FuncExpr); ok && aggregates[l.word(call.Name)].of != nil {
			found = true
		}
		_, isSubquery := node.(*sqlparser.Subquery)
		return !isSubquery
	})
	return found
}

// group returns the scope of the groups of some rows, which come in the order of their keys.
func (l *lowering) group(by sqlparser.GroupBy, items []item, members *scope) *scope {
	members.clause = "GROUP BY"
	g := &grouping{members: members, keys: map[string]fn.Expr{}}
	values, signatures := slices.Clone(members.outer), []string{}
	for _, e := range by {
		key := item{expr: e}
		if i := l.numbered(e, items); i >= 0 {
			key = items[i]
		} else if i := l.named(e, items); i >= 0 && l.candidates(e.(*sqlparser.ColName), members.table) == nil {
			key = items[i]
		}
		_, isField := key.expr.(*sqlparser.ColName)
		g.computed = g.computed || !isField
		values, signatures = append(values, l.item(key, members)), append(signatures, l.itemSignature(key, members))
	}
	members.clause = "another aggregate"
	g.Aggregate = program.NewAggregate(members.Rel, groupKeys(values)...)
	all := program.Columns(g.Keys)
	outer, keys := all[:len(members.outer)], all[len(members.outer):]
	for i, signature := range signatures {
		g.keys[signature] = keys[i]
	}
	t := &table{Frame: program.Frame{Rel: g.Aggregate}, columns: members.columns, order: inOrderOf(keys), row: fn.Null, outer: outer}
	if len(by) == 0 && len(outer) > 0 {
		// There is one group for each row of the outer query, even an empty one.
		t.Rel, t.outer = members.around.domain, program.Columns(members.around.domain.Keys)
		t.Attach(g.Aggregate, t.outer)
	}
	return &scope{table: t, groups: g, around: members.around}
}

func (l *lowering) aggregate(e *sqlparser.FuncExpr, a aggregate, s *scope) fn.Expr {
	name := l.token(e.Name)
	if s.groups == nil {
		return l.errorf(name.Span, "an aggregate cannot stand in %s", s.clause)
	}
	if len(e.Exprs) != 1 {
		return l.errorf(l.span(e), "%s takes one value", name.Text)
	}
	g, x := s.groups, fn.True
	if _, isStar := e.Exprs[0].(*sqlparser.StarExpr); !isStar || !name.Is("COUNT") || e.Distinct {
		arg := l.arguments(e)
		if arg == nil {
			return fn.Null
		}
		x = l.expect(arg[0], l.value(arg[0], g.members), a.kind, name.Text)
	}
	if e.Distinct {
		x = fn.Comparable(typed(x))[0]
		if name.Is("COUNT") {
			g.Input = g.members.Rel
			return fn.Coalesce(g.Reduce("count", fn.CountDistinct(x, g.Input.Size().Most)), fn.Int(0))
		}
		repeat := program.Define("repeat", fn.RowNumber(g.members.Rel.Size().Most))
		partition := []fn.Expr{x}
		for _, key := range g.Keys {
			partition = append(partition, key.Expr)
		}
		g.members.Rel = program.NewWindow(g.members.Rel, repeat, partition, nil)
		x = fn.If(fn.Eq(repeat.Column, fn.Int(1)), x, fn.Null)
	}
	g.Input = g.members.Rel // which may have gained columns
	return a.of(fn.List{g.Members(name.Text, x, fn.True, nil)})
}
