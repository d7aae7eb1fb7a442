package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

const groupedFields = "FIELDS { N { TYPE NUMBER; } S { TYPE STRING; } X { TYPE DOUBLE; } }"

func TestOutliersOfATableArePlotted(t *testing.T) {
	lines := []string{"N,S,X"}
	for group, name := range []string{"a", "b", ""} {
		for i, x := range []int{11, 12, 13, 14, 15, 16, []int{99, 17, 50}[group]} {
			lines = append(lines, fmt.Sprintf("%d,%s,%d", 10*group+i, name, x))
		}
	}
	const far = "RECORD far { CONDITION NOT hidirogluBerthelot(X, min_obs: 3 BY S); }"
	onServers(t, func(t *testing.T, server server) {
		table := server.table(t, lines...)
		res := runOn(t, server.Engine, rules(t, "KEYS N; "+groupedFields, far), table)
		plots, err := res.Plots(t.Context(), res.Rules()[0], collect(t, res.Findings()), 2)
		require.NoError(t, err)
		var got []string
		for _, plot := range plots {
			for i, p := range plot.Points {
				got = append(got, fmt.Sprint(i, " ", p.Keys, " ", p.Value, " ", p.Upper, " ", p.Outlier))
			}
		}
		// The quartiles are 12, 14 and 16, and the limit is 4.
		assert.ElementsMatch(t, []string{
			"0 N=0 11 22 false", "1 N=1 12 22 false", "2 N=6 99 22 true", "0 N=20 11 22 false", "1 N=21 12 22 false", "2 N=26 50 22 true",
		}, got)

		var page strings.Builder
		require.NoError(t, report.HTML(t.Context(), &page, res, report.Options{}))
		assert.Equal(t, 2, strings.Count(page.String(), "<svg"))
		assert.Contains(t, page.String(), "N=26: 50")

		page.Reset()
		require.NoError(t, report.HTML(t.Context(), &page, runOn(t, server.Engine, rules(t, groupedFields, far), table), report.Options{}))
		assert.NotContains(t, page.String(), "<svg", "without keys, no finding says where it is")
	})
}

func TestASplitDoesNotDependOnTheOrderOfATable(t *testing.T) {
	compile := func(sort string) *edit.Program {
		prog, err := edit.Compile(edit.Text("p.edit", `FORMAT f { KEYS N; `+groupedFields+` } PROGRAM p { INPUT f d; STEPS {
			VALIDATION v { INPUT d; RULES { RECORD positive { CONDITION X > 0; } } }
			`+sort+`
			DATAOPERATION c { COPY { INPUT d; OUTPUT e; FIELDS S; DISTINCT; } }
			VALIDATION w { INPUT e; RULES { RECORD short { CONDITION length(S) = 1; } } } } }`))
		require.NoError(t, err)
		return prog
	}
	onServers(t, func(t *testing.T, server server) {
		valid := func(prog *edit.Program, table edit.Input) [][]any {
			return collect(t, runOn(t, server.Engine, prog, table, edit.Split(true)).Dataset("e.valid").Rows())
		}
		assert.Equal(t, [][]any{{"a"}}, valid(compile(""), server.table(t, "N,S,X", "1,a,1", "2,a,2", "3,b,-1", "4,b,-2")))

		mixed := server.table(t, "N,S,X", "1,a,1", "2,a,-2", "3,b,-1", "4,b,2")
		_, err := server.Run(t.Context(), compile(""), edit.Inputs{"d": mixed}, edit.Split(true))
		require.ErrorContains(t, err, "cannot split e: of the records that DISTINCT found equal")
		assert.EqualValues(t, 2, runOn(t, server.Engine, compile(""), mixed).Dataset("e").Len, "the records themselves are the same")
		assert.Equal(t, [][]any{{"b"}}, valid(compile("DATAOPERATION s { SORT { INPUT d; ORDER N DESC; } }"), mixed))
	})
}
