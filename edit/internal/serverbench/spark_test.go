package serverbench

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/execute"
	_ "github.com/editgo/edit-go/edit/spark"
	"github.com/editgo/edit-go/sqlgen"
)

func init() { servers["spark"] = server{loadSpark, forSpark} }

// loadSpark makes a table of Parquet files, which the server must share with this machine. The workload's own data is
// read by its path if it is the survey, and else as the table, so that both ways are tried.
func loadSpark(t testing.TB, url, name, path, columns string) (edit.Input, string) {
	server, err := execute.Connect(url)
	require.NoError(t, err)
	session, err := server.Begin(t.Context())
	require.NoError(t, err)
	table, folder := "workload_"+name, filepath.Join(t.TempDir(), name)
	t.Cleanup(func() {
		assert.NoError(t, session.Exec(context.Background(), "DROP TABLE IF EXISTS "+table))
		session.Close()
		assert.NoError(t, server.Close())
	})
	require.NoError(t, session.Exec(t.Context(), "DROP TABLE IF EXISTS "+table,
		"CREATE TEMPORARY VIEW file ("+strings.ReplaceAll(columns, "VARCHAR", "STRING")+") USING csv OPTIONS (header true, path "+sqlgen.Spark.Text(path)+")",
		"CREATE TABLE "+table+" USING parquet LOCATION "+sqlgen.Spark.Text(folder)+" AS SELECT * FROM file"))
	if name == "survey" {
		return edit.Parquet(folder), table
	}
	return edit.Table(table), table
}

func forSpark(sql string) string {
	return strings.NewReplacer(
		"CREATE TABLE bad AS FROM", "CACHE TABLE bad AS SELECT * FROM", "CREATE TABLE bad AS SELECT rowid + 1 AS n, *", "CACHE TABLE bad AS SELECT *",
		"FROM (SELECT n, ENTERPR, unnest(list_filter([", "SELECT ENTERPR, explode(found) FROM (SELECT ENTERPR, array_compact(array(",
		"], lambda x: x IS NOT NULL), recursive := true) FROM bad) ORDER BY rule, n", ")) AS found FROM bad) ORDER BY 2, 1",
		"::VARCHAR", "::STRING",
	).Replace(finding.ReplaceAllString(sql, "$1 || ',' || $2 END"))
}
