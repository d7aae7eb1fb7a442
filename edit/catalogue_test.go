package edit_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/functions"
)

var update = flag.Bool("update", false, "rewrite the function reference")

func TestCatalogueExamples(t *testing.T) {
	var source strings.Builder
	var want []string
	for _, family := range functions.Catalogue() {
		for _, f := range family.Functions {
			require.NotEmpty(t, f.Examples, f.Name)
			for _, example := range f.Examples {
				fmt.Fprintf(&source, "DATASET r%d { CONDITION FALSE; ERRMSG '' (%s, isNull(%[2]s)); }\n", len(want), example.Call)
				text, isNull := strings.CutPrefix(example.Result, "null")
				want = append(want, fmt.Sprintf("%s=%s; isNull(%[1]s)=%[3]t", example.Call, text, isNull))
			}
		}
	}
	var got []string
	for _, f := range collect(t, runOn(t, engine, rules(t, "FIELDS { A { TYPE STRING; } }", source.String()), csv("A\n")).Findings()) {
		got = append(got, f.Values)
	}
	assert.Equal(t, want, got)
}

func TestFunctionReferenceIsCurrent(t *testing.T) {
	const path, mark = "../docs/functions.md", "<!-- The rest is made from the catalogue by: go test ./edit -run Reference -update -->\n"
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	want, _, _ := strings.Cut(page, mark)
	want += mark
	for _, family := range functions.Catalogue() {
		want += fmt.Sprintf("\n## %s\n\n| Function | Meaning | Examples |\n| --- | --- | --- |\n", family.Title)
		for _, f := range family.Functions {
			var examples []string
			for _, example := range f.Examples {
				examples = append(examples, fmt.Sprintf("`%s` → %s", example.Call, example.Result))
			}
			want += fmt.Sprintf("| `%s` | %s | %s |\n", f.Signature(), f.Doc, strings.Join(examples, "<br>"))
		}
	}
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(want), 0o666))
		return
	}
	assert.Equal(t, want, page)
}
