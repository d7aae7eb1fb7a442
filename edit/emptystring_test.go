package edit_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestEmptyStringsSurviveEachFormInVTL(t *testing.T) {
	const file = "K,S\n1,\"\"\n2,\n3,a\n4,\"\"\n"
	prog, err := edit.Compile(edit.Text("p.vtl", "e <- d;"), edit.Text("s.json", `{"datasets": [{"name": "d", "components": [
		{"name": "K", "role": "Identifier", "data_type": "Integer"}, {"name": "S", "role": "Measure", "data_type": "String"}]}]}`))
	require.NoError(t, err)
	for _, name := range []string{"e.csv", "e.jsonl", "e.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, runOn(t, engine, prog, csv(file)).Dataset("e").WriteFile(t.Context(), path))
		assert.Equal(t, file, written(t, runOn(t, engine, prog, edit.Path(path)).Dataset("e")), name)
	}
}
