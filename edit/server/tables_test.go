package server

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// stateOf returns a folder as a release with some version of the database left it.
func stateOf(t *testing.T, version int) string {
	archive, err := txtar.ParseFile(fmt.Sprintf("testdata/version%d.txt", version))
	require.NoError(t, err)
	records := string(archive.Files[0].Data)
	archive.Files = archive.Files[1:]
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, files))

	db, err := store.Open(filepath.Join(dir, "edit.db"), migrations[:version])
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.Update(func(tx *store.Tx) error {
		for line := range strings.Lines(records) {
			parts := strings.SplitN(line, " ", 3)
			table := store.Table[json.RawMessage](strings.Split(parts[0], "/"))
			table.Create(tx)
			table.Next(tx)
			table.Put(tx, parts[1], json.RawMessage(parts[2]))
		}
		return nil
	}))
	return dir
}

func TestEveryVersionOfTheStateOpensWhole(t *testing.T) {
	for version := range len(migrations) {
		s := newSite(t, Config{Dir: stateOf(t, version+1)})
		assert.Equal(t, "https://login.example 17", s.signedIn("admin", password).ok("GET /users", nil).get("1.subject"))
		c := &client{t: t, url: s.url, token: "edit_STORED", domain: "trade"}
		assert.JSONEq(t, `[{"name": "trade", "title": "Retail trade", "role": "programmer"}]`, c.ok("GET /domains", nil).text)
		assert.Equal(t, "[[Acme 10] [Bolt <nil>]]", c.ok("GET datasets/shops/rows", nil).get("rows"))
		assert.Equal(t, "[shop]", c.ok("GET definitions/shop.edit/analysis", nil).get("programs"))
		assert.Equal(t, "{PERIOD}", c.ok("GET inbox", nil).get("routes.0.parameters.LEAST"))

		assert.Equal(t, "passed", c.ok("GET jobs/1", nil).get("summary.status"))
		assert.Equal(t, "the first report\n", c.ok("GET jobs/1/reports/html", nil).text)
		assert.Equal(t, "RULE\n", c.ok("GET jobs/1/results/errors", nil).text)
		assert.Equal(t, "1", c.ok("GET jobs/2?wait=60", nil).get("summary.rules.0.failed"))
		assert.Contains(t, c.ok("GET jobs/2/results/data.invalid", nil).text, `"NAME":"Acme"`)
		assert.Equal(t, "3", c.ok("POST jobs", shopJob("shop.edit", 0)).get("id"))
	}
}
