package query

import (
	"slices"

	"github.com/xwb1989/sqlparser"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// surroundings is what a subquery knows of the query that it is in. A plan has
// no correlated subqueries, so one that names outer fields is computed for all
// their distinct values at once, and then looked up by them.
type surroundings struct {
	scope *scope
	// names are the subquery's references to outer fields.
	names []*sqlparser.ColName
	// domain has their distinct values. It is nil while the names are being collected.
	domain *program.Aggregate
}

// attach repeats the rows of a subquery's FROM for each row of the domain.
func (a *surroundings) attach(t *table) {
	if a != nil && a.domain != nil {
		t.Rel, t.outer = program.NewJoin(program.Inner, t.Rel, a.domain, fn.True), program.Columns(a.domain.Keys)
	}
}

// outerReference returns the value of a name that belongs to a query around s, or nil.
func (l *lowering) outerReference(e *sqlparser.ColName, s *scope) fn.Expr {
	a := s.around
	if a == nil {
		return nil
	}
	if a.domain != nil {
		if i := slices.Index(a.names, e); i >= 0 {
			return s.outer[i]
		}
		return nil
	}
	x := l.reference(e, a.scope)
	if x == nil {
		return nil
	}
	a.names = append(a.names, e)
	return fn.NullOf(x.Type())
}

// subquery returns the rows of e, and the values in s that their outer columns must match.
func (l *lowering) subquery(e *sqlparser.Subquery, s *scope) (t *table, keys []fn.Expr) {
	if s.frame() == nil {
		l.errorf(l.span(e), "a subquery cannot stand in ON; move it to WHERE")
		return nil, nil
	}
	names, known := l.outerNames[e]
	if !known || names == nil {
		trial := &surroundings{scope: s}
		t = l.statement(e.Select, trial)
		if names, l.outerNames[e] = trial.names, trial.names; t == nil || names == nil {
			return t, nil
		}
	}
	for _, name := range names {
		keys = append(keys, fn.Comparable(l.nameValue(name, s))[0])
	}
	return l.statement(e.Select, &surroundings{s, names, program.NewAggregate(s.Rel, program.DefineAll(keys)...)}), keys
}

// oneColumn is subquery where a value is wanted of each row.
func (l *lowering) oneColumn(e *sqlparser.Subquery, s *scope) (t *table, keys []fn.Expr) {
	if t, keys = l.subquery(e, s); t != nil && len(t.columns) != 1 {
		l.errorf(l.span(e), "this subquery must have one column, not %d", len(t.columns))
		return nil, nil
	}
	return t, keys
}

// summarise groups the rows of a subquery by more than its outer values, and gives
// each row of s the group that matches keys. It returns that group's number of rows.
func summarise(t *table, more []fn.Expr, s *scope, keys []fn.Expr) (*program.Aggregate, fn.Expr) {
	groups := program.NewAggregate(t.Rel, program.DefineAll(slices.Concat(t.outer, more))...)
	s.Attach(groups, keys)
	return groups, fn.Coalesce(groups.Reduce("rows", fn.CountWhere(fn.True, t.Rel.Size().Most)), fn.Int(0))
}

func (l *lowering) exists(e *sqlparser.Subquery, s *scope) fn.Expr {
	t, keys := l.subquery(e, s)
	if t == nil {
		return fn.Null
	}
	_, rows := summarise(t, nil, s, keys)
	return fn.Compare(rows, fn.Greater, fn.Int(0))
}

func (l *lowering) scalar(e *sqlparser.Subquery, s *scope) fn.Expr {
	t, keys := l.oneColumn(e, s)
	if t == nil {
		return fn.Null
	}
	groups, rows := summarise(t, nil, s, keys)
	value := groups.Reduce(t.columns[0].name, fn.AnyOf(typed(t.columns[0].value)))
	stop := fn.Stop(value.Type().Plain(), fn.Str(l.span(e).String()+": the subquery must give one row at most, and gives "), rows)
	return fn.If(fn.Compare(rows, fn.Greater, fn.Int(1)), stop, value)
}

// inSubquery is unknown where the needle is not found, but a null on either side might have been it.
func (l *lowering) inSubquery(needle sqlparser.Expr, e *sqlparser.Subquery, s *scope) fn.Expr {
	x := l.value(needle, s)
	t, keys := l.oneColumn(e, s)
	if t == nil {
		return fn.Null
	}
	pair := fn.Comparable(l.alike([]sqlparser.Expr{needle, e}, []fn.Expr{x, t.columns[0].value})...)
	x, value := pair[0], pair[1]
	all, rows := summarise(t, nil, s, keys)
	present := all.Reduce("present", fn.CountOf(value, t.Rel.Size().Most))
	_, matches := summarise(t, []fn.Expr{value}, s, append(slices.Clip(keys), x))
	return fn.Case(fn.False,
		fn.When{Test: fn.Eq(rows, fn.Int(0)), Then: fn.False},
		fn.When{Test: fn.IsNull(x), Then: fn.Null},
		fn.When{Test: fn.Compare(matches, fn.Greater, fn.Int(0)), Then: fn.True},
		fn.When{Test: fn.Compare(present, fn.Less, rows), Then: fn.Null})
}
