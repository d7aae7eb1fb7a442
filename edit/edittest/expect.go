package edittest

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

// direct follows one line in the head of a case, whose file is in dir.
func (s *setup) direct(line, dir string) error {
	word, rest, _ := strings.Cut(line, " ")
	key, value, _ := strings.Cut(rest, "=")
	expect := func(got func(*edit.Result) []string) {
		s.expects = append(s.expects, func(res *edit.Result) error {
			if all := got(res); !slices.Contains(all, rest) {
				return fmt.Errorf("want %s; got %q", line, all)
			}
			return nil
		})
	}
	switch word {
	case "use":
		s.sources = append(s.sources, edit.File(filepath.Join(dir, rest)))
	case "program":
		s.sources = append(s.sources, edit.Choose(rest))
	case "param":
		s.options = append(s.options, edit.Param(key, value))
	case "all":
		s.options = append(s.options, edit.All())
	case "parameter-set":
		s.options = append(s.options, edit.ParameterSet(rest))
	case "layout":
		input, option, _ := strings.Cut(key, ".")
		s.options = append(s.options, edit.Layout(input, option, value))
	case "error":
		s.errors = append(s.errors, rest)
	case "status":
		expect(func(res *edit.Result) []string { return []string{string(res.Status())} })
	case "note":
		expect((*edit.Result).Notes)
	case "rule":
		expect(func(res *edit.Result) (lines []string) {
			for _, r := range res.Rules() {
				lines = append(lines, fmt.Sprint(r.Name, " ", r.Passed, r.Failed, r.Unknown))
			}
			return lines
		})
	case "scalar":
		expect(func(res *edit.Result) (lines []string) {
			for _, scalar := range res.Scalars() {
				lines = append(lines, strings.TrimSpace(scalar.Name+" "+format.Text(scalar.Value)))
			}
			return lines
		})
	default:
		if line != "" && !strings.HasPrefix(line, "#") {
			return fmt.Errorf("unknown directive %q", word)
		}
	}
	return nil
}

// compare holds the columns of a result that want names against it, row by row.
func compare(ctx context.Context, res *edit.Result, name string, want []byte) error {
	var written bytes.Buffer
	if err := res.Dataset(name).WriteCSV(ctx, &written); err != nil {
		return err
	}
	got, err := readCSV(written.Bytes())
	if err != nil {
		return err
	}
	wanted, err := readCSV(want)
	if err != nil || len(wanted) == 0 {
		return fmt.Errorf("want %s needs a header, and rows that fit it: %w", name, err)
	}
	shown := make([][]string, len(got))
	for _, column := range wanted[0] {
		at := slices.Index(got[0], column)
		if at < 0 {
			return fmt.Errorf("%s has no column %s; it has %s", name, column, strings.Join(got[0], ", "))
		}
		for i, row := range got {
			shown[i] = append(shown[i], row[at])
		}
	}
	if slices.EqualFunc(shown, wanted, slices.Equal) {
		return nil
	}
	return fmt.Errorf("%s differs\n--- got\n%s--- want\n%s", name, writeCSV(shown), want)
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
