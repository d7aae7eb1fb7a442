package edit_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// mayImport lists what the packages in a folder may import of ours, besides one another.
var mayImport = map[string][]string{
	"format":          {},
	"functions":       {"format"},
	"importers":       {"format"},
	"program":         {"format", "functions"},
	"program/compile": {"format", "functions", "program", "importers"},
	"sqlgen":          {"format", "functions", "program"},
	"edit":            {"format", "functions", "program", "importers", "sqlgen"},
}

func TestImportsGoOneWay(t *testing.T) {
	const module = `"github.com/editgo/edit-go/`
	require.NoError(t, fs.WalkDir(os.DirFS(".."), ".", func(name string, _ fs.DirEntry, err error) error {
		folder, _, _ := strings.Cut(name, "/")
		if mayImport[path.Dir(name)] != nil {
			folder = path.Dir(name)
		}
		if err != nil || mayImport[folder] == nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		for _, spec := range file.Imports {
			if ours, ok := strings.CutPrefix(spec.Path.Value, module); ok {
				top, _, _ := strings.Cut(strings.TrimSuffix(ours, `"`), "/")
				assert.True(t, top == folder || slices.Contains(mayImport[folder], top), "%s imports %s", name, spec.Path.Value)
			}
		}
		return err
	}))
}

func listPackages(t *testing.T, arguments ...string) string {
	output, err := exec.CommandContext(t.Context(), "go", append([]string{"list"}, arguments...)...).Output()
	require.NoError(t, err)
	return string(output)
}

func TestAddOnsUseOnlyTheAPI(t *testing.T) {
	imports := listPackages(t, "-f", `{{join .Imports "\n"}}`, "./report/...", "./edittest/...", "./inbox/...", "./server/...")
	imports = strings.ReplaceAll(imports, "edit/internal/durable", "") // it knows nothing of the engine
	assert.NotRegexp(t, `edit-go/(edit/internal|program|functions)`, imports)
}

func TestHostsLinkNoServerThatTheyDoNotImport(t *testing.T) {
	assert.NotRegexp(t, `aws-sdk|spark-connect|grpc|pgx|bbolt|edit/server`, listPackages(t, "-deps", "."))
}
