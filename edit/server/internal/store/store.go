// Package store keeps records as JSON in one bbolt file, which has a version.
// A transaction is on disk when it returns, and whole or absent after a crash.
package store

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// A Migration takes a database from one version to the next.
type Migration func(*Tx) error

// A DB is an open database. Only one process can have it open.
type DB struct{ bolt *bbolt.DB }

// Open opens or makes a database, and runs the migrations that it has not had,
// all or none. Its version is the number that it has had.
func Open(path string, migrations []Migration) (*DB, error) {
	bolt, err := bbolt.Open(path, 0o600, &bbolt.Options{Timeout: time.Second, FreelistType: bbolt.FreelistMapType})
	if errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("another server is using %s", path)
	} else if err != nil {
		return nil, fmt.Errorf("cannot open %s: %w", path, err)
	}
	db := &DB{bolt}
	if err := db.Update(func(tx *Tx) error { return migrate(tx, migrations) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open %s: %w", path, err), db.Close())
	}
	return db, nil
}

func migrate(tx *Tx, migrations []Migration) error {
	meta := Table[int]{"meta"}
	meta.Create(tx)
	version, _ := meta.Get(tx, "version")
	if version > len(migrations) {
		return fmt.Errorf("it has version %d, and this release knows only up to %d", version, len(migrations))
	}
	for i, migration := range migrations[version:] {
		if err := cmp.Or(migration(tx), tx.err); err != nil {
			return fmt.Errorf("migrating to version %d: %w", version+i+1, err)
		}
	}
	meta.Put(tx, "version", len(migrations))
	return nil
}

// Close waits for the transactions that are under way.
func (db *DB) Close() error { return db.bolt.Close() }

// A Tx is a transaction. It remembers the first error of its tables, and then fails with that.
type Tx struct {
	bolt *bbolt.Tx
	err  error
}

// Err returns that error, for a caller that is about to act on what it has read.
func (tx *Tx) Err() error { return tx.err }

func (tx *Tx) check(err error) bool {
	tx.err = cmp.Or(tx.err, err)
	return err == nil
}

// View reads one state of the database.
func (db *DB) View(read func(*Tx) error) error { return db.bolt.View(within(read)) }

// Update changes the database, unless change fails. Updates run one at a time.
func (db *DB) Update(change func(*Tx) error) error { return db.bolt.Update(within(change)) }

func within(use func(*Tx) error) func(*bbolt.Tx) error {
	return func(bolt *bbolt.Tx) error {
		tx := &Tx{bolt: bolt}
		err := use(tx)
		return cmp.Or(tx.err, err)
	}
}

// Key returns a key that sorts as the number does.
func Key(number int64) string {
	digits := strconv.FormatInt(number, 10)
	return string(rune('a'+len(digits))) + digits
}
