package ess_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

// noRow stands for the ROW of a finding that has none.
const noRow = "–"

// A trial is one run of a program of the cookbook.
type trial struct {
	program, data, reference string
	// params has NAME=VALUE pairs, and rule is the only one that counts, if set.
	params, rule string
}

func (c trial) run(t *testing.T, engine *edit.Engine) (res *edit.Result, rows []string, severity string) {
	t.Helper()
	files, err := filepath.Glob("*.edit")
	require.NoError(t, err)
	sources := []edit.Source{edit.Choose(c.program)}
	for _, file := range files {
		sources = append(sources, edit.File(file))
	}
	prog, err := edit.Compile(sources...)
	require.NoError(t, err)

	inputs := edit.Inputs{}
	for _, input := range prog.Schema().Inputs {
		inputs[input.Name] = edit.Path(map[string]string{"data": c.data, "reference": c.reference}[input.Name])
	}
	var options []edit.RunOption
	for pair := range strings.FieldsSeq(c.params) {
		name, value, _ := strings.Cut(pair, "=")
		options = append(options, edit.Param(name, value))
	}
	res, err = engine.Run(t.Context(), prog, inputs, options...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, res.Close()) })

	for f, err := range res.Findings() {
		require.NoError(t, err)
		if c.rule == "" || f.Rule == c.rule {
			row := noRow
			if f.Row > 0 {
				row = strconv.FormatInt(f.Row, 10)
			}
			rows, severity = append(rows, row), f.Severity.String()
		}
	}
	return res, rows, severity
}

func open(t *testing.T) *edit.Engine {
	t.Helper()
	engine, err := edit.Open()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, engine.Close()) })
	return engine
}

func TestReadme(t *testing.T) {
	readme, err := os.ReadFile("README.md")
	require.NoError(t, err)
	lines := regexp.MustCompile(`(?m)^\| \[(\w+)\][^|]*\|[^|]*\| (\S*) ?\| (\S*) ?\| (\S*) ?\|(.*)\|$`).FindAllStringSubmatch(string(readme), -1)
	require.Len(t, lines, 21)
	engine := open(t)
	for _, cells := range lines {
		t.Run(cells[1], func(t *testing.T) {
			_, rows, _ := trial{program: cells[1], data: "data/" + cells[2], reference: "data/" + cells[3], params: cells[4]}.run(t, engine)
			assert.Equal(t, strings.Fields(cells[5]), rows)
		})
	}
}

// TestEurostatExamples runs the cookbook on the examples of the document that defines the types.
func TestEurostatExamples(t *testing.T) {
	const folder = "../../../shared/ess-rules/"
	file, err := os.Open(folder + "expected.csv")
	if os.IsNotExist(err) {
		t.Skip("Eurostat's examples are not here")
	}
	require.NoError(t, err)
	defer file.Close()
	cases, err := csv.NewReader(file).ReadAll()
	require.NoError(t, err)

	// The list gives these in words.
	settings := map[string]trial{
		"RTS": {params: "FIRST=2008 LAST=2010"}, "RNR": {params: "LEAST=4"},
		"COC_1": {rule: "frequency"}, "COC_2": {rule: "frequency"}, "COC_3": {rule: "sender", params: "COUNTRY=EL"},
		"COC_4": {rule: "abroad"}, "COC_5": {rule: "unadjusted"},
	}
	engine := open(t)
	for _, record := range cases[1:] {
		cell := func(name string) string { return record[slices.Index(cases[0], name)] }
		t.Run(cell("case"), func(t *testing.T) {
			c := settings[cell("case")]
			c.program, c.data, c.reference = cell("rule"), folder+cell("file"), folder+cell("reference_file")
			if cell("reference_file") == "" {
				c.reference = "data/tables.csv" // COC has the input, whichever of its rules counts
			}
			res, rows, severity := c.run(t, engine)
			require.Equal(t, cell("result") == "fail", len(rows) > 0)
			assert.Equal(t, cell("severity"), severity)

			rows = slices.DeleteFunc(rows, func(row string) bool { return row == noRow })
			failing, group := strings.Fields(cell("failing_rows")), strings.Fields(cell("failing_group_rows"))
			if len(group) == 0 || len(failing) == 0 {
				assert.ElementsMatch(t, failing, rows)
				return
			}
			assert.NotEmpty(t, rows)
			if assert.Subset(t, group, rows); severity == "Error" {
				assert.EqualValues(t, len(group), res.Invalid("data").Len)
			}
		})
	}
}
