package duck

import (
	"context"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/sqlgen"
)

func begin(t *testing.T) *Session {
	db, err := Open(Config{Threads: 4, TempDir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { _ = db.Close() })
	s, err := NewDatabase(db, 4).Begin(t.Context())
	require.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestCellsAreSpeltByTheirType(t *testing.T) {
	s := begin(t)
	require.NoError(t, s.Exec(t.Context(), "CREATE TYPE many AS ENUM (SELECT 'c,' || i FROM range(300) r(i))"))
	require.NoError(t, s.Provide(map[string]*fn.GoFunc{"greet": {Call: func([]any) (any, error) { return "hello", nil }}}))
	for _, c := range []struct{ cells, want string }{
		{`NULL::INTEGER, NULL::VARCHAR, '', NULL::many, NULL::DECIMAL(38, 2)`, `,,"",,`},
		{`'twelve bytes', 'thirteen byté', 'a,b', '"a""', '#', e'a\nb', e'\r'`, "twelve bytes,thirteen byté,\"a,b\",\"\"\"a\"\"\"\"\",\"#\",\"a\nb\",\"\r\""},
		{`'b'::ENUM('a', 'b'), ''::ENUM('', 'b'), 'c,299'::many`, `b,"","c,299"`},
		{`0, -100, '-9223372036854775808'::BIGINT, 9223372036854775808::HUGEINT`, `0,-100,-9223372036854775808,9223372036854775808`},
		{`0.00, -0.50, 100.00, 0.001::DECIMAL(3, 3), 1234567.10::DECIMAL(18, 4)`, `0,-0.5,100,0.001,1234567.1`},
		{`(-0.5)::DECIMAL(38, 2), (-0.5)::DECIMAL(38, 37), 1000::DECIMAL(38, 30)`, `-0.5,-0.5,1000`},
		{`-1234567890123456789012345678.9012345670`, `-1234567890123456789012345678.901234567`},
		{sqlgen.GoDispatcher(fn.StringType.Kind) + `('greet')`, `hello`},
	} {
		var got strings.Builder
		require.NoError(t, s.WriteCSV(t.Context(), "SELECT "+c.cells+" FROM range(3)", &got), c.cells)
		assert.Equal(t, strings.Repeat(c.want+"\n", 3), got.String())
	}
}

type writerFunc func(text []byte) (int, error)

func (w writerFunc) Write(text []byte) (int, error) { return w(text) }

func TestAFailureAmidTheRowsIsNotTakenForTheirEnd(t *testing.T) {
	s := begin(t)
	const endless = "SELECT i FROM range(1000000000000) r(i)"

	late := "SELECT CASE WHEN i < 3000000 THEN i ELSE error('" + fn.StopMark + "too late') END FROM range(4000000) r(i)"
	require.EqualError(t, s.WriteCSV(t.Context(), late, io.Discard), "too late")

	full := writerFunc(func([]byte) (int, error) { return 0, syscall.ENOSPC })
	require.ErrorIs(t, s.WriteCSV(t.Context(), endless, full), syscall.ENOSPC)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cancelling := writerFunc(func(text []byte) (int, error) { cancel(); return len(text), nil })
	require.ErrorIs(t, s.WriteCSV(ctx, endless, cancelling), context.Canceled)

	var got strings.Builder
	require.NoError(t, s.WriteCSV(t.Context(), "SELECT 1", &got))
	assert.Equal(t, "1\n", got.String())
}
