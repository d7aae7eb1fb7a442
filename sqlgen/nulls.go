package sqlgen

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// condition returns that of a join, with plain equality for the keys that are never null. Engines plan that far better.
func condition(n *program.Join) fn.Expr {
	return fn.Equating(n.On, func(key fn.Expr) bool { return neverNull(n.Left, key) || neverNull(n.Right, key) })
}

// neverNull reports whether x is known to be a column of rel that has a value in every row.
func neverNull(rel program.Rel, x fn.Expr) bool {
	column, ok := x.(*program.Column)
	for ok {
		switch n := rel.(type) {
		case *program.Scan:
			return slices.ContainsFunc(n.Table.Fields, func(f program.StoredField) bool {
				return f.Complete && f.Mistyped == "" && f.Overlong == "" && n.Table.Malformed == "" && f.Column != "" && f.Column == n.Stored[column]
			})
		case *program.Filter:
			rel = n.Input
		case *program.Extend:
			rel = n.Input
		case *program.Window:
			rel = n.Input
		case *program.Join:
			rel, ok = n.Left, n.Kind != program.Full
		case *program.Aggregate:
			i := slices.IndexFunc(n.Keys, func(key program.Def) bool { return key.Column == column })
			return i >= 0 && n.Sets == nil && neverNull(n.Input, n.Keys[i].Expr)
		default:
			return false
		}
	}
	return false
}
