package fuzz

import (
	"go/scanner"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/program/compile"
)

// maxSeedSize keeps large examples from slowing the search.
const maxSeedSize = 12 << 10

// A corpus is what the module's other tests and its examples have to start from.
type corpus struct {
	// cases has the definitions of each case.
	cases [][]txtar.File
	// texts has every file, and every string in the tests.
	texts []string
}

var seeds = sync.OnceValue(func() *corpus {
	c, module := new(corpus), os.DirFS("../../..")
	examples := map[string][]txtar.File{}
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		isTest, isData := strings.HasSuffix(name, "_test.go"), strings.Contains(name, "testdata/") && !strings.Contains(name, "testdata/fuzz/")
		if err != nil || entry.IsDir() || !isTest && !isData && !strings.HasPrefix(name, "examples/") {
			return err
		}
		data, err := fs.ReadFile(module, name)
		switch {
		case isTest:
			c.addLiterals(data)
		case isData && strings.HasPrefix(path.Ext(name), ".txt"):
			c.addCases(string(data))
		case isData:
			for chunk := range strings.SplitSeq(string(data), "\n---\n") {
				c.add(nil, []txtar.File{{Name: path.Base(name), Data: []byte(chunk)}})
			}
		default:
			examples[path.Dir(name)] = append(examples[path.Dir(name)], txtar.File{Name: path.Base(name), Data: data})
		}
		return err
	})
	if err != nil {
		panic(err)
	}
	for _, folder := range slices.Sorted(maps.Keys(examples)) {
		c.add(nil, examples[folder])
	}
	slices.Sort(c.texts)
	c.texts = slices.Compact(c.texts)
	return c
})

func (c *corpus) addLiterals(source []byte) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
	for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
		if text, err := strconv.Unquote(literal); err == nil && kind == token.STRING {
			c.texts = append(c.texts, text)
		}
	}
}

// addCases adds those of a test file, in which each case has the files of those before it.
func (c *corpus) addCases(text string) {
	var definitions []txtar.File
	for part := range strings.SplitSeq(text, "\n===\n") {
		definitions = c.add(definitions, txtar.Parse([]byte(part)).Files)
	}
}

// add adds a case with some new files, and returns all its definitions.
func (c *corpus) add(inherited, files []txtar.File) []txtar.File {
	definitions, changed := slices.Clone(inherited), false
	for _, file := range files {
		if c.texts = append(c.texts, string(file.Data)); compile.Knows(file.Name) && !strings.HasPrefix(file.Name, "want ") {
			definitions = append(slices.DeleteFunc(definitions, func(old txtar.File) bool { return old.Name == file.Name }), file)
			changed = true
		}
	}
	if changed {
		c.cases = append(c.cases, definitions)
	}
	return definitions
}

// textsThat returns the texts of the corpus that suit a target.
func textsThat(f *testing.F, suit func(text string) bool) []string {
	texts := slices.DeleteFunc(slices.Clone(seeds().texts), func(text string) bool { return len(text) > maxSeedSize || !suit(text) })
	require.NotEmpty(f, texts)
	return texts
}
