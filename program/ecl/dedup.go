package ecl

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/scan"
)

// A dedup is the arguments of a DEDUP.
type dedup struct {
	keys []expr
	// tests are the conditions on LEFT and RIGHT that do more than compare a key.
	tests      []expr
	all, right bool
	keep       fn.Expr
	best       []expr
}

// DEDUP(ds [, key | test, …] [, ALL] [, KEEP n] [, BEST(key, …)] [, LEFT | RIGHT])
func (l *lowering) dedup(e *callExpr, in *scope) value {
	source := l.dataset(l.arguments(e, 1, many)[0], in)
	var how dedup
	for _, arg := range withoutHints(e.args[1:], source) {
		switch word, call := bareWord(arg), keyword(arg); {
		case word == "ALL" || word == "HASH":
			how.all = true
		case word == "LEFT" || word == "RIGHT":
			how.right = word == "RIGHT"
		case word == "" && call == "KEEP":
			how.keep = l.fixedNumber(l.arguments(arg.(*callExpr), 1, 1)[0], in)
		case word == "" && call == "BEST":
			how.best = l.arguments(arg.(*callExpr), 1, many)
		default:
			how.add(arg)
		}
	}
	d := source.derived()
	var keys []fn.Expr
	if how.keys == nil && how.tests == nil {
		how.keys = []expr{&leafExpr{e.node, token{Kind: scan.Word, Text: "RECORD"}}}
	}
	left := func() value { return &row{d.fields, l.context} }
	for _, key := range l.sortKeys(d, how.keys, in.with("LEFT", left).with("RIGHT", left)) {
		keys = append(keys, key.Expr)
	}
	if how.all && how.tests == nil {
		l.NeedsOrder(e.at, "DEDUP", d.Rel, keys, append(l.sortKeys(d, how.best, in), source.order...), d.expressions())
	} else {
		l.needsOrder(e, "DEDUP", source)
	}
	if how.tests == nil {
		return l.dedupByKeys(d, keys, how, in)
	}
	if how.keep != nil || how.best != nil || how.all && how.right {
		l.refuse(e.at, "DEDUP with KEEP, BEST or ALL and RIGHT, and a test other than equality,")
	}
	d.counter()
	return l.dedupByTests(d, keys, how, in)
}

// add takes one condition. LEFT.f = RIGHT.f is the key f.
func (how *dedup) add(e expr) {
	pair, _ := e.(*binaryExpr)
	switch {
	case pair != nil && pair.operator == "AND" && mentionsSides(e):
		how.add(pair.left)
		how.add(pair.right)
	case pair != nil && pair.operator == "=" && sideOf(pair.left)*sideOf(pair.right) < 0 && upper(lastName(pair.left)) == upper(lastName(pair.right)):
		how.keys = append(how.keys, pair.left)
	case mentionsSides(e) && sideOf(e) == 0:
		how.tests = append(how.tests, e)
	default:
		how.keys = append(how.keys, e)
	}
}

// sideOf returns -1 for LEFT.f, 1 for RIGHT.f, and otherwise 0.
func sideOf(e expr) int {
	if selected, ok := e.(*selectExpr); ok {
		return map[string]int{"LEFT": -1, "RIGHT": 1}[bareWord(selected.of)]
	}
	return 0
}

// mentionsSides reports whether e uses LEFT or RIGHT as a row.
func mentionsSides(e expr) bool {
	var parts []expr
	switch e := e.(type) {
	case *leafExpr:
		return bareWord(e) == "LEFT" || bareWord(e) == "RIGHT"
	case *selectExpr:
		parts = []expr{e.of}
	case *callExpr:
		if parts = e.args; keyword(e) == "TRIM" && len(parts) > 0 {
			parts = parts[:1]
		}
	case *indexExpr:
		parts = []expr{e.of, e.first, e.last}
	case *prefixExpr:
		parts = []expr{e.operand}
	case *castExpr:
		parts = []expr{e.operand}
	case *binaryExpr:
		parts = []expr{e.left, e.right}
	case *setExpr:
		parts = e.items
	}
	return slices.ContainsFunc(parts, mentionsSides)
}

func (l *lowering) dedupByKeys(d *dataset, keys []fn.Expr, how dedup, in *scope) *dataset {
	numbered := func(order ...program.SortKey) fn.Expr {
		return d.Over("repeat", fn.RowNumber(d.Rel.Size().Most), keys, order, nil)
	}
	if !how.all && !d.isSortedBy(keys) {
		// Neighbours with equal keys have equally many other rows before them.
		position := d.counter()
		keys = append(slices.Clip(keys), fn.Sub(position, numbered(d.order...)))
	}
	if how.keep == nil {
		how.keep = fn.Int(1)
	}
	order := d.order
	if how.right {
		order = []program.SortKey{{Expr: d.rank(), Descending: true}}
	}
	order = append(l.sortKeys(d, how.best, in), order...)
	return d.where(fn.Compare(numbered(order...), fn.LessOrEqual, how.keep))
}

// isSortedBy reports whether the order of d starts with just these keys, so that rows with equal ones are neighbours.
func (d *dataset) isSortedBy(keys []fn.Expr) bool {
	leading := program.SortExprs(d.order[:min(len(keys), len(d.order))])
	return !slices.ContainsFunc(keys, func(key fn.Expr) bool { return !slices.Contains(leading, key) }) &&
		!slices.ContainsFunc(leading, func(x fn.Expr) bool { return !slices.Contains(keys, x) })
}
