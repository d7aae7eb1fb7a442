package filetest

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

var engine *edit.Engine

func TestMain(m *testing.M) {
	var err error
	if engine, err = edit.Open(); err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	m.Run()
}

// formatOf writes a format from fields such as "A STRING, X DOUBLE 8.2".
func formatOf(fields string) string {
	var text strings.Builder
	for field := range strings.SplitSeq(fields, ",") {
		words := strings.Fields(field)
		fmt.Fprintf(&text, "%s { TYPE %s; ", words[0], words[1])
		if len(words) > 2 {
			fmt.Fprintf(&text, "LENGTH %s; ", words[2])
		}
		text.WriteString("} ")
	}
	return "FORMAT f { FIELDS { " + text.String() + "} }"
}

// try runs a program that gives its input d back as a result.
func try(t testing.TB, fields string, input edit.Input, options ...edit.RunOption) (*edit.Result, error) {
	t.Helper()
	const keeping = "PROGRAM p { INPUT f d; STEPS { VALIDATION v { INPUT d; RULES { RECORD r { %s := %[1]s; } } } } }"
	program, err := edit.Compile(edit.Text("p.edit", formatOf(fields)+fmt.Sprintf(keeping, strings.Fields(fields)[0])))
	require.NoError(t, err)
	result, err := engine.Run(t.Context(), program, edit.Inputs{"d": input}, options...)
	if err == nil {
		t.Cleanup(func() { _ = result.Close() })
	}
	return result, err
}

func run(t testing.TB, fields string, input edit.Input, options ...edit.RunOption) *edit.Result {
	t.Helper()
	result, err := try(t, fields, input, options...)
	require.NoError(t, err)
	return result
}

func refusal(t *testing.T, fields string, input edit.Input, options ...edit.RunOption) string {
	t.Helper()
	_, err := try(t, fields, input, options...)
	require.Error(t, err)
	return err.Error()
}

func text(content string) edit.Input { return edit.Reader(strings.NewReader(content)) }

// written returns the result d in a form, or as CSV.
func written(t testing.TB, result *edit.Result, options ...edit.WriteOption) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, result.Dataset("d").Write(t.Context(), &out, options...))
	return out.String()
}

// folder makes one of files, each given as a name and its content.
func folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, os.WriteFile(filepath.Join(dir, files[i]), []byte(files[i+1]), 0o666))
	}
	return dir
}
