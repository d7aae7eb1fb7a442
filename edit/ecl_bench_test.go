package edit_test

import (
	"bufio"
	"database/sql"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/sqlgen"
)

var (
	cubePath = flag.String("cube", "", "the cube.csv that the ECL benchmarks read, if not one of their own")
	cubeRows = flag.Int("cube-rows", 5_000_000, "how many rows the cube of the ECL benchmarks has")
)

func cubeFile(b *testing.B) string {
	b.Helper()
	if *cubePath != "" {
		return *cubePath
	}
	file, err := os.Create(filepath.Join(b.TempDir(), "cube.csv"))
	require.NoError(b, err)
	defer file.Close()
	w, random := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(w, "COUNTRY,YEAR,NACE,SIZECLASS,VARIABLE,VALUE")
	for i := range *cubeRows {
		country := i * 30 / *cubeRows
		fmt.Fprintf(w, "%c%c,%d,C%d,S%d,V%d,%d.%02d\n", 'A'+country/6, 'A'+country%6, 2015+i/15000%10, i/150%100, i/25%6, 10+i%25, random.IntN(1e6), random.IntN(100))
	}
	require.NoError(b, w.Flush())
	return file.Name()
}

const crosstab = `
	Cube := DATASET('cube', {STRING2 country, UNSIGNED2 year, STRING8 nace, STRING5 sizeclass, STRING3 variable, DECIMAL14_2 value}, CSV(HEADING(1)));
	Totals := TABLE(Cube, {country, year, variable, n := COUNT(GROUP), total := SUM(GROUP, value), top := MAX(GROUP, value)}, country, year, variable)%s;
	OUTPUT(Totals, NAMED('totals'));`

// runCrosstab goes from the CSV file to a file of results, with a cache folder that cache gives.
func runCrosstab(b *testing.B, service, cube string, cache func() string) {
	b.Helper()
	out := filepath.Join(b.TempDir(), "totals.csv")
	for b.Loop() {
		prog, err := edit.Compile(edit.Text("crosstab.ecl", fmt.Sprintf(crosstab, service)))
		require.NoError(b, err)
		res, err := engine.Run(b.Context(), prog, edit.Inputs{"cube": edit.Path(cube)}, edit.Cache(cache()))
		require.NoError(b, err)
		require.NoError(b, res.Dataset("totals").WriteFile(b.Context(), out))
		require.NoError(b, res.Close())
	}
}

func BenchmarkECLCrosstab(b *testing.B) {
	cube := cubeFile(b)
	b.Run("ecl", func(b *testing.B) { runCrosstab(b, "", cube, b.TempDir) })
	b.Run("sql", func(b *testing.B) {
		db, err := sql.Open("duckdb", "")
		require.NoError(b, err)
		defer db.Close()
		statement := fmt.Sprintf(`COPY (SELECT COUNTRY, YEAR, VARIABLE, count(*) AS n, sum(VALUE) AS total, max(VALUE) AS top
			FROM read_csv(%s, header = true, auto_detect = false, columns = {'COUNTRY': 'VARCHAR', 'YEAR': 'INTEGER',
				'NACE': 'VARCHAR', 'SIZECLASS': 'VARCHAR', 'VARIABLE': 'VARCHAR', 'VALUE': 'DECIMAL(14,2)'})
			GROUP BY ALL ORDER BY 1, 2, 3) TO %s`, sqlgen.String(cube), sqlgen.String(filepath.Join(b.TempDir(), "totals.csv")))
		for b.Loop() {
			_, err := db.ExecContext(b.Context(), statement)
			require.NoError(b, err)
		}
	})
}

func BenchmarkECLPersist(b *testing.B) {
	const service = ` : PERSIST('totals')`
	cube, folder := cubeFile(b), b.TempDir()
	b.Run("first", func(b *testing.B) {
		runCrosstab(b, service, cube, func() string {
			require.NoError(b, os.RemoveAll(folder))
			return folder
		})
	})
	// This reuses what the last of those runs has kept.
	b.Run("second", func(b *testing.B) { runCrosstab(b, service, cube, func() string { return folder }) })
}
