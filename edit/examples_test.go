package edit_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/edittest"
)

// Each example finds the faults that were put in its data.
func TestExamples(t *testing.T) {
	for name, want := range map[string][]string{
		"survey": {"type ID=006018", "balance ID=005340", "wage_level ID=005102", "staff ID=007433"},
		"cube": {
			"sexes GEO=SI; YEAR=2024; NACE=G-U", "activities GEO=SI; YEAR=2024; NACE=TOTAL; SEX=M", "growth GEO=SI; NACE=F; SEX=F",
		},
	} {
		dir := filepath.Join("../examples", name)
		prog, err := edit.Compile(edit.File(filepath.Join(dir, name+".edit")))
		require.NoError(t, err)
		inputs := edit.Inputs{}
		for _, input := range prog.Schema().Inputs {
			inputs[input.Name] = edit.Path(filepath.Join(dir, input.Name+".csv"))
		}
		res, err := engine.Run(t.Context(), prog, inputs)
		require.NoError(t, err)
		var got []string
		for _, f := range collect(t, res.Findings()) {
			got = append(got, fmt.Sprint(f.Rule, " ", f.Keys))
		}
		assert.Equal(t, want, got)
		assert.EqualValues(t, 1, res.Dataset("changes").Len)
		require.NoError(t, res.Close())
	}
}

func TestDefinitionsInDocsCompile(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	block := regexp.MustCompile("(?s)```edit\r?\n((?:FORMAT|PROGRAM|FUNCTION) .*?)```")
	script := regexp.MustCompile("(?s)`([\\w.]+\\.js)`:\\s+```js\r?\n(.*?)```")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		// A page's blocks are one file, so a program may use the format above it.
		var source string
		for _, match := range block.FindAllSubmatch(text, -1) {
			source += string(match[1])
		}
		sources := []edit.Source{edit.Text(page+".edit", source)}
		for _, match := range script.FindAllStringSubmatch(string(text), -1) {
			sources = append(sources, edit.Text(match[1], match[2]))
		}
		if _, err := edit.Compile(sources...); !errors.Is(err, edit.ErrNoProgram) {
			assert.NoError(t, err)
		}
	}
}

func TestExampleTest(t *testing.T) { edittest.Run(t, "../examples/survey") }
