package edit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestEmptyStringOfAStructIsNotNullInVTL(t *testing.T) {
	prog, err := edit.Compile(edit.Text("p.vtl", "r <- isnull(d);"), edit.Text("d.json", `{"name": "d", "components": [
		{"name": "K", "role": "Identifier", "data_type": "Integer"}, {"name": "S", "role": "Measure", "data_type": "String"}]}`))
	require.NoError(t, err)
	type record struct {
		K int
		S *string
	}
	res := runOn(t, engine, prog, edit.Structs([]record{{1, new("")}, {2, nil}, {3, new("a")}}))
	assert.Equal(t, "K,bool_var\n1,false\n2,true\n3,false\n", written(t, res.Dataset("r")))
}
