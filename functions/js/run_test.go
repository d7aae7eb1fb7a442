package js

import (
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/format"
)

func clean(t testing.TB, text string, cell any) (string, error) {
	t.Helper()
	script, err := Compile("x.js", text)
	require.NoError(t, err)
	return Rule{Script: script, Kind: format.String, Clean: true}.answer(t.Context(), []any{cell}, nil)
}

var timeoutOnImport time.Duration

func TestMain(m *testing.M) {
	timeoutOnImport, time.Local = regexp2.DefaultMatchTimeout, time.FixedZone("host", -(9*60+30)*60)
	m.Run()
}

func TestImportingSetsNoMatchTimeout(t *testing.T) {
	assert.Equal(t, time.Duration(math.MaxInt64), timeoutOnImport)
}

func TestDatesAreInUTC(t *testing.T) {
	for text, want := range map[string]string{
		"new Date('2024-03-01').getDate()":                     "1",
		"new Date('2024-03-01').getDay()":                      "5",
		"new Date(0).getYear()":                                "70",
		"new Date(0).getTimezoneOffset()":                      "0",
		"new Date(2024, 2, 1, 5).toJSON()":                     "2024-03-01T05:00:00.000Z",
		"new Date('2024-03-01T05:00').toJSON()":                "2024-03-01T05:00:00.000Z",
		"new Date('2024-03-01T05:00+02:00').toJSON()":          "2024-03-01T03:00:00.000Z",
		"new Date(['March 1, 2024']).toJSON()":                 "2024-03-01T00:00:00.000Z",
		"new Date('1 Mar 2024 05:00 EST').toJSON()":            "2024-03-01T10:00:00.000Z",
		"Date.parse('1970/01/02')":                             "86400000",
		"new Date(new Date(1)).setHours(1)":                    "3600001",
		"new Date(0).setMonth(1)":                              "2678400000",
		"new Date(0).setYear(71)":                              "31536000000",
		"new Date(NaN).setFullYear(1970)":                      "0",
		"new Date(0) + ''":                                     "Thu Jan 01 1970 00:00:00 GMT+0000 (UTC)",
		"new Date(864e5).toLocaleString()":                     "01/02/1970, 00:00:00",
		"new Date('never') + ''":                               "Invalid Date",
		"+new (new Date(0).constructor)(1970, 0)":              "0",
		"new (class extends Date {})(1970, 0) instanceof Date": "true",
		"new globalThis['Da' + 'te'](0).getHours()":            "0",
	} {
		answer, err := clean(t, "aimReturnValue = "+text, "a")
		require.NoError(t, err, text)
		assert.Equal(t, passes+replaced+want, answer, text)
	}
}

func TestTimeLimit(t *testing.T) {
	for name, text := range map[string]string{
		"loop":               "var n;\nfor (;;) try { n++; } catch (e) {}",
		"regular expression": "var s = 'a'.repeat(60) + 'b';\naimReturnStatus = new RegExp('^(a|aa)+(?=c)').test(s);",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, err := clean(t, text, "a")
			require.ErrorIs(t, err, errTime)
			assert.Regexp(t, `x\.js:[12]:`, err.Error()) // the jump that ends a loop has no line of its own
		})
	}
}

func TestFailuresNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"\nthrow 'no'":                       "x.js:2: no",
		"\nJSON.parse('{')":                  "x.js:2: SyntaxError",
		"\n\nfunction f() { f(); } f();":     "x.js:3: calls are nested over",
		"throw { toString() { throw 1; } };": "x.js:1: the script threw a value that has no text",
		"new Date()":                         "x.js:1: TypeError: a script has no clock",
		"Date.now()":                         "x.js:1: TypeError: a script has no clock",
		"require('fs')":                      "x.js:1: ReferenceError: require is not defined",
		"fetch":                              "x.js:1: ReferenceError: fetch is not defined",
	} {
		_, err := clean(t, text, "a")
		assert.ErrorContains(t, err, want)
	}
}

func TestSourceMapsAreNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "broken.map")
	require.NoError(t, os.WriteFile(path, []byte("not a source map"), 0o600))
	comment := "//# sourceMappingURL=file://" + filepath.ToSlash(path)
	answer, err := clean(t, "aimReturnValue = eval('2\\n"+comment+"');\n"+comment, "a")
	require.NoError(t, err)
	assert.Equal(t, passes+replaced+"2", answer)
}

func TestRandomDependsOnlyOnTheInputs(t *testing.T) {
	draw := func(cell string) string {
		answer, err := clean(t, "aimReturnValue = Math.random()", cell)
		require.NoError(t, err)
		return answer
	}
	first := draw("a")
	assert.Equal(t, first, draw("a"))
	assert.NotEqual(t, first, draw("b"))
}

func TestReads(t *testing.T) {
	for text, want := range map[string]bool{
		"aimValue // this is not aim_TOWN": false,
		"'aim_TOWN', aim_TOWNS":            false,
		"`${aim_town}`":                    true,
		"({aim_TOWN})":                     true,
		"var f = () => aimArray_TOWN[0]":   true,
		"globalThis[aimValue]":             true,
		"eval(aimValue)":                   true,
	} {
		script, err := Compile("x.js", text)
		require.NoError(t, err)
		assert.Equal(t, want, script.Reads("TOWN"), text)
	}
}

// The published scripts are the indented blocks of the page that set aimReturnStatus.
func TestPublishedScriptsRunUnchanged(t *testing.T) {
	page, err := os.ReadFile("../../../shared/sources/cleaning-scripts.txt")
	if os.IsNotExist(err) {
		t.Skip("the published scripts are not here")
	}
	require.NoError(t, err)
	var scripts []string
	for _, block := range regexp.MustCompile(`(?m)(^( .*)?\r?\n)+`).FindAllString(string(page), -1) {
		if regexp.MustCompile(`aimReturnStatus = `).MatchString(block) {
			scripts = append(scripts, block)
		}
	}
	require.Len(t, scripts, 3)
	for _, c := range []struct {
		script int
		cell   any
		want   string
	}{
		{0, "Mill", fails + replaced + "mill"},
		{0, "mill", passes + kept},
		{0, nil, passes + kept},
		{1, "abcdefghijklmnopq", fails + replaced + "abcdefghijklm..."},
		{1, "abcdefghijklmnop", passes + kept},
		{2, nil, passes + replaced + "Some Default Value"},
		{2, "a", passes + kept},
	} {
		answer, err := clean(t, scripts[c.script], c.cell)
		require.NoError(t, err)
		assert.Equal(t, c.want, answer)
	}
}

func BenchmarkCall(b *testing.B) {
	script, err := Compile("x.js", "if (!aimValue.equals(aimValue.toLowerCase())) aimReturnStatus = false;")
	require.NoError(b, err)
	for b.Loop() {
		_, err = Rule{Script: script, Kind: format.String}.answer(b.Context(), []any{"Mill"}, nil)
	}
	require.NoError(b, err)
}
