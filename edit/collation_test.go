package edit_test

import (
	"database/sql"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
)

func TestHostCollationIsIgnored(t *testing.T) {
	db, err := sql.Open("duckdb", "")
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), "CREATE TABLE codes (S VARCHAR COLLATE NOCASE); INSERT INTO codes VALUES ('a'), ('A')")
	require.NoError(t, err)
	host, err := edit.Open(edit.Database(db))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, host.Close()) })

	prog := rules(t, "KEYS S; FIELDS { S { TYPE STRING; } }", "RECORD r { CONDITION S = 'a'; }")
	findings := collect(t, runOn(t, host, prog, edit.Table("codes")).Findings())
	require.Len(t, findings, 1)
	assert.EqualValues(t, 2, findings[0].Row)
}
