package vtl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/vtl"
)

const structure = `{"name": "r0", "components": [
  {"name": "K", "role": "Identifier", "data_type": "String"}, {"name": "N", "role": "Identifier", "data_type": "Integer"},
  {"name": "X", "role": "Measure", "data_type": "Number"}, {"name": "Y", "role": "Measure", "data_type": "Number"}]}`

// transformations returns a script of n statements, each of which reads the one before. Comments bring each to 500 bytes.
func transformations(n int) string {
	forms := []string{
		`r%d := r%d[calc X := if K in {"a", "b", "c"} and N > 0 then nvl(X, 0) + Y else abs(X - 1), Y := round(Y / 3, 2)];`,
		`r%d := inner_join(r%d as a, r0 as b filter a#X >= b#X or isnull(a#Y) calc X := a#X - b#X, Y := a#Y + b#Y);`,
		`r%d := r%d - sum(r0 group by K having count() > 0);`,
		`r%d := union(r%d[filter substr(K, 1, 1) <> "z" and between(N, 1, 99)], r0);`,
	}
	var b strings.Builder
	for i := range n {
		statement := fmt.Sprintf(forms[i%len(forms)], i+1, i)
		fmt.Fprintf(&b, "/* %s */\n%s\n", strings.Repeat("-", 492-len(statement)), statement)
	}
	return b.String()
}

func BenchmarkAnalyse(b *testing.B) {
	for _, n := range []int{200, 1000} {
		sources := []*program.Source{{Name: "s.vtl", Text: transformations(n)}, {Name: "s.json", Text: structure}}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				reporter := new(program.Reporter)
				_, err := vtl.Compile(sources, nil, reporter)[0].Bind(program.Binding{}, reporter)
				require.NoError(b, err)
			}
		})
	}
}
