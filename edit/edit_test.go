package edit_test

import (
	"iter"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// engine is shared by the tests that need none of their own.
var engine *edit.Engine

func TestMain(m *testing.M) {
	var err error
	if engine, err = edit.Open(); err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	m.Run()
}

func csv(text string) edit.Input { return edit.Reader(strings.NewReader(text)) }

// rules compiles a program whose one step runs some rules on the input d, which has a format's content.
func rules(t testing.TB, format, rules string, more ...edit.Source) *edit.Program {
	t.Helper()
	source := "FORMAT f { " + format + " }\nPROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; RULES {\n" + rules + "\n} } } }"
	prog, err := edit.Compile(append(more, edit.Text("p.edit", source))...)
	require.NoError(t, err)
	return prog
}

func runOn(t testing.TB, e *edit.Engine, prog *edit.Program, d edit.Input, options ...edit.RunOption) *edit.Result {
	t.Helper()
	res, err := e.Run(t.Context(), prog, edit.Inputs{"d": d}, options...)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, res.Close()) })
	return res
}

func collect[T any](t testing.TB, items iter.Seq2[T, error]) (all []T) {
	t.Helper()
	for item, err := range items {
		require.NoError(t, err)
		all = append(all, item)
	}
	return all
}

func written(t testing.TB, d *edit.Dataset) string {
	t.Helper()
	var b strings.Builder
	require.NoError(t, d.WriteCSV(t.Context(), &b))
	return b.String()
}
