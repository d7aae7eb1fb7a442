package sqlgen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

func TestTranslate(t *testing.T) {
	d := &Dialect{Title: "Other", alike: []string{"abs"}, spellings: map[string]string{
		"VARCHAR": "TEXT", "twice": "({0} * 2)", "join": "({0... || })", "size/text": "chars({0})", "size/2": "sizes({0}, {1})", "whole": "all({1}, {0})",
	}}
	text, number := program.NewColumn("s", fn.StringType), program.NewColumn("n", fn.PositionType)
	for _, c := range []struct {
		op   fn.Op
		want string
	}{
		{fn.Op{SQL: "abs({1})"}, "abs({1})"},
		{fn.Op{SQL: "twice({1} + twice(1))"}, "(({1} + (1 * 2)) * 2)"},
		{fn.Op{SQL: "CAST(join({0...}, 'twice(a, VARCHAR') AS VARCHAR)"}, "CAST(({0} || {1} || 'twice(a, VARCHAR') AS TEXT)"},
		{fn.Op{SQL: "size({0}) + size({0}, 1)", Precedence: fn.Additive}, "(chars({0}) + sizes({0}, 1))"},
		{fn.Op{SQL: "unknown({0})", Name: "whole"}, "all({1}, {0})"},
	} {
		got, err := d.translate(c.op.Of(fn.StringType, text, number).(*fn.Call))
		require.NoError(t, err)
		assert.Equal(t, c.want, got.Op.SQL)
	}
	unlisted := (&fn.Op{SQL: "abs(size({1}))"}).Of(fn.StringType, text, number)
	assert.EqualError(t, d.Lacks(unlisted.(*fn.Call)), "Other has no size")
}
