package edit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestInputErrorNamesTheInput(t *testing.T) {
	prog, err := edit.Compile(edit.Text("p.edit", "FORMAT f { FIELDS { N { TYPE NUMBER; } } } PROGRAM p { INPUT f data; INPUT f Codes; STEPS {} }"))
	require.NoError(t, err)
	engine, err := edit.Open()
	require.NoError(t, err)
	defer engine.Close()
	_, err = engine.Run(t.Context(), prog, edit.Inputs{"data": edit.Reader(strings.NewReader("N\n1\n")), "codes": edit.Path("none.csv")})
	var unread *edit.InputError
	require.ErrorAs(t, err, &unread)
	assert.Equal(t, "Codes", unread.Input)
	assert.ErrorContains(t, err, "input Codes (none.csv): ")
}
