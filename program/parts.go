package program

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
)

// DefExprs returns the expressions of some definitions.
func DefExprs(defs ...[]Def) []fn.Expr {
	var xs []fn.Expr
	for _, def := range slices.Concat(defs...) {
		xs = append(xs, def.Expr)
	}
	return xs
}

// SortExprs returns what some keys sort by.
func SortExprs(keys []SortKey) []fn.Expr {
	xs := make([]fn.Expr, len(keys))
	for i, key := range keys {
		xs[i] = key.Expr
	}
	return xs
}

// Parts returns the inputs of a node and the expressions that it computes over them.
func Parts(rel Rel) (inputs []Rel, xs []fn.Expr) {
	switch n := rel.(type) {
	case *Filter:
		return []Rel{n.Input}, []fn.Expr{n.Test}
	case *Extend:
		return []Rel{n.Input}, DefExprs(n.Defs)
	case *Project:
		return []Rel{n.Input}, DefExprs(n.Defs)
	case *Aggregate:
		return []Rel{n.Input}, DefExprs(n.Keys, n.Defs)
	case *Window:
		return []Rel{n.Input}, slices.Concat([]fn.Expr{n.Def.Expr}, n.Partition, SortExprs(n.Order))
	case *Expand:
		return []Rel{n.Input}, n.Values
	case *Join:
		return []Rel{n.Left, n.Right}, []fn.Expr{n.On}
	case *Union:
		return slices.Clip(n.Inputs), slices.Concat(n.Rows...)
	}
	return nil, nil
}

// Walk visits xs and their operands, each call once. It does not enter the relation of a subquery.
func Walk(xs []fn.Expr, visit func(fn.Expr)) {
	var seen map[fn.Expr]bool
	var descend func(x fn.Expr)
	descend = func(x fn.Expr) {
		var operands []fn.Expr
		switch x := x.(type) {
		case *fn.Call:
			operands = x.Args
		case *Subquery:
			if x.Needle != nil {
				operands = []fn.Expr{x.Needle}
			}
		default:
			visit(x)
			return
		}
		if seen[x] {
			return
		}
		if seen == nil {
			seen = map[fn.Expr]bool{}
		}
		seen[x] = true
		visit(x)
		for _, operand := range operands {
			descend(operand)
		}
	}
	for _, x := range xs {
		descend(x)
	}
}
