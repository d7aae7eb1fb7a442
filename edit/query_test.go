package edit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func queried(t *testing.T, sql string, in edit.Input, options ...edit.RunOption) string {
	t.Helper()
	res, err := engine.Query(t.Context(), sql, edit.Inputs{"d": in, "unused": edit.Path("absent.csv")}, options...)
	require.NoError(t, err)
	defer res.Close()
	return written(t, res.Dataset(edit.QueryResult))
}

func TestQueryInfersFormats(t *testing.T) {
	assert.Equal(t, "code,next\n007,2.5\n", queried(t, "SELECT code, x + 1 AS next FROM D", csv("code;x\n007;1,5\n")))

	type firm struct {
		Code  string
		Sales float64
	}
	firms := edit.Structs([]firm{{"01", 1.125}, {"01", 2.125}})
	assert.Equal(t, "Code,sum\n01,3.25\n", queried(t, "SELECT code, sum(sales) FROM d GROUP BY 1", firms))
}

func TestQueryTakesDefinitions(t *testing.T) {
	const sql, fields = "SELECT shout(A) AS a FROM d ORDER BY d.A", "{ FIELDS { A { TYPE STRING; } } }"
	shout := edit.Func("shout", func(s string) string { return s + "!" })
	for _, definitions := range []string{"FORMAT d " + fields, "FORMAT f " + fields + " PROGRAM p { INPUT f d; STEPS {} }"} {
		assert.Equal(t, "a\n10!\n9!\n", queried(t, sql, csv("A\n9\n10\n"), edit.Definitions(edit.Text("f.edit", definitions), shout)))
	}
}

func TestQueryReachesOnlyItsInputs(t *testing.T) {
	for sql, want := range map[string]string{
		"SELECT * FROM firm":                    `query:1:15: unknown dataset "firm"; did you mean "firms"?`,
		"SELECT * FROM 'go.mod'":                "a query reads only the run's datasets",
		"SELECT * FROM read_csv('go.mod')":      "query:1:23: ( is not expected here",
		"SELECT * FROM information_schema.kind": "a query reads only the run's datasets",
		"SELECT getenv('HOME')":                 `unknown function "getenv"`,
		"SELECT 1; DROP TABLE firms":            "there can be only one SELECT",
		"DELETE FROM firms":                     "a query starts with SELECT",
		"SELECT " + strings.Repeat("(", 1000):   "nested more than",
	} {
		_, err := engine.Query(t.Context(), sql, edit.Inputs{"firms": csv("A\n1\n")})
		require.ErrorAs(t, err, new(edit.Diagnostics), sql)
		assert.ErrorContains(t, err, want)
	}
}
