// Package edittest runs tests of rules. A test is one text file, with small
// inputs and what is expected of them:
//
//	use ../survey.edit
//	status failed
//	rule positive 1 1 0
//	-- firms.csv --
//	ID,SALES
//	1,10
//	2,-4
//	-- want errors --
//	RULE,ROW
//	positive,2
//
// docs/testing.md describes the format.
package edittest

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/editgo/edit-go/edit"
)

// Run runs every test in and below a folder as a subtest. The sources, such as
// Go functions, are added to the definitions of each.
func Run(t *testing.T, dir string, sources ...edit.Source) {
	t.Helper()
	paths, err := Find(dir)
	if err != nil {
		t.Fatal(err)
	}
	engine, err := edit.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	suite := &Suite{Engine: engine, Sources: sources}
	for _, path := range paths {
		name, _ := filepath.Rel(dir, strings.TrimSuffix(path, ".txt")) // Find joined them
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			for _, failure := range suite.File(t.Context(), path).Failures {
				t.Error(failure)
			}
		})
	}
}

// Find returns the file at a path, or the tests in and below a folder: its .txt
// files that hold other files. It is an error if there is none.
func Find(root string) (paths []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path != root && filepath.Ext(path) != ".txt" {
			return err
		}
		data, err := os.ReadFile(path)
		if path == root || bytes.HasPrefix(data, []byte("-- ")) || bytes.Contains(data, []byte("\n-- ")) {
			paths = append(paths, path)
		}
		return err
	})
	if err == nil && paths == nil {
		err = fmt.Errorf("there are no tests in %s", root)
	}
	return paths, err
}

// A Suite runs tests, and remembers which rules they have made fail.
type Suite struct {
	Engine *edit.Engine
	// Sources are added to the definitions of every test.
	Sources []edit.Source
	// Update rewrites the verdicts, counts, scalars and results that a test expects to those that it gets.
	Update bool

	rules  []Rule
	failed map[Rule]bool
}

// An Outcome is what became of one test.
type Outcome struct {
	// Failures is what was not as expected.
	Failures []error
	// Updated is set if the file was rewritten.
	Updated bool
}

// File runs the cases in one file.
func (s *Suite) File(ctx context.Context, path string) (outcome Outcome) {
	file, err := readTest(path)
	if err != nil {
		return Outcome{Failures: []error{err}}
	}
	for _, c := range file.cases {
		for _, failure := range s.run(ctx, c) {
			outcome.Failures = append(outcome.Failures, fmt.Errorf("%s:%d: %w", path, c.line, failure))
		}
		outcome.Updated = outcome.Updated || c.updated
	}
	if outcome.Updated {
		if err := file.write(); err != nil {
			return Outcome{Failures: append(outcome.Failures, err)}
		}
	}
	return outcome
}

// A Rule names a rule of a program that has been tested.
type Rule struct{ Program, Step, Name string }

func (s *Suite) record(program string, rules []edit.Rule) {
	if s.failed == nil {
		s.failed = map[Rule]bool{}
	}
	for _, r := range rules {
		rule := Rule{program, r.Step, r.Name}
		failed, seen := s.failed[rule]
		if onlyAssigns := r.Condition == "" && r.Message == ""; !seen && !onlyAssigns {
			s.rules = append(s.rules, rule)
		}
		s.failed[rule] = failed || r.Failed+r.Unknown > 0
	}
}

// NeverFailed returns the rules that no test so far has made false or unknown.
func (s *Suite) NeverFailed() []Rule {
	return slices.DeleteFunc(slices.Clone(s.rules), func(r Rule) bool { return s.failed[r] })
}
