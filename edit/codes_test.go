package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// On large inputs, these are computed once for each code, and on small ones for each record.
var ofOneColumn = map[string]string{
	"edit": `upper(S0); length(S0) + 1; nvl(left(S0, 1), '{0}'); isNull(right(S1, 1)); if(S0 = 'a', 'x', trim(S0)); concatenate(lower(S0), S0);
		concatenate(upper(S0), upper(S1)); matches(S0, '\pL{2,}'); matches('a', S0); strToDouble(T0) < 2; part(S0, '.', 2); in(upper(S2), 'A', 'AB');
		year(P0); P0 + 3; P0 >= '2024-Q1'; period(P1, 'Q'); P0 < P1; max(P0, '2022'); max(upper(S0) BY B0); min(P0 BY B0)`,
	"vtl": `substr(S0, 2, 3) || "x"; getmonth(P0); period_indicator(P0); dateadd(P0, 1, "W"); max(P0 over (partition by G)) >= P0`,
}

func TestLargeInputsOfCodesAgreeWithSmallOnes(t *testing.T) {
	const copies = 340
	columns, small := awkwardRecords()
	lines := strings.Split(small, "\n")
	var large strings.Builder
	large.WriteString(small)
	for id := len(lines) - 1; id < copies*(len(lines)-1); id++ {
		_, cells, _ := strings.Cut(lines[1+id%(len(lines)-1)], ",")
		fmt.Fprintf(&large, "\n%d,%s", id%(len(lines)-1)+id/(len(lines)-1)*1000, cells) // G stays the same
	}
	for language, expressions := range ofOneColumn {
		sources, result := workbenches[language].program(columns, strings.Split(expressions, ";"))
		prog, err := edit.Compile(sources...)
		require.NoError(t, err)
		want := strings.Split(written(t, runOn(t, engine, prog, csv(small)).Dataset(result)), "\n")
		got := strings.SplitN(written(t, runOn(t, engine, prog, csv(large.String())).Dataset(result)), "\n", len(lines)+1)
		assert.Equal(t, want[:len(lines)], got[:len(lines)], language)
	}
}

func TestUnpivotOfALargeColumnOfCodes(t *testing.T) {
	const records = 100_000
	prog, err := edit.Compile(edit.Text("p.edit", `FORMAT f { FIELDS { K { TYPE STRING; } } }
		PROGRAM p { INPUT f d; STEPS { DATAOPERATION a { UNPIVOT { INPUT d; KEYS K; INTO YEAR NUMBER, V NUMBER; } } } }`))
	require.NoError(t, err)
	res := runOn(t, engine, prog, csv("K,2020\n"+strings.Repeat("a,7\n", records)))
	assert.Equal(t, "K,YEAR,V\n"+strings.Repeat("a,2020,7\n", records), written(t, res.Dataset("d")))
}
