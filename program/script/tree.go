package script

import (
	"maps"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A tree is a classification: a dataset in which a record gives a code its parent.
type tree struct {
	decl         *treeDecl
	rel          program.Rel
	code, parent fn.Expr
}

// edges are the distinct pairs of a code and its parent.
type edges struct {
	rel          program.Rel
	code, parent fn.Expr
}

// tree resolves the classification in source of the field of d at position key, or returns nil.
func (l *lowering) tree(decl *treeDecl, source, d *program.Dataset, key int) *tree {
	if source == nil {
		return nil
	}
	fields, ok := l.fields(source, []token{decl.code, decl.parent})
	if !ok || key < 0 {
		return nil
	}
	values, classified := source.Values(fields), d.Fields[key].Value
	if !l.comparable(decl.code.Span, values[0], classified) || !l.comparable(decl.parent.Span, values[1], classified) {
		return nil
	}
	return &tree{decl, source.Rel, values[0], values[1]}
}

// edges returns the edges in the tree's records where a test is true, held the way that key is.
func (t *tree) edges(key, where fn.Expr) edges {
	code, parent := fn.Like(t.code, key), fn.Like(t.parent, key)
	linked := program.NewFilter(t.rel, fn.And(where, fn.IsNotNull(code), fn.IsNotNull(parent)))
	return distinctEdges(linked, code, parent)
}

func distinctEdges(rel program.Rel, code, parent fn.Expr) edges {
	distinct := program.NewAggregate(rel, program.Define("code", code), program.Define("parent", parent))
	return edges{distinct, distinct.Keys[0].Column, distinct.Keys[1].Column}
}

// levels returns tests on the tree's records that take its parents level by
// level, each after all its descendants. A cycle stops the run. Analysis gets one level.
func (l *lowering) levels(t *tree) []fn.Expr {
	levels, ok := l.parentsByLevel(t)
	if !ok {
		return []fn.Expr{fn.True}
	}
	tests := make([]fn.Expr, len(levels))
	for i, parents := range levels {
		tests[i] = fn.In(t.parent, parents...)
	}
	return tests
}

// parentsByLevel returns the parents of those levels, or false if there is no data.
func (l *lowering) parentsByLevel(t *tree) ([][]fn.Expr, bool) {
	all := t.edges(fn.Null, fn.True)
	rows, ok := l.Fetch(all.rel, all.code, all.parent)
	if !ok {
		return nil, false
	}
	children, values := map[string][]string{}, map[string]format.Value{}
	for _, row := range rows {
		parent := format.Text(row[1])
		children[parent], values[parent] = append(children[parent], format.Text(row[0])), row[1]
	}
	levels, cycle := byHeight(children)
	if cycle != nil {
		l.Stop(t.decl.dataset.Span, "%s has a cycle: %s", t.decl.dataset.Text, strings.Join(cycle, " → "))
	}
	parents := make([][]fn.Expr, len(levels))
	for i, level := range levels {
		for _, parent := range level {
			parents[i] = append(parents[i], fn.Constant(t.parent.Type().Kind, values[parent]))
		}
	}
	return parents, true
}

// ancestry pairs each code of a tree of some depth with itself and, once, with each of its ancestors.
func (t *tree) ancestry(depth int) edges {
	direct := t.edges(fn.Null, fn.True)
	from, to := []fn.Expr{t.code, t.parent, direct.code}, []fn.Expr{t.code, t.parent, direct.parent}
	stack := program.NewStack(t.rel, t.rel, direct.rel)
	code := stack.Column("code", func(i int) fn.Expr { return from[i] })
	parent := stack.Column("parent", func(i int) fn.Expr { return to[i] })
	pairs := distinctEdges(program.NewFilter(stack.Union(), fn.IsNotNull(code)), code, parent)
	// Each round doubles the longest path that is covered.
	for covered := 1; covered < depth; covered *= 2 {
		next := program.NewProject(pairs.rel, program.DefineAll([]fn.Expr{pairs.code, pairs.parent})...)
		joined := program.NewJoin(program.Inner, pairs.rel, next, fn.Eq(pairs.parent, next.Defs[0].Column))
		pairs = distinctEdges(joined, pairs.code, next.Defs[1].Column)
	}
	return pairs
}

// byHeight groups the parents of a graph by their greatest distance from a
// leaf, or returns a cycle, with its first code again at its end.
func byHeight(children map[string][]string) (levels [][]string, cycle []string) {
	const visiting = -1
	heights := map[string]int{}
	var path []string
	var visit func(code string) int
	visit = func(code string) int {
		if heights[code] == visiting && cycle == nil {
			cycle = append(slices.Clone(path[slices.Index(path, code):]), code)
		}
		if heights[code] != 0 || children[code] == nil {
			return max(heights[code], 0)
		}
		heights[code], path = visiting, append(path, code)
		height := 0
		for _, child := range slices.Sorted(slices.Values(children[code])) {
			height = max(height, visit(child))
		}
		if height == len(levels) {
			levels = append(levels, nil)
		}
		levels[height], heights[code], path = append(levels[height], code), height+1, path[:len(path)-1]
		return height + 1
	}
	for _, parent := range slices.Sorted(maps.Keys(children)) {
		visit(parent)
	}
	if cycle != nil {
		return nil, cycle
	}
	return levels, nil
}
