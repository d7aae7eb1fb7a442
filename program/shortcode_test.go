package program

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
