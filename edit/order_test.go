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
