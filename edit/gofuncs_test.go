package edit_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// A function of a named type is called by reflection, and the same one without directly.
func TestGoFunctionsAgreeHoweverTheyAreCalled(t *testing.T) {
	type (
		repeatFunc func(string, int) string
		rootFunc   func(float64) float64
		halfFunc   func(int) (int, error)
	)
	repeat := func(s string, n int) string { return strings.Repeat(s+"\x00", n) }
	half := func(n int) (int, error) { return n / 2, nil }
	for _, functions := range [][3]any{{repeat, math.Sqrt, half}, {repeatFunc(repeat), rootFunc(math.Sqrt), halfFunc(half)}} {
		p := rules(t, "FIELDS { S { TYPE STRING; } N { TYPE NUMBER; } X { TYPE DOUBLE; } }",
			"RECORD r { S := str(length(repeat(S, N)), 1, 0); X := root(X); N := half(N); }",
			edit.Func("repeat", functions[0]), edit.Func("root", functions[1]), edit.Func("half", functions[2]))
		res := runOn(t, engine, p, csv("S,N,X\nab,3,2.25\n,4,-1\nc,,\n"))
		assert.Equal(t, "S,N,X\n9,1,1.5\n,2,\n,,\n", written(t, res.Dataset("d")))
	}
}

func TestGoFunctionsThatStopARun(t *testing.T) {
	for want, function := range map[string]any{
		"function f: refused":                        func(string) (string, error) { return "", errors.New("refused") },
		`function f: its result "\xc3" is not UTF-8`: func(s string) string { return s[:1] },
	} {
		p := rules(t, "FIELDS { S { TYPE STRING; } }", "RECORD r { S := f(S); }", edit.Func("f", function))
		_, err := engine.Run(t.Context(), p, edit.Inputs{"d": csv("S\né\n")})
		require.ErrorContains(t, err, want)
	}
}

func TestTheFirstRecordThatFailsAScriptIsNamed(t *testing.T) {
	var data strings.Builder
	data.WriteString("N\n")
	for n := range 20_000 {
		fmt.Fprintln(&data, n+1)
	}
	script := edit.Text("x.js", "function f(n) { if (n >= 97) throw 'no'; return n; }\nif (typeof aimValue == 'number') f(aimValue);")
	function := edit.Text("f.edit", `FUNCTION f(n NUMBER) RETURNS NUMBER SOURCE "x.js";`)
	for _, rule := range []string{`SCRIPT r { FIELD N; SOURCE "x.js"; }`, "RECORD r { CONDITION f(N) > 0; }"} {
		p := rules(t, "FIELDS { N { TYPE NUMBER; } }", rule, script, function)
		_, err := engine.Run(t.Context(), p, edit.Inputs{"d": csv(data.String())})
		require.ErrorContains(t, err, "x.js:1: no (record 97,")
	}
}
