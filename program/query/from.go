package query

import (
	"fmt"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A table is rows in an order, with named columns.
type table struct {
	program.Frame
	columns []column
	// carried has the columns that no format names, which only a star reaches. If open is set, a run may have some.
	carried []column
	open    bool
	order   []program.SortKey
	// row is the position in its input of the record that a row comes from, or null.
	row fn.Expr
	// outer holds, in a subquery, the values from the queries around it that each row is for.
	outer []fn.Expr
}

type column struct {
	table, name string
	value       fn.Expr
	// qualified is set for a column of a USING list, which only its table's name reaches.
	qualified bool
}

func (t *table) values() []fn.Expr {
	values := make([]fn.Expr, len(t.columns))
	for i, c := range t.columns {
		values[i] = c.value
	}
	return values
}

// matches returns the positions of the columns that a name may mean.
func (t *table) matches(qualifier, name string) (found []int) {
	for i, c := range t.columns {
		if strings.EqualFold(c.name, name) && c.isIn(qualifier) {
			found = append(found, i)
		}
	}
	return found
}

func (c column) isIn(qualifier string) bool {
	if qualifier == "" {
		return !c.qualified
	}
	return strings.EqualFold(c.table, qualifier)
}

// as returns t under a name and with columns of its own, so that it can be joined with itself.
func (t *table) as(name string) *table {
	var defs []program.Def
	renew := func(label string, x fn.Expr) fn.Expr {
		defs = append(defs, program.Define(label, x))
		return defs[len(defs)-1].Column
	}
	renamed := &table{row: renew("record", fn.Cast(t.row, program.RowType)), open: t.open}
	for _, c := range t.carried {
		renamed.carried = append(renamed.carried, column{table: name, name: c.name, value: renew(c.name, c.value)})
	}
	for _, c := range t.columns {
		renamed.columns = append(renamed.columns, column{table: name, name: c.name, value: renew(c.name, typed(c.value))})
	}
	for _, key := range t.order {
		renamed.order = append(renamed.order, program.SortKey{Expr: renew("position", key.Expr), Descending: key.Descending})
	}
	renamed.Rel = program.NewProject(t.Rel, defs...)
	return renamed
}

// from returns every combination of the rows of some tables.
func (l *lowering) from(sources sqlparser.TableExprs) *table {
	all := l.source(sources[0])
	for _, source := range sources[1:] {
		next := l.source(source)
		if all = l.pair(all, next, source); all != nil {
			all.Rel = program.NewJoin(program.Inner, all.Rel, next.Rel, fn.True)
		}
	}
	return all
}

func (l *lowering) source(source sqlparser.TableExpr) *table {
	switch source := source.(type) {
	case *sqlparser.ParenTableExpr:
		return l.from(source.Exprs)
	case *sqlparser.JoinTableExpr:
		return l.join(source)
	}
	aliased := source.(*sqlparser.AliasedTableExpr)
	var t *table
	var name string
	switch inner := aliased.Expr.(type) {
	case *sqlparser.Subquery:
		t = l.statement(inner.Select, nil)
	case sqlparser.TableName:
		t, name = l.dataset(inner), l.token(inner.Name).Text
	}
	if t == nil {
		return nil
	}
	if !aliased.As.IsEmpty() {
		name = l.name(aliased.As).Text
	}
	return t.as(name)
}

// name returns the token of an identifier that must be no constant.
func (l *lowering) name(identifier fmt.Stringer) scan.Token {
	token := l.token(identifier)
	if token.Kind != scan.EOF && (!token.IsName() || token.Text == "") {
		l.errorf(token.Span, "expected a name, not %.40s; a name with spaces or signs goes in double quotes", token.Span.Text())
	}
	return token
}

func (l *lowering) dataset(name sqlparser.TableName) *table {
	token := l.token(name.Name)
	switch {
	case token.Kind == scan.EOF: // there is no FROM
		return &table{Frame: program.Frame{Rel: program.OneRow()}, row: fn.Null}
	case !token.IsName() || !name.Qualifier.IsEmpty():
		l.errorf(l.span(name), "a query reads only the run's datasets, each by its name")
		return nil
	}
	d := l.env.Dataset(token)
	if d == nil {
		return nil
	}
	t := &table{Frame: d.Frame, order: d.Order, row: d.Row, open: d.Open}
	for _, f := range d.Fields {
		if c := (column{name: f.Name, value: f.Value}); f.Carried {
			t.carried = append(t.carried, c)
		} else {
			t.columns = append(t.columns, c)
		}
	}
	return t
}

// pair returns the columns and order of a join. The rows are still those of left.
func (l *lowering) pair(left, right *table, at sqlparser.SQLNode) *table {
	if left == nil || right == nil {
		return nil
	}
	for _, c := range right.columns {
		if c.table != "" && slices.ContainsFunc(left.columns, func(other column) bool { return other.isIn(c.table) }) {
			l.errorf(l.span(at), "%s is in FROM twice; give one another name with AS", c.table)
			return nil
		}
	}
	return &table{
		Frame: left.Frame, row: left.row, carried: slices.Concat(left.carried, right.carried), open: left.open || right.open,
		columns: slices.Concat(left.columns, right.columns), order: slices.Concat(left.order, right.order),
	}
}

func (l *lowering) join(e *sqlparser.JoinTableExpr) *table {
	left, right := l.source(e.LeftExpr), l.source(e.RightExpr)
	joined := l.pair(left, right, e.RightExpr)
	if joined == nil {
		return nil
	}
	keepsRight := strings.Contains(e.Join, "right")
	var on fn.Expr
	if e.Condition.On != nil {
		on = l.condition(e.Condition.On, &scope{table: joined, clause: "ON"})
	} else {
		on = l.using(e, left, right, joined, keepsRight)
	}
	switch {
	case keepsRight:
		joined.Rel = program.NewJoin(program.Left, right.Rel, left.Rel, on)
	case strings.Contains(e.Join, "left"):
		joined.Rel = program.NewJoin(program.Left, left.Rel, right.Rel, on)
	default:
		joined.Rel = program.NewJoin(program.Inner, left.Rel, right.Rel, on)
	}
	return joined
}

// using returns the condition of a USING or NATURAL join, and puts the shared columns first in joined.
func (l *lowering) using(e *sqlparser.JoinTableExpr, left, right, joined *table, keepsRight bool) fn.Expr {
	var names []scan.Token
	for _, name := range e.Condition.Using {
		names = append(names, l.name(name))
	}
	for _, c := range left.columns {
		if strings.HasPrefix(e.Join, "natural") && !c.qualified && right.matches("", c.name) != nil {
			names = append(names, scan.Token{Text: c.name, Span: l.span(e.RightExpr)})
		}
	}
	var shared []column
	var tests []fn.Expr
	for _, name := range names {
		inLeft, inRight := left.matches("", name.Text), right.matches("", name.Text)
		if len(inLeft) != 1 || len(inRight) != 1 {
			l.errorf(name.Span, "each side of the join must have one field %s", name.Text)
			continue
		}
		a, b := &joined.columns[inLeft[0]], &joined.columns[len(left.columns)+inRight[0]]
		if _, ok := format.CommonKind(a.value.Type().Kind, b.value.Type().Kind); !ok {
			l.errorf(name.Span, "%s is %s on one side and %s on the other", name.Text, a.value.Type().Kind.Noun(), b.value.Type().Kind.Noun())
			continue
		}
		kept := a
		if keepsRight {
			kept = b
		}
		a.qualified, b.qualified = true, true
		shared, tests = append(shared, column{name: a.name, value: kept.value}), append(tests, fn.Eq(a.value, b.value))
	}
	joined.columns = append(shared, joined.columns...)
	return fn.And(tests...)
}
