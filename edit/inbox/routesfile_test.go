package inbox_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
)

const route = "[[route]]\ndataset = 'STS_*'\ndefinitions = ['.sts.edit']\n"

func TestRoutesFileAsNotepadSavesIt(t *testing.T) {
	f := setUp(t)
	f.put(".sts.edit", rules)
	f.put(".routes", "\ufeff"+strings.ReplaceAll(route+"lang = 'fr'\nlayout.data.skip = 1\n", "\n", "\r\n"))
	routes, err := inbox.ReadRoutes(t.Context(), f.path(".routes"), f.engine)
	require.NoError(t, err)
	f.route = routes[0]
	f.put(april, "GEO,TIME,VALUE\n"+good)
	v := f.only()
	assert.Equal(t, inbox.Accepted, v.Outcome)
	assert.Contains(t, f.read(v.Folder(), "report.html"), `lang="fr"`)
}

func TestMistakesInRoutesAreFoundAtTheStart(t *testing.T) {
	f := setUp(t)
	f.put(".sts.edit", rules)
	f.put("codes.edit", strings.Replace(rules, "INPUT obs data;", "INPUT obs data; INPUT obs codes;", 1))
	f.put("limit.edit", strings.Replace(strings.Replace(rules, "1000", "MOST", 1), "STEPS", "PARAMETER MOST NUMBER; STEPS", 1))
	f.put("wrong.edit", strings.Replace(rules, "VALUE > 0", "VALEU > 0", 1))
	with := func(file string) string { return strings.Replace(route, ".sts.edit", file, 1) }
	for text, want := range map[string]string{
		"":                                      "routes.toml: it has no [[route]]",
		"[[route]]\ndataset = 'STS_*'":          "route 1: it needs definitions",
		route + route + "country = 'LT'":        "routes.toml:7:1: route.country is not a setting",
		route + "countries = 'LT'":              "routes.toml:4:13: this is the wrong kind of value",
		route + "lang = fr":                     "routes.toml:4:",
		route + "lang = 'es'":                   `not "es"`,
		route + "input = 'other'":               `the program has no input "other"; it has data`,
		route + "params.JAHR = '{YEAR}'":        `the program has no parameter "JAHR"`,
		route + "params.YEAR = '{JAHR}'":        "{JAHR} is not one of",
		route + "params.YEAR = '{COUNTRY}'":     "parameter YEAR: ",
		route + "params.YEAR = [1, 2]":          "the parameter YEAR takes one value",
		route + "parameter-set = 'usual'":       `no parameter set "usual"`,
		route + "layout.data.sheat = 'A'":       "layout of data: ",
		route + "inputs.DATA = 'wrong.edit'":    "the input data takes the file that arrives",
		with("codes.edit"):                      "no data is given for the input codes",
		with("codes.edit") + "inputs.codes='x'": "input codes: ",
		with("limit.edit"):                      "no value is given for the parameter MOST",
		with("wrong.edit"):                      "VALEU",
		with("absent.edit"):                     "absent.edit",
	} {
		f.put("routes.toml", text)
		_, err := inbox.ReadRoutes(t.Context(), f.path("routes.toml"), f.engine)
		assert.ErrorContains(t, err, want, text)
	}
}
