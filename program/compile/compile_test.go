package compile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/compile"
)

func text(name, content string) compile.File {
	return compile.File{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}
}

func analyse(files ...compile.File) error {
	_, _, err := compile.Files(files, compile.Options{})
	return err
}

var expectation = regexp.MustCompile("### (\"(?:[^\"\\\\]|\\\\.)*\"|`[^`]*`)")

// A file in testdata holds small programs between lines of ---. A line with a
// mistake ends in a comment with ### and a pattern for its message.
func TestDiagnostics(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.*")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			above := 0
			for chunk := range strings.SplitSeq(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n---\n") {
				checkChunk(t, path, strings.Repeat("\n", above)+chunk)
				above += strings.Count(chunk, "\n") + 2
			}
		})
	}
}

func checkChunk(t *testing.T, path, chunk string) {
	files := []compile.File{text(path, chunk)}
	// The programs of NAME.vtl have the structures in structures/NAME.json.
	structures := filepath.Join("testdata", "structures", strings.TrimSuffix(filepath.Base(path), ".vtl")+".json")
	if data, err := os.ReadFile(structures); err == nil {
		files = append(files, text(structures, string(data)))
	}
	err := analyse(files...)
	found, ok := errors.AsType[program.Diagnostics](err)
	if !ok && !errors.Is(err, compile.ErrNoProgram) {
		require.NoError(t, err)
	}
	for i, line := range strings.Split(chunk, "\n") {
		for _, match := range expectation.FindAllStringSubmatch(line, -1) {
			pattern, err := strconv.Unquote(match[1])
			require.NoError(t, err)
			at := slices.IndexFunc(found, func(d program.Diagnostic) bool {
				return d.Line == i+1 && regexp.MustCompile(pattern).MatchString(d.Message)
			})
			if at < 0 {
				t.Errorf("%s:%d: no mistake matches %s", path, i+1, match[1])
			} else {
				found = slices.Delete(found, at, at+1)
			}
		}
	}
	for _, d := range found {
		t.Errorf("unexpected: %v", d)
	}
}

func TestDiagnosticShowsItsPlace(t *testing.T) {
	err := analyse(text("f.edit", "\ufeffFORMAT é {\r\n\tKEYS Größe; FIELDS { Grösse { TYPE STRING; } } }"))
	assert.EqualError(t, err, `f.edit:2:7: unknown field "Größe"; did you mean "Grösse"?
    2 |  KEYS Größe; FIELDS { Grösse { TYPE STRING; } } }
      |       ^^^^^`)
}

func TestDefinitionsSpanFiles(t *testing.T) {
	files := []compile.File{
		text("a.edit", "PROGRAM one { INPUT F d; } PROGRAM two { INPUT f e; }"),
		text("b.EDIT", "FORMAT f { FIELDS { A { TYPE STRING; } } }"),
	}
	err := analyse(files...)
	require.ErrorIs(t, err, compile.ErrNoProgram)
	require.ErrorContains(t, err, "one, two")

	p, _, err := compile.Files(files, compile.Options{Program: "TWO"})
	require.NoError(t, err)
	assert.Equal(t, "e", p.Inputs[0].Name)
}

func TestRefusedSources(t *testing.T) {
	require.ErrorContains(t, analyse(text("rules.doc", "")), "ends in")
	require.ErrorContains(t, analyse(text("a.edit", "\n// Z\xfcrich")), "a.edit:2:5: this is not UTF-8")
	deep := "FUNCTION f() RETURNS NUMBER { RETURN " + strings.Repeat("(", 100_000)
	require.ErrorContains(t, analyse(text("a.edit", deep)), "nested more than 200 deep")
}
