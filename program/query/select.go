package query

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// An item is one column that a SELECT asks for.
type item struct {
	name string
	// expr is nil for a column that a star stands for, which is value.
	expr  sqlparser.Expr
	value fn.Expr
	at    program.Span
}

// statement lowers a SELECT or a UNION. around is nil unless it is a subquery in an expression.
func (l *lowering) statement(statement sqlparser.SelectStatement, around *surroundings) *table {
	switch s := statement.(type) {
	case *sqlparser.ParenSelect:
		return l.statement(s.Select, around)
	case *sqlparser.Union:
		return l.union(s)
	}
	return l.selection(statement.(*sqlparser.Select), around)
}

func (l *lowering) selection(e *sqlparser.Select, around *surroundings) *table {
	rows := l.from(e.From)
	if rows == nil {
		return nil
	}
	around.attach(rows)
	s := &scope{table: rows, around: around, clause: "WHERE"}
	if e.Where != nil {
		l.filter(e.Where.Expr, s)
	}
	items := l.items(e.SelectExprs, rows)
	if e.GroupBy != nil || e.Having != nil || l.hasAggregate(e.SelectExprs) || l.hasAggregate(e.OrderBy) {
		s = l.group(e.GroupBy, items, s)
	}
	if e.Having != nil {
		s.aliases = items
		l.filter(e.Having.Expr, s)
		s.aliases = nil
	}

	var columns []column
	for _, item := range items {
		columns = append(columns, column{name: item.name, value: s.Let(item.name, l.item(item, s))})
	}
	s.aliases = items
	selected := func(e sqlparser.Expr) int { return l.selected(e, items, s) }
	t := &table{columns: columns, row: s.row, outer: s.outer, order: s.order}
	if e.Distinct != "" {
		t.Frame = s.Frame
		t.distinct()
		l.sort(t, e.OrderBy, selected, nil)
	} else {
		l.sort(t, e.OrderBy, selected, s)
		l.carry(t, e.SelectExprs, s.table)
		t.Frame = s.Frame
	}
	l.limit(t, e.Limit)
	return t
}

func (l *lowering) filter(e sqlparser.Expr, s *scope) {
	test := l.condition(e, s)
	s.Rel = program.NewFilter(s.Rel, test)
}

func (l *lowering) items(list sqlparser.SelectExprs, rows *table) (items []item) {
	for _, e := range list {
		if e, ok := e.(*sqlparser.AliasedExpr); ok {
			items = append(items, item{name: l.heading(e, rows, len(items)+1), expr: e.Expr})
			continue
		}
		qualifier, before := l.token(e.(*sqlparser.StarExpr).TableName.Name).Text, len(items)
		for _, c := range rows.columns {
			if c.isIn(qualifier) {
				items = append(items, item{name: c.name, value: c.value, at: l.span(e)})
			}
		}
		if len(items) == before {
			l.errorf(l.span(e), "FROM has no dataset %s", qualifier)
		}
	}
	return items
}

// carry gives t the carried columns of rows that a star in list stands for. Groups have none.
func (l *lowering) carry(t *table, list sqlparser.SelectExprs, rows *table) {
	for _, e := range list {
		if star, ok := e.(*sqlparser.StarExpr); ok {
			t.open = rows.open
			for _, c := range rows.carried {
				if c.isIn(l.token(star.TableName.Name).Text) {
					t.carried = append(t.carried, c)
				}
			}
		}
	}
}

// heading returns the name of the nth column of a result: its alias, field or function, or else column_n.
func (l *lowering) heading(e *sqlparser.AliasedExpr, rows *table, n int) string {
	if !e.As.IsEmpty() {
		return l.name(e.As).Text
	}
	switch e := e.Expr.(type) {
	case *sqlparser.FuncExpr:
		return strings.ToLower(l.token(e.Name).Text)
	case *sqlparser.ColName:
		if found := l.candidates(e, rows); found != nil {
			return rows.columns[found[0]].name
		}
	}
	return fmt.Sprintf("column_%d", n)
}

func (l *lowering) item(it item, s *scope) fn.Expr {
	if it.expr != nil {
		return l.value(it.expr, s)
	}
	return l.field(it.value, it.name, it.at, s)
}

// numbered returns the position of the item that e gives by its number, or -1 if e is no number.
func (l *lowering) numbered(e sqlparser.Expr, items []item) int {
	token := l.leaf(e)
	if token.Kind != scan.Number {
		return -1
	}
	n, err := strconv.Atoi(token.Text)
	if err != nil || n < 1 || n > len(items) {
		l.errorf(token.Span, "there is no column %s: the SELECT has %d", token.Text, len(items))
		return -1
	}
	return n - 1
}

// named returns the position of the first item that has the name e, or -1.
func (l *lowering) named(e sqlparser.Expr, items []item) int {
	token := l.leaf(e)
	return slices.IndexFunc(items, func(it item) bool { return token.IsName() && strings.EqualFold(it.name, token.Text) })
}

// selected returns the position of the item that a sort key gives by number or name, or repeats; or -1.
func (l *lowering) selected(e sqlparser.Expr, items []item, s *scope) int {
	if i := max(l.numbered(e, items), l.named(e, items)); i >= 0 || s == nil {
		return i
	}
	wanted := l.signature(e, s)
	return slices.IndexFunc(items, func(it item) bool { return l.itemSignature(it, s) == wanted })
}

// sort applies an ORDER BY. Its keys may be any values of s or, with no s, only columns of t.
func (l *lowering) sort(t *table, by sqlparser.OrderBy, selected func(sqlparser.Expr) int, s *scope) {
	var keys []program.SortKey
	for _, key := range by {
		if name, ok := key.Expr.(*sqlparser.ColName); ok && l.token(name.Name).Is("NULLS") && len(keys) > 0 {
			if side := l.tokens[position(name.Name)+1]; side.Is("FIRST") {
				last := len(keys) - 1
				keys = slices.Insert(keys, last, program.SortKey{Expr: fn.IsNotNull(keys[last].Expr)})
				continue
			} else if side.Is("LAST") {
				continue
			}
		}
		var x fn.Expr
		switch i := selected(key.Expr); {
		case i >= 0:
			x = t.columns[i].value
		case s != nil:
			x = s.Let("sort_key", l.value(key.Expr, s))
		default:
			x = l.errorf(l.span(key.Expr), "after DISTINCT or UNION, ORDER BY takes only the columns of the result")
		}
		keys = append(keys, program.SortKey{Expr: fn.Sortable(x), Descending: key.Direction == sqlparser.DescScr})
	}
	t.order = append(keys, t.order...)
}

// distinct keeps one of each row, in the order of the values.
func (t *table) distinct() {
	groups := program.NewAggregate(t.Rel, groupKeys(slices.Concat(t.outer, t.values()))...)
	keys := program.Columns(groups.Keys)
	t.Rel, t.row, t.outer, keys = groups, fn.Null, keys[:len(t.outer)], keys[len(t.outer):]
	for i, key := range keys {
		t.columns[i].value = key
	}
	t.order = inOrderOf(keys)
}

func inOrderOf(keys []fn.Expr) []program.SortKey {
	order := program.Ascending(keys...)
	for i, key := range keys {
		order[i].Expr = fn.Sortable(key)
	}
	return order
}

// groupKeys returns keys under which values that compare as equal fall together.
func groupKeys(xs []fn.Expr) []program.Def {
	keys := make([]fn.Expr, len(xs))
	for i, x := range xs {
		keys[i] = fn.Comparable(typed(x))[0]
	}
	return program.DefineAll(keys)
}

func (l *lowering) limit(t *table, limit *sqlparser.Limit) {
	if limit == nil {
		return
	}
	count := func(e sqlparser.Expr) fn.Expr {
		if e == nil {
			return fn.Int(0)
		}
		if token := l.leaf(e); token.Kind != scan.Number || strings.ContainsAny(token.Text, ".eE") {
			return l.errorf(l.span(e), "LIMIT and OFFSET take a whole number")
		}
		return l.constant(l.leaf(e))
	}
	l.NeedsOrder(l.span(limit.Rowcount), "LIMIT", t.Rel, t.outer, t.order, t.values())
	skipped := count(limit.Offset)
	last := fn.Add(skipped, count(limit.Rowcount))
	var place fn.Expr
	if len(t.outer) == 0 {
		place = t.PositionUpTo(t.order, last)
	} else {
		place = t.Over("position", fn.RowNumber(t.Rel.Size().Most), t.outer, t.order, nil)
	}
	t.Rel = program.NewFilter(t.Rel, fn.And(fn.Compare(place, fn.Greater, skipped), fn.Compare(place, fn.LessOrEqual, last)))
	t.order = program.Ascending(place)
}

func (l *lowering) union(e *sqlparser.Union) *table {
	left, right := l.statement(e.Left, nil), l.statement(e.Right, nil)
	if left == nil || right == nil {
		return nil
	}
	if len(left.columns) != len(right.columns) {
		l.errorf(l.span(e.Right), "the SELECTs of a UNION must have the same number of columns, not %d and %d", len(left.columns), len(right.columns))
		return nil
	}
	t := &table{row: fn.Null}
	var columns []*program.Column
	var items []item
	for i, c := range left.columns {
		a, b := c.value.Type().Kind, right.columns[i].value.Type().Kind
		if _, ok := format.CommonKind(a, b); !ok {
			l.errorf(l.span(e.Right), "column %d of the UNION is %s before and %s here", i+1, a.Noun(), b.Noun())
			return nil
		}
		columns = append(columns, program.NewColumn(c.name, format.Type{}))
		t.columns, items = append(t.columns, column{name: c.name, value: columns[i]}), append(items, item{name: c.name})
	}
	side, place := program.NewColumn("side", format.Type{}), program.NewColumn("position", format.Type{})
	rows := [][]fn.Expr{
		append(left.values(), fn.Int(1), left.Position(left.order)),
		append(right.values(), fn.Int(2), right.Position(right.order)),
	}
	t.Rel, t.order = program.NewUnion(append(columns, side, place), []program.Rel{left.Rel, right.Rel}, rows), program.Ascending(side, place)
	if e.Type != sqlparser.UnionAllStr {
		t.distinct()
	}
	l.sort(t, e.OrderBy, func(e sqlparser.Expr) int { return l.selected(e, items, nil) }, nil)
	l.limit(t, e.Limit)
	return t
}
