package filetest

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
)

const samples = "../../../../shared/formats"

// expected returns the lines of a folder's EXPECTED.tsv, by heading, each with the path of its file.
func expected(t *testing.T, dir string) (figures []map[string]string) {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(samples, dir, "EXPECTED.tsv"))
	if err != nil {
		t.Skip("no shared samples")
	}
	lines := strings.Split(strings.TrimRight(string(content), "\n"), "\n")
	headings := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		want := map[string]string{}
		for i, cell := range strings.Split(line, "\t") {
			want[headings[i]] = cell
		}
		want["path"], figures = filepath.Join(samples, dir, want["file"]), append(figures, want)
	}
	return figures
}

func number(t *testing.T, text string) int {
	t.Helper()
	n, err := strconv.Atoi(text)
	require.NoError(t, err)
	return n
}

func rowsOf(t *testing.T, result *edit.Result) (rows [][]string) {
	t.Helper()
	for row, err := range result.Dataset("d").Rows() {
		require.NoError(t, err)
		texts := make([]string, len(row))
		for i, cell := range row {
			texts[i] = format.Text(cell)
		}
		rows = append(rows, texts)
	}
	return rows
}

func strs(n int) string {
	fields := make([]string, n)
	for i := range fields {
		fields[i] = fmt.Sprintf("C%d STRING", i+1)
	}
	return strings.Join(fields, ",")
}

func TestSharedCSV(t *testing.T) {
	spot, missing := regexp.MustCompile(`^row (\d+) col (\d+) "(.*)"$`), regexp.MustCompile(`"([^"]*)" x(\d+)`)
	for _, want := range expected(t, "csv") {
		t.Run(want["file"], func(t *testing.T) {
			result := run(t, strs(number(t, want["columns"])), edit.Path(want["path"]),
				edit.Layout("d", "header", "no"), edit.Layout("d", "skip", strconv.Itoa(number(t, want["first_data_line"])-1)),
				edit.Layout("d", "encoding", want["encoding"]), edit.Layout("d", "end", "___"))
			assert.Equal(t, edit.Passed, result.Status())
			rows, counts := rowsOf(t, result), map[string]int{}
			require.Len(t, rows, number(t, want["data_rows"]))
			for _, row := range rows {
				for _, cell := range row {
					counts[cell]++
				}
			}
			for _, match := range missing.FindAllStringSubmatch(want["missing_cells"], -1) {
				assert.Equal(t, number(t, match[2]), counts[match[1]], match[0])
			}
			for _, column := range []string{"spot1", "spot2"} {
				match := spot.FindStringSubmatch(want[column])
				assert.Equal(t, strings.TrimSpace(match[3]), rows[number(t, match[1])-1][number(t, match[2])-1])
			}
		})
	}
}

func TestSharedBulkTSV(t *testing.T) {
	expected(t, "csv")
	result := run(t, "indic_de STRING, geo STRING, YEAR PERIOD, POPULATION NUMBER", edit.Path(samples+"/csv/estat-population-bulk.tsv"))
	rows := rowsOf(t, result)
	assert.Equal(t, edit.Passed, result.Status())
	require.Len(t, rows, 55*12)
	assert.Equal(t, []string{"JAN", "AD", "2011", "78115", "b"}, rows[3])

	result = run(t, "geo STRING, TIME_PERIOD PERIOD, OBS_VALUE DOUBLE, OBS_FLAG STRING", edit.Path(samples+"/csv/estat-road-freight-bulk.tsv"))
	missing := map[string]int{}
	for _, row := range rowsOf(t, result) {
		if row[2] == "" {
			missing[row[3]]++
		}
	}
	assert.Equal(t, edit.Passed, result.Status())
	assert.Equal(t, map[string]int{"u": 1614, "": 3561}, missing)
}

func TestSharedGESMES(t *testing.T) {
	for _, want := range expected(t, "gesmes") {
		if want["observations"] == "0" {
			continue // the package gesmes tests those
		}
		t.Run(want["file"], func(t *testing.T) {
			parts := strings.Count(want["spot_key"], ":") + 1
			fields := strs(parts) + ", TIME PERIOD, OBS DOUBLE, STATUS STRING"
			result := run(t, fields, edit.Path(want["path"]))
			assert.Equal(t, edit.Passed, result.Status())
			rows, series, missing, sum, spots := rowsOf(t, result), map[string]bool{}, 0, decimal.Zero, []string{}
			for _, row := range rows {
				key := strings.Join(row[:parts], ":")
				if series[key] = true; row[parts+1] == "" {
					missing++
				} else {
					sum = sum.Add(decimal.RequireFromString(row[parts+1]))
				}
				if key == want["spot_key"] && row[parts] == want["spot_period"] {
					spots = append(spots, row[parts+1:parts+3]...)
				}
			}
			assert.Len(t, rows, number(t, want["observations"]))
			assert.Len(t, series, number(t, want["series"]))
			assert.Equal(t, number(t, want["missing"]), missing)
			assert.Equal(t, want["sum_of_values"], sum.String())
			assert.Equal(t, []string{want["spot_value"], want["spot_status"]}, spots)
		})
	}
}

func TestSharedWorkbookChoosesItsSheet(t *testing.T) {
	expected(t, "sheets")
	result := run(t, "Country_Code NUMBER, `2030` DOUBLE", edit.Path(samples+"/sheets/global-city-population-estimates.xls"))
	assert.Equal(t, edit.Passed, result.Status())
	assert.EqualValues(t, 1692, result.Dataset("d").Len)
	assert.Equal(t, []string{`d: read the sheet "CITIES-OVER-300K"`}, result.Notes())
}
