package edittest

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"strings"
	"testing/fstest"

	"golang.org/x/tools/txtar"
)

const caseSeparator = "===\n"

// A testFile is the cases of one test.
type testFile struct {
	path  string
	crlf  bool
	cases []*testCase
}

// A testCase is one run and what is expected of it.
type testCase struct {
	path string
	line int
	// head has its directives, and sections its own files and expected results.
	head     []string
	sections []txtar.File
	// files has its own files and those of the cases before it.
	files   fstest.MapFS
	updated bool
}

func readTest(path string) (*testFile, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file := &testFile{path: path, crlf: bytes.Contains(data, []byte("\r\n"))}
	data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	files, line := fstest.MapFS{}, 1
	for part := range bytes.SplitAfterSeq(data, []byte("\n"+caseSeparator)) {
		archive := txtar.Parse(bytes.TrimSuffix(part, []byte(caseSeparator)))
		for _, section := range archive.Files {
			if _, wanted := wantedResult(section); !wanted {
				files[section.Name] = &fstest.MapFile{Data: section.Data}
			}
		}
		head := strings.Split(string(archive.Comment), "\n")
		file.cases = append(file.cases, &testCase{path: path, line: line, head: head, sections: archive.Files, files: maps.Clone(files)})
		line += bytes.Count(part, []byte("\n"))
	}
	return file, nil
}

// wantedResult returns the name of the result that a section expects, if it is such a section.
func wantedResult(section txtar.File) (name string, ok bool) {
	return strings.CutPrefix(section.Name, "want ")
}

// write replaces the file, whole or not at all.
func (f *testFile) write() error {
	parts := make([][]byte, len(f.cases))
	for i, c := range f.cases {
		parts[i] = txtar.Format(&txtar.Archive{Comment: []byte(strings.Join(c.head, "\n")), Files: c.sections})
	}
	data := bytes.Join(parts, []byte(caseSeparator))
	if f.crlf {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	draft := f.path + ".part"
	if err := os.WriteFile(draft, data, info.Mode().Perm()); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Rename(draft, f.path)
}
