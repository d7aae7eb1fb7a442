package sqlgen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// An engine makes a range join only of a plain comparison, be that in ON or in WHERE.
func TestFloatsThatPairRowsAreComparedPlainly(t *testing.T) {
	large := func(name string) (*program.Scan, fn.Expr) {
		scan := program.NewScan(&program.Table{Name: name, Size: program.Size{Most: program.ManyRows}})
		return scan, scan.Read(name, name, format.Approximate(format.Number, 1000))
	}
	left, x := large("x")
	right, y := large("y")
	sql := func(rel program.Rel, value fn.Expr) string {
		script, err := NewGenerator(DuckDB, Storage{None: true}).Script(program.Query{Rel: rel, Defs: program.DefineAll([]fn.Expr{value})})
		require.NoError(t, err)
		return script.Select
	}
	less, pairs := fn.Compare(x, fn.Less, y), program.NewJoin(program.Inner, left, right, fn.True)
	assert.Contains(t, sql(pairs, less), "CASE")
	assert.NotContains(t, sql(program.NewJoin(program.Inner, left, right, less), x), "CASE")
	assert.NotContains(t, sql(program.NewFilter(pairs, less), x), "CASE")
}
