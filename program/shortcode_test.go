package program

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
)

func TestPassesAreNarrowOnlyWhereThatSavesReading(t *testing.T) {
	// passes returns how many there are for 80 checks of a column each, which all list some more.
	passes := func(listed int) int {
		values := []fn.Expr{fn.Str("")}
		for range listed {
			values = append(values, NewColumn("listed", fn.StringType))
		}
		b := &Builder{plan: &Plan{}}
		var codes []int
		for i := range 80 {
			b.plan.checks = append(b.plan.checks, Check{Condition: NewColumn("own", fn.BooleanType), Values: fn.Concat(values...)})
			codes = append(codes, i+1)
		}
		return len(b.narrowPasses(codes))
	}
	assert.Equal(t, 2, passes(0))
	assert.Equal(t, 2, passes(45))
}

func TestOnlySoManyCodesBecomeConstants(t *testing.T) {
	var codes [][]format.Value
	for i := range 2000 {
		codes = append(codes, []format.Value{strconv.Itoa(i)})
	}
	rows, list := NewScan(&Table{Size: Size{Most: ManyRows}}), NewScan(&Table{Size: Size{Most: 2000}})
	needle, code := rows.Read("needle", "needle", fn.StringType), list.Read("code", "code", fn.StringType)
	var joins []bool
	p := &Program{Lower: func(b *Builder) {
		for range 7 {
			joined := false
			Walk([]fn.Expr{b.Among(rows, needle, list, code)}, func(x fn.Expr) {
				_, isSubquery := x.(*Subquery)
				joined = joined || isSubquery
			})
			joins = append(joins, joined)
		}
	}}
	_, err := p.Bind(Binding{Compiles: true, Fetch: func(Query) ([][]format.Value, error) { return codes, nil }}, new(Reporter))
	require.NoError(t, err)
	assert.Equal(t, []bool{false, false, false, false, false, true, true}, joins)
}
