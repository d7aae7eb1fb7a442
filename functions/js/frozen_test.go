package js

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

func TestACallSeesNothingOfThoseBefore(t *testing.T) {
	const pushOnto = "var push = (o) => { [0].forEach((x) => [].push.call(o, x)); return o.length; }; aimReturnValue = "
	for _, c := range []struct {
		text, want string
		shares     bool
	}{
		{"var n; n = (n || 0) + 1; aimReturnValue = n", "1", true},
		{"aimReturnValue = typeof n; n = 1", "undefined", true},
		{"aimReturnValue = typeof Math; Math = 1; aimReturnValue += Math", "object1", true},
		{"var escape; aimReturnValue = escape(' ')", "%20", true},
		{"valueOf = 2; aimReturnValue = valueOf", "2", true},
		{"function next() { return /a/g; } aimReturnValue = next().test('a') + 'a-a'.replace(/a/g, 'b').split(/-/)", "trueb,b", true},
		{"aimReturnValue = JSON.parse('{\"toString\": 1}').toString + {valueOf: 2}.valueOf", "3", true},
		{"aimReturnValue = new Date(0).setHours(1) + aimValue.equals('a')", "3600001", true},
		{pushOnto + "push([])", "1", true},
		{pushOnto + "push(Math)", "1", true},
		{pushOnto + "push([].values().__proto__)", "1", true},
		{pushOnto + "push(''[Symbol.iterator]().__proto__)", "1", true},
		{pushOnto + "push((function* () {})().__proto__.__proto__)", "1", true},
		{pushOnto + "push(push.constructor('return this')())", "1", true},
		{"Math.n = (Math.n || 0) + 1; aimReturnValue = Math.n", "1", false},
		{"aimReturnValue = typeof Math.abs; delete Math.abs; aimReturnValue += typeof Math.abs", "functionundefined", false},
		{"for (Math.key in {k: 1}); aimReturnValue = Math.key", "k", false},
		{"try { [].push.call(Math, 0); } catch (e) {} aimReturnValue = Math.length", "1", false},
		{"aimReturnValue = Object.isFrozen(Math)", "false", false},
		{"const n = 1; aimReturnValue = n", "1", false},
	} {
		script, err := Compile("x.js", c.text)
		require.NoError(t, err)
		assert.Equal(t, c.shares, !script.needsOwn, c.text)
		script.calls.Store(callsBeforeFreezing - 1)
		for range 4 {
			answer, err := Rule{Script: script, Kind: format.String, Clean: true}.answer(t.Context(), []any{"a"}, nil)
			require.NoError(t, err, c.text)
			assert.Equal(t, passes+replaced+c.want, answer, c.text)
		}
	}
}

func TestRandomStartsAgainInASharedInterpreter(t *testing.T) {
	const text = "aimReturnValue = Math.random()"
	want, err := clean(t, text, "a")
	require.NoError(t, err)
	script, err := Compile("x.js", text)
	require.NoError(t, err)
	script.calls.Store(callsBeforeFreezing)
	for range 3 {
		answer, err := Rule{Script: script, Kind: format.String, Clean: true}.answer(t.Context(), []any{"a"}, nil)
		require.NoError(t, err)
		assert.Equal(t, want, answer)
	}
}
