package durable

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPublish(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.CopyFS("draft", fstest.MapFS{"inner/a": {Data: []byte("new")}}))
	require.NoError(t, Publish("draft", "folder"))
	assert.NoDirExists(t, "draft")

	require.NoError(t, os.WriteFile("file", []byte("old"), 0o600))
	require.NoError(t, Publish(filepath.Join("folder", "inner", "a"), "file"))
	require.ErrorIs(t, Publish("missing", "file"), fs.ErrNotExist)
	text, err := os.ReadFile("file")
	require.NoError(t, err)
	assert.Equal(t, "new", string(text))
}
