package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var errDiffers = errors.New("results differ")

// comparedRecords is how many records of a result are compared cell by cell. The lines of the rest are counted.
const comparedRecords = 1_000_000

// compare checks that two folders have the same results, apart from empty ones of edit's.
// If partly is set, it takes only the results of the SQL, and the columns that both have.
func (b *bench) compare(ctx context.Context, editDir, sqlDir string, partly bool) error {
	got, err := b.results(ctx, editDir)
	if err != nil {
		return err
	}
	want, err := b.results(ctx, sqlDir)
	if err != nil {
		return err
	}
	if len(want) == 0 {
		return fmt.Errorf("%w: the SQL wrote nothing", errDiffers)
	}
	for name, path := range want {
		if got[name] == "" {
			return fmt.Errorf("%w: edit gave no %s", errDiffers, name)
		}
		if err := compareFiles(got[name], path, partly); err != nil {
			return fmt.Errorf("%w: %s: %w", errDiffers, name, err)
		}
	}
	for name, path := range got {
		if want[name] == "" && !partly {
			if lines, err := countLines(path); err != nil || lines > 1 {
				return errors.Join(err, fmt.Errorf("%w: the SQL gave no %s", errDiffers, name))
			}
		}
	}
	return nil
}

// results returns a CSV file for each result in a folder, by its name in small letters.
func (b *bench) results(ctx context.Context, dir string) (map[string]string, error) {
	entries, err := os.ReadDir(dir)
	paths := map[string]string{}
	for _, entry := range entries {
		path, extension := filepath.Join(dir, entry.Name()), filepath.Ext(entry.Name())
		name := strings.ToLower(strings.TrimSuffix(entry.Name(), extension))
		if slices.Contains([]string{"summary", "format_errors", "changes"}, name) && extension != ".csv" { // an empty one cannot be read back
			continue
		}
		if paths[name] = path; extension != ".csv" {
			if paths[name] += ".csv"; err == nil {
				err = b.convert(ctx, path, paths[name])
			}
		}
	}
	return paths, err
}

func compareFiles(gotPath, wantPath string, partly bool) error {
	var readers [2]*csv.Reader
	var headers [2][]string
	var lines [2]int
	for i, path := range []string{gotPath, wantPath} {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		readers[i] = csv.NewReader(file)
		if headers[i], err = readers[i].Read(); err != nil {
			return err
		}
		if lines[i], err = countLines(path); err != nil {
			return err
		}
	}
	if lines[0] != lines[1] {
		return fmt.Errorf("edit has %d lines and the SQL %d", lines[0], lines[1])
	}
	if !partly && !slices.EqualFunc(headers[0], headers[1], strings.EqualFold) {
		return fmt.Errorf("edit has the columns %v and the SQL %v", headers[0], headers[1])
	}
	places := make([]int, len(headers[1]))
	for i, name := range headers[1] {
		places[i] = slices.IndexFunc(headers[0], func(h string) bool { return strings.EqualFold(h, name) })
	}
	for record := 1; record <= comparedRecords; record++ {
		got, gotErr := readers[0].Read()
		want, wantErr := readers[1].Read()
		if gotErr == io.EOF && wantErr == io.EOF {
			break
		}
		if err := errors.Join(gotErr, wantErr); err != nil {
			return err
		}
		for i, place := range places {
			if place >= 0 && !sameCell(got[place], want[i]) {
				return fmt.Errorf("%s of record %d is %q in edit and %q in the SQL", headers[1][i], record, got[place], want[i])
			}
		}
	}
	return nil
}

// sameCell lets numbers differ in their spelling, and in the last digits of a float.
func sameCell(a, b string) bool {
	if a == b {
		return true
	}
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return xErr == nil && yErr == nil && math.Abs(x-y) <= 1e-9*max(1, math.Abs(x))
}

type lineCounter int

func (n *lineCounter) Write(p []byte) (int, error) {
	*n += lineCounter(bytes.Count(p, []byte{'\n'}))
	return len(p), nil
}

func countLines(path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	var n lineCounter
	_, err = io.Copy(&n, file)
	return int(n), err
}
