package edit_test

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// fragmentSetting has what the docs' fragments of Go take for granted.
const fragmentSetting = `package docs
import ("context"; "database/sql"; "errors"; "fmt"; "log"; "net/http"; "os")
import (
	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
	"github.com/editgo/edit-go/edit/report"
	"github.com/editgo/edit-go/edit/server"
)
var (
	ctx context.Context; err error; db *sql.DB; channel inbox.Feedback
	engine *edit.Engine; prog *edit.Program; res *edit.Result
	validIBAN func(string) bool; units []struct{}; codes map[string][]struct{}
)
`

func TestGoInDocsCompiles(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	files := token.NewFileSet()
	packages := importer.ForCompiler(files, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(listPackages(t, "-export", "-f", "{{.Export}}", path)))
	})
	block, leftOver := regexp.MustCompile("(?s)```go\r?\n(.*?)```"), regexp.MustCompile("and not used")
	for _, page := range append(pages, "../README.md") {
		text, err := os.ReadFile(page)
		require.NoError(t, err)
		for _, match := range block.FindAllStringSubmatch(string(text), -1) {
			source := fragmentSetting + "func _() {\n" + match[1] + "}"
			switch first, _, _ := strings.Cut(match[1], " "); first {
			case "import":
				source = "package docs\n" + match[1]
			case "func":
				source = fragmentSetting + match[1]
			}
			file, err := parser.ParseFile(files, page, source, 0)
			require.NoError(t, err)
			config := types.Config{Importer: packages, Error: func(err error) { assert.Regexp(t, leftOver, err.Error(), match[1]) }}
			_, _ = config.Check("docs", files, []*ast.File{file}, nil)
		}
	}
}
