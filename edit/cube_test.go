package edit_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/sqlgen"
)

const cubeProgram = `
FORMAT firm { FIELDS {
  ID { TYPE NUMBER; } COUNTRY { TYPE STRING; } SIZE { TYPE STRING; } NACE { TYPE STRING; }
  WEIGHT { TYPE DOUBLE; } SALES { TYPE DOUBLE; } } }
FORMAT links { FIELDS { CODE { TYPE STRING; } PARENT { TYPE STRING; } } }
PROGRAM p { INPUT firm d; INPUT links nace; STEPS { DATAOPERATION a { AGGREGATE { INPUT d; OUTPUT cube;
  KEYS COUNTRY, SIZE, NACE;  CUBE COUNTRY TOTAL 'EU', SIZE TOTAL 'ALL', NACE %s;
  FIRMS := count(ID);  TURNOVER := sum(WEIGHT * SALES);  TOP := max(SALES); %s } } } }`

// cubeSQL takes the code of a cell of NACE, more measures, the records, and the grouping of NACE.
const cubeSQL = `
SELECT if(grouping(COUNTRY) = 1, 'EU', COUNTRY) AS C, if(grouping(SIZE) = 1, 'ALL', SIZE) AS S, %s AS N,
  count(*) AS FIRMS, sum(WEIGHT * SALES) AS TURNOVER, max(SALES) AS TOP %s
FROM %s
GROUP BY GROUPING SETS ((COUNTRY, SIZE), (COUNTRY), (SIZE), ()), %s
ORDER BY 1, 2, 3`

// A cubeShape is one cube, in EDIT and by hand. The hand knows that a code's parents are its prefixes.
type cubeShape struct{ name, nace, measures, code, sqlMeasures, grouping string }

const (
	flatCode, flatSets = "if(grouping(NACE) = 1, 'TOTAL', NACE)", "GROUPING SETS ((NACE), ())"
	treeCode           = "coalesce(NACE, left(NACE, 2), left(NACE, 1), 'TOTAL')"
	treeSets           = "GROUPING SETS ((NACE), (left(NACE, 2)), (left(NACE, 1)), ())"
)

var cubeShapes = []cubeShape{
	{"flat", "TOTAL 'TOTAL'", "", flatCode, "", flatSets},
	{"tree", "IN nace (CODE, PARENT)", "", treeCode, "", treeSets},
	{"median", "TOTAL 'TOTAL'", "MIDDLE := median(SALES);", flatCode, ", median(SALES::DECIMAL(18, 3))", flatSets},
	{"tree-median", "IN nace (CODE, PARENT)", "MIDDLE := median(SALES);", treeCode, ", median(SALES::DECIMAL(18, 3))", treeSets},
}

func (s cubeShape) program(t testing.TB) *edit.Program {
	t.Helper()
	prog, err := edit.Compile(edit.Text("p.edit", fmt.Sprintf(cubeProgram, s.nace, s.measures)))
	require.NoError(t, err)
	return prog
}

func (s cubeShape) sql(from string) string {
	return fmt.Sprintf(cubeSQL, s.code, s.sqlMeasures, from, s.grouping)
}

// writeFirms writes random firms and their classification, and returns their paths and the SQL that reads the firms.
func writeFirms(t testing.TB, seed uint64, records, countries int) (firms, tree, read string) {
	t.Helper()
	var links, rows strings.Builder
	var codes []string
	links.WriteString("CODE,PARENT\n")
	for section := 'A'; section <= 'J'; section++ {
		fmt.Fprintf(&links, "%c,TOTAL\n", section)
		for division := range 5 {
			fmt.Fprintf(&links, "%c%d,%[1]c\n", section, division)
			for group := range 4 {
				codes = append(codes, fmt.Sprintf("%c%d%d", section, division, group))
				fmt.Fprintf(&links, "%s,%.2[1]s\n", codes[len(codes)-1])
			}
		}
	}
	r := rand.New(rand.NewPCG(seed, 0))
	rows.WriteString("ID,COUNTRY,SIZE,NACE,WEIGHT,SALES\n")
	for id := range records {
		fmt.Fprintf(&rows, "%d,C%02d,S%d,%s,%.1f,", id, r.IntN(countries), r.IntN(5), codes[r.IntN(len(codes))], 1+50*r.Float64())
		if r.IntN(10) > 0 {
			fmt.Fprintf(&rows, "%.2f", 1e5*r.ExpFloat64())
		}
		rows.WriteByte('\n')
	}
	firms, tree = filepath.Join(t.TempDir(), "firms.csv"), filepath.Join(t.TempDir(), "nace.csv")
	require.NoError(t, os.WriteFile(firms, []byte(rows.String()), 0o600))
	require.NoError(t, os.WriteFile(tree, []byte(links.String()), 0o600))
	return firms, tree, "read_csv(" + sqlgen.String(firms) + `, auto_detect = false, header = true, columns = {ID: 'INTEGER',
		COUNTRY: 'VARCHAR', SIZE: 'VARCHAR', NACE: 'VARCHAR', WEIGHT: 'DECIMAL(4, 1)', SALES: 'DECIMAL(12, 2)'})`
}

func openDuckDB(t testing.TB) *sql.DB {
	t.Helper()
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	return db
}

func TestCubeAgreesWithGroupingSets(t *testing.T) {
	db, out := openDuckDB(t), filepath.Join(t.TempDir(), "cube.csv")
	layered := cubeShape{
		"layered", "IN nace (CODE, PARENT)", "MIDDLE := median(SALES); SPREAD := 2 * mad(SALES);",
		treeCode, ", median(SALES::DECIMAL(18, 3)), 2 * mad(SALES::DECIMAL(16, 4))", treeSets,
	}
	for seed, shape := range append(cubeShapes, layered) {
		records := 2000
		if shape == layered {
			records = 260_000
		}
		firms, tree, read := writeFirms(t, uint64(seed), records, 3)
		res, err := engine.Run(t.Context(), shape.program(t), edit.Inputs{"d": edit.Path(firms), "nace": edit.Path(tree)})
		require.NoError(t, err)
		require.NoError(t, res.Dataset("cube").WriteFile(t.Context(), out))
		require.NoError(t, res.Close())

		want, got := "("+shape.sql(read)+")", "read_csv("+sqlgen.String(out)+", all_varchar = true)"
		_, err = db.ExecContext(t.Context(), "CREATE OR REPLACE TABLE got AS FROM "+want+" LIMIT 0; INSERT INTO got FROM "+got)
		require.NoError(t, err)
		var differing, cells int
		require.NoError(t, db.QueryRowContext(t.Context(),
			"SELECT count(*), (SELECT count(*) FROM got) FROM ((FROM got EXCEPT ALL "+want+") UNION ALL ("+want+" EXCEPT ALL FROM got))").Scan(&differing, &cells))
		require.Zero(t, differing, shape.name)
		require.Greater(t, cells, 2000)
	}
}

// BenchmarkCube goes from a million records in a host's table to a sorted CSV file of cells.
func BenchmarkCube(b *testing.B) {
	_, tree, read := writeFirms(b, 1, 1_000_000, 27)
	db, out := openDuckDB(b), filepath.Join(b.TempDir(), "cube.csv")
	_, err := db.ExecContext(b.Context(), "CREATE TABLE firms AS FROM "+read)
	require.NoError(b, err)
	hosted, err := edit.Open(edit.Database(db))
	require.NoError(b, err)
	defer hosted.Close()

	for _, shape := range cubeShapes {
		b.Run(shape.name+"/edit", func(b *testing.B) {
			prog := shape.program(b)
			for b.Loop() {
				res, err := hosted.Run(b.Context(), prog, edit.Inputs{"d": edit.Table("firms"), "nace": edit.Path(tree)})
				require.NoError(b, err)
				require.NoError(b, res.Dataset("cube").WriteFile(b.Context(), out))
				require.NoError(b, res.Close())
			}
		})
		b.Run(shape.name+"/sql", func(b *testing.B) {
			for b.Loop() {
				_, err := db.ExecContext(b.Context(), "COPY ("+shape.sql("firms")+") TO "+sqlgen.String(out))
				require.NoError(b, err)
			}
		})
	}
}
