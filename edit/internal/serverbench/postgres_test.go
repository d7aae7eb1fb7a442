package serverbench

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/edit/postgres"
)

func init() { servers["postgres"] = server{loadPostgres, forPostgres} }

func loadPostgres(t testing.TB, url, name, path, columns string) (edit.Input, string) {
	conn, err := pgconn.Connect(t.Context(), url)
	require.NoError(t, err)
	file, err := os.Open(path)
	require.NoError(t, err)
	defer file.Close()
	table := "workload_" + name
	require.NoError(t, conn.Exec(t.Context(), "DROP TABLE IF EXISTS "+table+"; CREATE UNLOGGED TABLE "+table+" ("+columns+")").Close())
	t.Cleanup(func() {
		assert.NoError(t, conn.Exec(context.Background(), "DROP TABLE "+table).Close())
		assert.NoError(t, conn.Close(context.Background()))
	})
	_, err = conn.CopyFrom(t.Context(), file, "COPY "+table+" FROM STDIN (FORMAT csv, HEADER)")
	require.NoError(t, err)
	require.NoError(t, conn.Exec(t.Context(), "VACUUM ANALYZE "+table).Close())
	return edit.Table(table), table
}

var finding = regexp.MustCompile(`\{'rule': ('\w+'), 'values': (.*)\} END`)

func forPostgres(sql string) string {
	return strings.NewReplacer(
		"CREATE TABLE bad AS FROM", "CREATE TEMP TABLE bad AS SELECT * FROM", "CREATE TABLE bad AS SELECT rowid + 1 AS n, *", "CREATE TEMP TABLE bad AS SELECT *",
		"FROM (SELECT n, ENTERPR, unnest(list_filter([", "SELECT ENTERPR, unnest(array_remove(ARRAY[",
		"], lambda x: x IS NOT NULL), recursive := true) FROM bad) ORDER BY rule, n", "], NULL)) FROM bad ORDER BY 2, 1",
		") WHERE (", ") AS t WHERE (", ") WHERE gap", ") AS t WHERE gap", ") ON NACE", ") AS n ON NACE",
	).Replace(finding.ReplaceAllString(sql, "$1 || ',' || $2 END"))
}
