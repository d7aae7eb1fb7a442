package edit_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// Each case is NAME.ecl, and NAME.json with every result: a scalar, or rows in order.
func TestSharedECLCases(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/ecl/*.ecl")
	if len(paths) == 0 {
		t.Skip("there is no ../shared/ecl")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(strings.TrimSuffix(path, ".ecl") + ".json")
			require.NoError(t, err)
			var want map[string]any
			require.NoError(t, json.Unmarshal(data, &want))
			prog, err := edit.Compile(edit.File(path))
			require.NoError(t, err)
			folder := t.TempDir()
			for range 2 { // the second run has what PERSIST kept
				res, err := engine.Run(t.Context(), prog, nil, edit.Cache(folder))
				require.NoError(t, err)
				assertSameJSON(t, want, resultsOf(t, res), "results")
				require.NoError(t, res.Close())
			}
		})
	}
}

func resultsOf(t *testing.T, res *edit.Result) map[string]any {
	t.Helper()
	results := map[string]any{}
	for _, scalar := range res.Scalars() {
		results[scalar.Name] = scalar.Value
	}
	for _, d := range res.Datasets() {
		rows := []any{}
		for _, cells := range collect(t, d.Rows()) {
			row := map[string]any{}
			for i, cell := range cells {
				row[d.Fields[i].Name] = cell
			}
			rows = append(rows, row)
		}
		results[d.Name] = rows
	}
	return results
}

func assertSameJSON(t *testing.T, want, got any, where string) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		require.Len(t, got, len(want), where)
		for name, value := range want {
			assertSameJSON(t, value, got.(map[string]any)[name], where+"."+name)
		}
	case []any:
		require.Len(t, got, len(want), where)
		for i, value := range want {
			assertSameJSON(t, value, got.([]any)[i], where)
		}
	case float64:
		if d, ok := got.(decimal.Decimal); ok {
			got = d.InexactFloat64()
		}
		assert.InDelta(t, want, got, 1e-9*max(want, -want), where)
	default:
		assert.Equal(t, want, got, where)
	}
}

func TestECLExample(t *testing.T) {
	prog, err := edit.Compile(edit.File("../examples/ecl/sales.ecl"))
	require.NoError(t, err)
	res, err := engine.Run(t.Context(), prog, edit.Inputs{"sales": edit.Path("../examples/ecl/sales.csv")}, edit.Cache(t.TempDir()))
	require.NoError(t, err)
	defer res.Close()
	assert.Equal(t, "place,region,orders,total\n1,WEST ,2,310.5\n2,NORTH,2,200.25\n", written(t, res.Dataset("Leaders")))
}
