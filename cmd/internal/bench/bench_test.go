package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryCaseAgreesWithItsSQL(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds three programs")
	}
	cases, err := loadCases()
	require.NoError(t, err)
	s, err := parseFlags([]string{"-dir", t.TempDir(), "-rows", "1000", "-time", "0", "-repeats", "1"})
	require.NoError(t, err)
	b := &bench{settings: s, built: map[string]error{}}
	for _, f := range s.plan(cases) {
		if f.through == "python" { // its library takes long to build
			continue
		}
		t.Run(f.title(), func(t *testing.T) {
			require.NoError(t, b.take(t.Context(), f))
			assert.Regexp(t, `^[\d.]+ m?s, [\d.]+×$`, f.cell("wall"))
		})
	}

	b.timeout = 1
	f := s.plan(cases)[0]
	f.err = b.take(t.Context(), f)
	assert.Equal(t, "timed out", f.cell("wall"))
}

func TestDifferentJobsAreNoticed(t *testing.T) {
	const want = "r.csv=K,X\na,1.50\n"
	for got, complaint := range map[string]string{
		"r.csv=k,x\na,1.5\n changes.csv=A\n": "",
		"r.csv=K,X\na,1.51\n":                `X of record 1 is "1.51" in edit and "1.50" in the SQL`,
		"r.csv=K,X\na,1.5\nb,2\n":            "edit has 3 lines and the SQL 2",
		"r.csv=K,X,Y\na,1.5,2\n":             "edit has the columns [K X Y]",
		"s.csv=K,X\na,1.5\n":                 "edit gave no r",
		"r.csv=K,X\na,1.5\n more.csv=A\n1\n": "the SQL gave no more",
	} {
		err := new(bench).compare(t.Context(), folderOf(t, got), folderOf(t, want), false)
		if complaint == "" {
			require.NoError(t, err)
		} else {
			require.ErrorContains(t, err, complaint)
		}
	}
}

// folderOf makes a folder of files, which are given as NAME=TEXT with spaces between.
func folderOf(t *testing.T, files string) string {
	dir := t.TempDir()
	for file := range strings.SplitSeq(files, " ") {
		name, text, _ := strings.Cut(file, "=")
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	return dir
}
