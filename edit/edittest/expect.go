package edittest

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

// facts gives, for each directive that expects something, the lines that are true of a result.
var facts = map[string]func(*edit.Result) []string{
	"status": func(res *edit.Result) []string { return []string{string(res.Status())} },
	"note":   (*edit.Result).Notes,
	"rule": func(res *edit.Result) (lines []string) {
		for _, r := range res.Rules() {
			lines = append(lines, fmt.Sprint(r.Name, " ", r.Passed, r.Failed, r.Unknown))
		}
		return lines
	},
	"scalar": func(res *edit.Result) (lines []string) {
		for _, scalar := range res.Scalars() {
			lines = append(lines, strings.TrimSpace(scalar.Name+" "+format.Text(scalar.Value)))
		}
		return lines
	},
}

// checkLine holds a line of the head against a result or, to update it, makes it true.
func (c *testCase) checkLine(res *edit.Result, line *string, update bool) error {
	word, want := directive(*line)
	got := facts[word](res)
	if slices.Contains(got, want) {
		return nil
	}
	if word == "rule" || word == "scalar" {
		name, _ := directive(want)
		about := func(fact string) bool { return strings.HasPrefix(fact+" ", name+" ") }
		if slices.ContainsFunc(got, about) {
			got = slices.DeleteFunc(got, func(fact string) bool { return !about(fact) })
		} else {
			update = false
		}
	}
	if !update || len(got) != 1 {
		return fmt.Errorf("want %s %s; got %q", word, want, got)
	}
	*line, c.updated = word+" "+got[0], true
	return nil
}

// checkResult holds the columns of a result that a section names against it, row
// by row or, to update the section, fills them in. An empty one then gets every column.
func (c *testCase) checkResult(ctx context.Context, res *edit.Result, section *txtar.File, update bool) error {
	name, _ := wantedResult(*section)
	var written bytes.Buffer
	if err := res.Dataset(name).WriteCSV(ctx, &written); err != nil {
		return err
	}
	got, err := readCSV(written.Bytes())
	if err != nil {
		return err
	}
	wanted, err := readCSV(section.Data)
	if err != nil {
		return fmt.Errorf("want %s: %w", name, err)
	}
	shown := got
	if len(wanted) > 0 {
		if shown, err = columns(got, wanted[0]); err != nil {
			return fmt.Errorf("%s %w", name, err)
		}
	}
	switch {
	case slices.EqualFunc(shown, wanted, slices.Equal):
	case update:
		section.Data, c.updated = []byte(writeCSV(shown)), true
	default:
		return fmt.Errorf("%s differs\n--- got\n%s--- want\n%s", name, writeCSV(shown), section.Data)
	}
	return nil
}

// columns returns the named columns of a table that starts with its header.
func columns(table [][]string, names []string) ([][]string, error) {
	chosen := make([][]string, len(table))
	for _, name := range names {
		at := slices.Index(table[0], name)
		if at < 0 {
			return nil, fmt.Errorf("has no column %s; it has %s", name, strings.Join(table[0], ", "))
		}
		for i, row := range table {
			chosen[i] = append(chosen[i], row[at])
		}
	}
	return chosen, nil
}

// readCSV reads an empty line in a table of one column as a null, where encoding/csv would skip it.
func readCSV(data []byte) ([][]string, error) {
	rows, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) > 1 {
		return rows, err
	}
	for bytes.Contains(data, []byte("\n\n")) {
		data = bytes.ReplaceAll(data, []byte("\n\n"), []byte("\n\"\"\n"))
	}
	return csv.NewReader(bytes.NewReader(data)).ReadAll()
}

func writeCSV(rows [][]string) string {
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll(rows) // a strings.Builder does not fail
	return b.String()
}
