package sqlgen

import (
	"slices"

	"github.com/shopspring/decimal"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// IsInOrder reports whether q needs no sort on an engine that keeps the order of
// its tables and of UNION ALL. That holds only of relations that are never stored.
func IsInOrder(q program.Query) bool {
	if slices.ContainsFunc(q.Order, func(key program.SortKey) bool { return key.Descending }) {
		return false
	}
	keys := program.SortExprs(q.Order)
	union, ok := q.Rel.(*program.Union)
	if !ok {
		return len(keys) == 1 && isPosition(keys[0], q.Rel)
	}
	if len(keys) != 2 || !isCheap(union) {
		return false
	}
	place := func(key fn.Expr) int {
		return slices.IndexFunc(union.Columns, func(c *program.Column) bool { return c == key })
	}
	input, position := place(keys[0]), place(keys[1])
	if input < 0 || position < 0 {
		return false
	}
	for i, row := range union.Rows {
		n, ok := fn.ValueOf[decimal.Decimal](row[input])
		if !ok || !n.Equal(decimal.NewFromInt(int64(i))) || !isPosition(fn.Uncast(row[position]), union.Inputs[i]) {
			return false
		}
	}
	return true
}

// isPosition reports whether rel is a table, and x numbers its rows as they come.
func isPosition(x fn.Expr, rel program.Rel) bool {
	scan, isScan := rel.(*program.Scan)
	column, isColumn := x.(*program.Column)
	return isScan && isColumn && scan.Table.InOrder && scan.Stored[column] == scan.Table.Row
}
