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
	"context"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/editgo/edit-go/edit"
)

// Run runs every .txt file in and below a folder as a subtest. The sources,
// such as Go functions, are added to the definitions of each.
func Run(t *testing.T, dir string, sources ...edit.Source) {
	t.Helper()
	engine, err := edit.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	found := false
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(path) != ".txt" {
			return err
		}
		name, err := filepath.Rel(dir, strings.TrimSuffix(path, ".txt"))
		found = true
		t.Run(filepath.ToSlash(name), func(t *testing.T) {
			for _, failure := range File(t.Context(), engine, path, sources...) {
				t.Error(failure)
			}
		})
		return err
	})
	if err != nil || !found {
		t.Fatalf("no tests in %s: %v", dir, err)
	}
}

// File runs the cases in one file, and returns what is not as expected.
func File(ctx context.Context, engine *edit.Engine, path string, sources ...edit.Source) (failures []error) {
	cases, err := readCases(path)
	if err != nil {
		return []error{err}
	}
	for _, c := range cases {
		failures = append(failures, c.run(ctx, engine, sources)...)
	}
	return failures
}
