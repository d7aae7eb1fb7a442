package sqlgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A statement is one SELECT being written, as a chain of named steps. It works
// from the result towards the tables, so only needed columns are computed.
type statement struct {
	*stages
	steps []string
	// reads lists the stored relations that it reads.
	reads []program.Rel
	// filtered is the input of the last filter that was begun.
	filtered program.Rel
}

// with adds a step and returns its name.
func (s *statement) with(label, sql string) string {
	name := fmt.Sprintf("_%s_%d", label, len(s.steps)+1)
	s.steps = append(s.steps, name+" AS (\n"+sql+")")
	return name
}

func (s *statement) finish(body string) string {
	if len(s.steps) == 0 {
		return body
	}
	return "WITH " + strings.Join(s.steps, ",\n") + "\n" + body
}

// selectFrom writes xs over rel. It returns their SQL, and the name to select them from.
func (s *statement) selectFrom(rel program.Rel, need *columnSet, xs ...fn.Expr) (items []string, from string) {
	need.use(xs...)
	from = s.from(rel, need)
	l := s.newLayers(xs...)
	for _, x := range xs {
		items = append(items, l.sql(x))
	}
	return items, l.over(from)
}

// as names each item after the column that it defines.
func (s *statement) as(items []string, column func(i int) *program.Column) []string {
	for i, item := range items {
		if name := s.names.column(column(i)); item != name {
			items[i] = item + " AS " + name
		}
	}
	return items
}

func (s *statement) defined(items []string, defs []program.Def) string {
	return selectList(s.as(items, func(i int) *program.Column { return defs[i].Column }))
}

// from returns the name of a table or step that has the needed columns of rel. It may change need.
func (s *statement) from(rel program.Rel, need *columnSet) string {
	if table := s.tableFor(rel, need); table != "" {
		s.reads = append(s.reads, rel)
		return s.narrowed(table, rel, need)
	}
	return s.compute(rel, need)
}

// narrowed leaves out the other columns of a table that may have many, since engines bind each of them in every later step.
func (s *statement) narrowed(table string, rel program.Rel, need *columnSet) string {
	const many = 40
	others := -len(need.places)
	if visible(rel, func(*program.Column) { others++ }); others < many {
		return table
	}
	return s.with("stored", s.columns(need)+"\nFROM "+table)
}

func (s *statement) columns(set *columnSet) string {
	var items []string
	for _, column := range set.list() {
		items = append(items, s.names.column(column))
	}
	return selectList(items)
}

func (s *statement) compute(rel program.Rel, need *columnSet) string {
	switch n := rel.(type) {
	case *program.Scan:
		return s.scan(n, need)
	case *program.Values:
		return s.values(n)
	case *program.Extend:
		return s.extend(n, need)
	case *program.Filter:
		return s.filter(n, need)
	case *program.Project:
		defs := need.wanted(n.Defs)
		items, from := s.selectFrom(n.Input, needs(), program.DefExprs(defs)...)
		return s.with("selected", s.defined(items, defs)+"\nFROM "+from)
	case *program.Aggregate:
		return s.aggregate(n, need)
	case *program.Window:
		return s.window(n, need)
	case *program.Expand:
		need.take(n.Column)
		items, from := s.selectFrom(n.Input, need, s.expansion(n))
		return s.with("expanded", "SELECT *, "+items[0]+" AS "+s.names.column(n.Column)+"\nFROM "+from)
	case *program.Join:
		return s.join(n, need)
	case *program.Union:
		return s.with("appended", s.branches(n, need.list(), 0, len(n.Inputs)))
	}
	panic(fmt.Sprintf("sqlgen: %T in a plan", rel))
}

func (s *statement) filter(n *program.Filter, need *columnSet) string {
	need.use(n.Test)
	s.filtered = n.Input
	from, l := s.from(n.Input, need), s.newTest()
	// An IN that is the whole test is a join to every engine, so it must stay in place.
	if _, isSubquery := n.Test.(*program.Subquery); !isSubquery {
		l.countUse(n.Test)
	}
	test := l.sql(n.Test)
	if n.Apart {
		test += s.dialect.gathered
	}
	return s.with("filtered", "SELECT * FROM "+l.over(from)+"\nWHERE "+test)
}

func (s *statement) scan(n *program.Scan, need *columnSet) string {
	from, columns := n.Table.From, need.list()
	if from == "" {
		from = s.dialect.Quote(n.Table.Name)
	}
	items := make([]string, len(columns))
	for i, column := range columns {
		stored, ok := n.Stored[column]
		if !ok {
			panic("sqlgen: column " + column.Name + " is used where no node defines it")
		}
		items[i] = s.dialect.Quote(stored)
	}
	return s.with("input", selectList(s.as(items, func(i int) *program.Column { return columns[i] }))+"\nFROM "+from)
}

func (s *statement) values(n *program.Values) string {
	l := s.newLayers()
	if len(n.Rows) == 0 {
		items := make([]string, len(n.Columns))
		for i, column := range n.Columns {
			items[i] = l.sql(fn.NullOf(column.Type())) + " AS " + s.names.column(column)
		}
		return s.with("empty", selectList(items)+"\nWHERE FALSE")
	}
	rows := join(n.Rows, ",\n  ", func(row []fn.Expr) string { return "(" + join(row, ", ", l.sql) + ")" })
	return s.with("constants", "SELECT * FROM (VALUES\n  "+rows+") AS v("+join(n.Columns, ", ", s.names.column)+")")
}

// extend writes a whole chain of Extend nodes at once, so that independent definitions share a SELECT.
func (s *statement) extend(n *program.Extend, need *columnSet) string {
	var defs []program.Def
	var input program.Rel
	lazy := s.filtered == program.Rel(n)
	for ok := true; ok; {
		for _, def := range slices.Backward(n.Defs) {
			if need.take(def.Column) {
				defs = append(defs, def)
				need.use(def.Expr)
			}
		}
		input = n.Input
		n, ok = input.(*program.Extend)
		ok = ok && !s.isStored(input)
	}
	slices.Reverse(defs)
	from := s.from(input, need)
	l := s.newLayers(program.DefExprs(defs)...)
	l.lazy = lazy
	for _, def := range defs {
		value := l.inline(def.Expr, 0)
		if l.define(def.Column, value); isWorthRepeating(def.Expr, value) {
			l.written[def.Column] = value
		}
	}
	return l.over(from)
}

func (s *statement) aggregate(n *program.Aggregate, need *columnSet) string {
	defs := slices.Concat(n.Keys, need.wanted(n.Defs))
	if len(defs) == 0 {
		return s.with("one", "SELECT 1")
	}
	items, from := s.selectFrom(n.Input, needs(), program.DefExprs(defs)...)
	var groupBy string
	if n.Sets != nil {
		groupBy = "\nGROUP BY GROUPING SETS (" + join(n.Sets, ", ", func(set []int) string {
			return "(" + join(set, ", ", func(key int) string { return items[key] }) + ")"
		}) + ")"
	} else if len(n.Keys) > 0 {
		position := 0
		groupBy = "\nGROUP BY " + join(n.Keys, ", ", func(program.Def) string { position++; return strconv.Itoa(position) })
	}
	return s.with("grouped", s.defined(items, defs)+"\nFROM "+from+groupBy)
}

var joinKeywords = map[program.JoinKind]string{
	program.Inner: "JOIN", program.Left: "LEFT JOIN", program.Lookup: "LEFT JOIN", program.Full: "FULL JOIN",
}

func (s *statement) join(n *program.Join, need *columnSet) string {
	right := needs()
	split := func() {
		visible(n.Right, func(c *program.Column) {
			if need.take(c) {
				right.add(c)
			}
		})
	}
	if split(); n.Kind == program.Lookup && len(right.places) == 0 {
		return s.from(n.Left, need)
	}
	need.use(n.On)
	split()
	leftName, rightName := s.from(n.Left, need), s.from(n.Right, right)
	on := s.newTest().sql(condition(n)) // with no uses counted, nothing is moved to a layer
	return s.with("joined", fmt.Sprintf("SELECT * FROM %s\n%s %s ON %s", leftName, joinKeywords[n.Kind], rightName, on))
}

// branches writes some columns of the inputs of a union from first up to end.
func (s *statement) branches(n *program.Union, columns []*program.Column, first, end int) string {
	places := make(map[*program.Column]int, len(n.Columns))
	for i, column := range n.Columns {
		places[column] = i
	}
	var selects []string
	for i := first; i < end; i++ {
		xs := make([]fn.Expr, len(columns))
		for j, column := range columns {
			xs[j] = n.Rows[i][places[column]]
		}
		items, from := s.selectFrom(n.Inputs[i], needs(), xs...)
		selects = append(selects, selectList(s.as(items, func(j int) *program.Column { return columns[j] }))+"\nFROM "+from)
	}
	return strings.Join(selects, "\nUNION ALL\n")
}
