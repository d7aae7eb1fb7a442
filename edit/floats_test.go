package edit_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/program"
)

// A float is compared in three ways: with a constant, with a field, and with a field of a large input.
// Each must agree with the decimal that an assignment makes of it, also next to where that changes.
func TestFloatsCompareByTheirTrustedDigits(t *testing.T) {
	constants := []string{"1", "-1", "0.1", "0.3", "-2.5", "1000", "9000", "0.000001", "12345678.901234", "99999999999999", "0"}
	lines, conditions := []string{"X,C"}, []string(nil)
	for _, text := range constants {
		c := decimal.RequireFromString(text).InexactFloat64()
		unit := math.Pow10(int(math.Floor(math.Log10(max(math.Abs(c), 1e-6)))) - 13)
		for _, units := range []float64{-30, -1, -0.5, -0.05, 0, 0.5, 1, 30} {
			x := c + units*unit
			for step := range 9 {
				lines = append(lines, fmt.Sprintf("%v,%s", x+float64(step-4)*c*0x1p-53, text))
			}
		}
		conditions = append(conditions, fmt.Sprintf("C = %s -> (X / 1 @ %[1]s) = (trusted @ C) AND (%[1]s @ X / 1) = (C @ trusted)", text))
	}
	conditions = append(conditions, "(X / 1 @ C) = (trusted @ C)", "(C / 1 @ X / 1) = (C @ trusted)")
	var checks strings.Builder
	for i, relation := range []string{"<", "<=", "=", "<>", ">=", ">"} {
		for j, condition := range conditions {
			fmt.Fprintf(&checks, "RECORD r%d_%d { CONDITION %s; ERRMSG \"\" (X, C); }\n", i, j, strings.ReplaceAll(condition, "@", relation))
		}
	}
	prog, err := edit.Compile(edit.Text("p.edit", `FORMAT f { FIELDS { X { TYPE DOUBLE; } C { TYPE DOUBLE; } } }
PROGRAM p { INPUT f d; STEPS {
  DATAOPERATION a { ALTER { INPUT d; ADD trusted := X / 1; } }
  VALIDATION v { INPUT d; RULES { `+checks.String()+` } }
} }`))
	require.NoError(t, err)
	check := func(t *testing.T, e *edit.Engine) {
		for _, more := range []int{0, program.ManyRows} {
			assert.Empty(t, verdicts(t, e, prog, edit.Inputs{"d": csv(strings.Join(lines, "\n") + strings.Repeat("\n1,2", more))}))
		}
	}
	check(t, engine)
	onServers(t, func(t *testing.T, server server) { check(t, server.Engine) })
}
