package store

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestMigrationsRunOnceAndAllOrNone(t *testing.T) {
	path, numbers := filepath.Join(t.TempDir(), "db"), Table[int]{"numbers"}
	create := func(tx *Tx) error { numbers.Create(tx); numbers.Put(tx, "n", 1); return nil }
	double := func(tx *Tx) error { n, _ := numbers.Get(tx, "n"); numbers.Put(tx, "n", 2*n); return nil }
	fail := func(*Tx) error { return errors.New("no room") }
	after := func(migrations ...Migration) (n int, err error) {
		db, err := Open(path, migrations)
		if err != nil {
			return 0, err
		}
		err = db.View(func(tx *Tx) error { n, _ = numbers.Get(tx, "n"); return nil })
		return n, errors.Join(err, db.Close())
	}

	_, err := after(create)
	require.NoError(t, err)
	_, err = after(create, double, fail)
	require.ErrorContains(t, err, "migrating to version 3: no room")
	for range 2 {
		n, err := after(create, double, double)
		require.NoError(t, err)
		assert.Equal(t, 4, n)
	}
	_, err = after(create)
	assert.ErrorContains(t, err, "it has version 3, and this release knows only up to 1")
}

func TestTables(t *testing.T) {
	path, numbers := filepath.Join(t.TempDir(), "db"), Table[int64]{"outer", "numbers"}
	db, err := Open(path, nil)
	require.NoError(t, err)
	defer db.Close()
	_, err = Open(path, nil)
	require.ErrorContains(t, err, "another server is using")

	require.NoError(t, db.Update(func(tx *Tx) error {
		numbers.Create(tx)
		for _, n := range []int64{100, 9, 10} {
			numbers.Put(tx, Key(n), n)
		}
		assert.Equal(t, []int64{9, 10, 100}, numbers.List(tx))
		for before, want := range map[int64][]int64{9: nil, 100: {10, 9}, 101: {100, 10, 9}} {
			var got []int64
			for _, n := range numbers.Before(tx, Key(before)) {
				got = append(got, n)
			}
			assert.Equal(t, want, got)
		}
		return nil
	}))
	assert.ErrorIs(t, db.Update(func(tx *Tx) error { numbers.Drop(tx); numbers.Put(tx, "n", 1); return nil }), ErrNoTable)
}
