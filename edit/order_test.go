package edit_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// The engine sorts in runs of 122,880 rows, so this takes several, and several threads.
func TestALargeResultKeepsItsOrder(t *testing.T) {
	const records = 500_000
	text := []byte("N\n")
	for n := range int64(records) {
		text = append(strconv.AppendInt(text, n, 10), '\n')
	}
	threaded, err := edit.Open(edit.Threads(4))
	require.NoError(t, err)
	defer threaded.Close()
	res, err := threaded.Query(t.Context(), "SELECT N FROM d ORDER BY N DESC", edit.Inputs{"d": edit.Reader(strings.NewReader(string(text)))},
		edit.Definitions(edit.Text("d.edit", "FORMAT d { FIELDS { N { TYPE NUMBER; } } }")))
	require.NoError(t, err)
	defer res.Close()

	want := int64(records)
	for row, err := range res.Dataset(edit.QueryResult).Rows() {
		if want--; err != nil || row[0] != want {
			t.Fatalf("got %v, %v; want %d", row, err, want)
		}
	}
	require.Zero(t, want)
}

func TestALargeResultIsWrittenInItsOrder(t *testing.T) {
	const records = 400_000
	lines := func(first, last, step int) string {
		var text []byte
		for n := first; n != last+step; n += step {
			text = append(strconv.AppendInt(text, int64(n), 10), ",a long text that fills many blocks\n"...)
		}
		return string(text)
	}
	const header = "N,T\n"
	a, b := lines(1, records, 1), lines(-1, -records/2, -1)
	program, err := edit.Compile(edit.Text("p.edit", `
		FORMAT f { FIELDS { N { TYPE NUMBER; } T { TYPE STRING; } } }
		PROGRAM p { INPUT f a; INPUT f b; STEPS {
			DATAOPERATION o1 { COPY { INPUT a; OUTPUT copied; } }
			DATAOPERATION o2 { COPY { INPUT a; OUTPUT filtered; WHERE N > 1000; } }
			DATAOPERATION o3 { SORT { INPUT a; OUTPUT sorted; ORDER N DESC; } }
			DATAOPERATION o4 { MERGE { INPUT b, a; OUTPUT appended; } }
			DATAOPERATION o5 { MERGE { INPUT appended, b; OUTPUT twice; } }
			DATAOPERATION o6 { MERGE { INPUT sorted, b; OUTPUT mixed; } }
		} }`))
	require.NoError(t, err)
	threaded, err := edit.Open(edit.Threads(4))
	require.NoError(t, err)
	defer threaded.Close()
	res, err := threaded.Run(t.Context(), program, edit.Inputs{
		"a": edit.Reader(strings.NewReader(header + a)), "b": edit.Reader(strings.NewReader(header + b)),
	})
	require.NoError(t, err)
	defer res.Close()

	sorted := lines(records, 1, -1)
	for name, want := range map[string]string{
		"copied": a, "filtered": lines(1001, records, 1), "sorted": sorted, "appended": b + a, "twice": b + a + b, "mixed": sorted + b,
	} {
		var got strings.Builder
		require.NoError(t, res.Dataset(name).WriteCSV(t.Context(), &got))
		if got.String() != header+want {
			t.Errorf("%s is not written in its order", name)
		}
	}
}
