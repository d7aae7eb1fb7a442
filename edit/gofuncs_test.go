package edit_test

import (
	"errors"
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
