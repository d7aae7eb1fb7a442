package duck

import (
	"syscall"
	"testing"

	"github.com/duckdb/duckdb-go/v2"
	"github.com/stretchr/testify/assert"
)

func TestShortagesAreNamedPlainly(t *testing.T) {
	full := &duckdb.Error{Type: duckdb.ErrorTypeIO, Msg: `IO Error: Could not write file "out/.draft.part": No space left on device`}
	assert.Equal(t, syscall.ENOSPC, shortage(full))
	assert.Equal(t, errNoRoom, shortage(&duckdb.Error{Type: duckdb.ErrorTypeOutOfMemory, Msg: "Out of Memory Error: failed to allocate"}))
	other := &duckdb.Error{Type: duckdb.ErrorTypeIO, Msg: "IO Error: Permission denied"}
	assert.Equal(t, other, shortage(other))
}
