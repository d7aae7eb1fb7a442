package sqlgen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

func TestOnlyTablesThatComeInOrderNeedNoSort(t *testing.T) {
	table := func(inOrder bool) program.Query {
		scan := program.NewScan(&program.Table{Row: "row", InOrder: inOrder, Size: program.Size{Most: program.ManyRows}})
		return program.Query{Rel: scan, Order: program.Ascending(scan.Read("row", "row", program.RowType))}
	}
	appended := func(place func(int) fn.Expr, inputs ...program.Query) program.Query {
		stack := program.NewStack(inputs[0].Rel, inputs[1].Rel)
		order := program.Ascending(stack.Column("input", place), stack.Column("row", func(i int) fn.Expr { return inputs[i].Order[0].Expr }))
		return program.Query{Rel: stack.Union(), Order: order}
	}
	backwards, filtered := table(true), table(true)
	backwards.Order[0].Descending = true
	filtered.Rel = program.NewFilter(filtered.Rel, fn.Eq(filtered.Order[0].Expr, fn.Int(1)))

	assert.True(t, sqlgen.IsInOrder(table(true)))
	assert.True(t, sqlgen.IsInOrder(appended(fn.Int, table(true), table(true))))
	for name, q := range map[string]program.Query{
		"a table that may be a join": table(false),
		"descending":                 backwards,
		"stored by several threads":  filtered,
		"one input in no order":      appended(fn.Int, table(true), table(false)),
		"one input computed":         appended(fn.Int, table(true), filtered),
		"the second input first":     appended(func(i int) fn.Expr { return fn.Int(1 - i) }, table(true), table(true)),
	} {
		assert.False(t, sqlgen.IsInOrder(q), name)
	}
}
