package sqlgen

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// Engines plan a statement in more than linear time, so a plan is cut where a
// statement would pass either limit.
const (
	maxDepth  = 300  // nodes in a chain, each counted by depthOf
	maxWeight = 8000 // nodes and expressions in all
)

// stages cuts a plan into statements. A relation is stored in a table if
// several others read it, or if a statement would be too large without that.
type stages struct {
	*Generator
	nodes map[program.Rel]*node
	order []program.Rel // inputs first
}

type node struct {
	inputs        []program.Rel // those of its subqueries too
	readers       int
	weight, depth int
	stored        bool
	// pending is the table to make, once it is known to be read.
	pending *table
}

func (g *Generator) cut(q program.Query, kept []program.Query) *stages {
	st := &stages{Generator: g, nodes: map[program.Rel]*node{}}
	for _, root := range append([]program.Query{q}, kept...) {
		subqueries, _ := survey(queryExprs(root))
		for _, rel := range append(subqueries, root.Rel) {
			st.visit(rel)
		}
	}
	for _, k := range kept {
		st.nodes[k.Rel].stored = !isCheap(k.Rel)
	}
	for _, rel := range st.order {
		if st.weigh(rel); st.large {
			st.noteReductions(rel)
		}
	}
	return st
}

// survey returns the relations that xs read, and the size of xs.
func survey(xs []fn.Expr) (subqueries []program.Rel, weight int) {
	program.Walk(xs, func(x fn.Expr) {
		weight++
		if s, ok := x.(*program.Subquery); ok {
			subqueries = append(subqueries, s.Rel)
		}
	})
	return subqueries, weight
}

func (st *stages) visit(rel program.Rel) {
	if n := st.nodes[rel]; n != nil {
		n.readers++
		return
	}
	if scan, ok := rel.(*program.Scan); ok {
		st.large = st.large || scan.Size().Most >= program.ManyRows
		// A field's own name goes to its value in the input, not to a later one.
		byName := func(a, b *program.Column) int {
			return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(scan.Stored[a], scan.Stored[b]))
		}
		for _, column := range slices.SortedFunc(maps.Keys(scan.Stored), byName) {
			st.names.column(column)
		}
	}
	inputs, xs := program.Parts(rel)
	subqueries, weight := survey(xs)
	n := &node{inputs: append(inputs, subqueries...), readers: 1, weight: weight + 1, stored: callsSlowly(rel) || isApart(rel)}
	st.nodes[rel] = n
	for _, input := range n.inputs {
		st.visit(input)
	}
	st.order = append(st.order, rel)
}

// callsSlowly reports whether rel defines a column by a slow Go function, which no later query should call again.
func callsSlowly(rel program.Rel) (slow bool) {
	if extend, ok := rel.(*program.Extend); ok {
		program.Walk(program.DefExprs(extend.Defs), func(x fn.Expr) {
			call, ok := x.(*fn.Call)
			slow = slow || ok && call.Op.Go != nil && call.Op.Go.Slow
		})
	}
	return slow
}

func isApart(rel program.Rel) bool {
	switch n := rel.(type) {
	case *program.Aggregate:
		return n.Apart
	case *program.Filter:
		return n.Apart
	}
	return false
}

// isCheap reports whether rel is read as quickly as a table that holds it.
func isCheap(rel program.Rel) bool {
	switch n := rel.(type) {
	case *program.Scan, *program.Values:
		return true
	case *program.Union:
		return appendsTables(n)
	}
	return rel.Size() == program.Size{Exact: true}
}

// appendsTables reports whether a union computes nothing, and is light enough never to need a table of its own.
func appendsTables(union *program.Union) bool {
	const fewInputs = 20
	if len(union.Inputs) > fewInputs || len(union.Inputs)*len(union.Columns) > maxWeight/4 || union.Size().Most < program.ManyRows {
		return false
	}
	for i, input := range union.Inputs {
		if _, isScan := input.(*program.Scan); !isScan {
			return false
		}
		for _, x := range union.Rows[i] {
			switch fn.Uncast(x).(type) {
			case *fn.Call, *program.Subquery:
				return false
			}
		}
	}
	return true
}

func (st *stages) weigh(rel program.Rel) {
	n := st.nodes[rel]
	n.stored = n.stored || st.tables[rel] != nil || n.readers > 1 && !isCheap(rel)
	weight, depth := n.weight, 0
	for _, input := range n.inputs {
		if in := st.nodes[input]; !in.stored {
			weight, depth = weight+in.weight, max(depth, in.depth)
		}
	}
	_, isUnion := rel.(*program.Union)
	switch {
	case isUnion && weight > maxWeight:
		n.stored = true // and filled by several statements
	case weight > maxWeight || depth > maxDepth:
		for _, input := range n.inputs {
			st.nodes[input].stored = !isCheap(input)
		}
	default:
		n.weight, n.depth = weight, depth
	}
	n.depth += depthOf(rel)
}

// depthOf returns how much a node adds to a chain. Inner joins add most, since engines try them in many orders.
func depthOf(rel program.Rel) int {
	switch n := rel.(type) {
	case *program.Extend:
		if !slices.ContainsFunc(program.DefExprs(n.Defs), fn.MayStop) {
			return 1
		}
	case *program.Join:
		if n.Kind == program.Inner {
			return 40
		}
	}
	return 4
}

func (st *stages) isStored(rel program.Rel) bool { return st.nodes[rel].stored }

// tableFor returns the table that will have the needed columns of rel, or "" if rel is not stored.
func (st *stages) tableFor(rel program.Rel, need *columnSet) string {
	n, old := st.nodes[rel], st.tables[rel]
	if !n.stored {
		return ""
	}
	columns := need.list()
	if old != nil && !slices.ContainsFunc(columns, func(c *program.Column) bool { return !old.columns.has(c) }) {
		return old.name
	}
	if n.pending == nil {
		n.pending = &table{st.names.unique("_stage"), needs()}
		if st.sideBySide() {
			n.pending.name = st.storage.Shared + n.pending.name
			st.made = append(st.made, n.pending.name)
		}
		if old != nil {
			n.pending.columns.use(old.columns.exprs()...)
		}
	}
	for _, column := range columns {
		n.pending.columns.add(column)
	}
	return n.pending.name
}

// sideBySide reports whether statements that do not depend on one another are to run at once.
func (st *stages) sideBySide() bool { return st.storage.Shared != "" && !st.large }
