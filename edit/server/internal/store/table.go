package store

import (
	"encoding/json"
	"errors"
	"iter"
	"strings"

	"go.etcd.io/bbolt"
)

// ErrNoTable is the error of a transaction that uses a table which was dropped or never made.
var ErrNoTable = errors.New("there is no such table")

// A Table holds records by keys, whose letter case does not count. It is named by
// a path, and dropping a table drops those whose paths go on from its own.
type Table[T any] []string

// Create makes the table if it is not there.
func (t Table[T]) Create(tx *Tx) {
	b, err := tx.bolt.CreateBucketIfNotExists([]byte(t[0]))
	for _, name := range t[1:] {
		if err == nil {
			b, err = b.CreateBucketIfNotExists([]byte(name))
		}
	}
	tx.check(err)
}

// Drop removes a table that lies inside another.
func (t Table[T]) Drop(tx *Tx) {
	if parent := t[:len(t)-1].bucket(tx); parent != nil {
		tx.check(parent.DeleteBucket([]byte(t[len(t)-1])))
	}
}

func (t Table[T]) bucket(tx *Tx) *bbolt.Bucket {
	b := tx.bolt.Bucket([]byte(t[0]))
	for _, name := range t[1:] {
		if b != nil {
			b = b.Bucket([]byte(name))
		}
	}
	if b == nil {
		tx.check(ErrNoTable)
	}
	return b
}

func folded(key string) []byte { return []byte(strings.ToLower(key)) }

// Get returns the record with a key.
func (t Table[T]) Get(tx *Tx, key string) (record T, found bool) {
	if b := t.bucket(tx); b != nil {
		data := b.Get(folded(key))
		found = data != nil && tx.check(json.Unmarshal(data, &record))
	}
	return record, found
}

// Put adds or replaces a record.
func (t Table[T]) Put(tx *Tx, key string, record T) {
	data, err := json.Marshal(record)
	if b := t.bucket(tx); tx.check(err) && b != nil {
		tx.check(b.Put(folded(key), data))
	}
}

// Delete removes a record, if it is there.
func (t Table[T]) Delete(tx *Tx, key string) {
	if b := t.bucket(tx); b != nil {
		tx.check(b.Delete(folded(key)))
	}
}

// Next returns a number, from 1, that the table has not given before.
func (t Table[T]) Next(tx *Tx) int64 {
	b := t.bucket(tx)
	if b == nil {
		return 0
	}
	n, err := b.NextSequence()
	tx.check(err)
	return int64(n)
}

// Len counts the records as they were when the transaction began.
func (t Table[T]) Len(tx *Tx) int {
	if b := t.bucket(tx); b != nil {
		return b.Stats().KeyN
	}
	return 0
}

// All returns the keys and records in order. The table must not change meanwhile.
func (t Table[T]) All(tx *Tx) iter.Seq2[string, T] {
	return t.walk(tx, (*bbolt.Cursor).First, (*bbolt.Cursor).Next)
}

// Before is like All, but goes backwards from just before a key.
func (t Table[T]) Before(tx *Tx, key string) iter.Seq2[string, T] {
	return t.walk(tx, func(c *bbolt.Cursor) ([]byte, []byte) {
		if at, _ := c.Seek(folded(key)); at == nil {
			return c.Last()
		}
		return c.Prev()
	}, (*bbolt.Cursor).Prev)
}

func (t Table[T]) walk(tx *Tx, first, next func(*bbolt.Cursor) (key, data []byte)) iter.Seq2[string, T] {
	return func(yield func(string, T) bool) {
		b := t.bucket(tx)
		if b == nil {
			return
		}
		cursor := b.Cursor()
		for key, data := first(cursor); key != nil; key, data = next(cursor) {
			var record T
			if !tx.check(json.Unmarshal(data, &record)) || !yield(string(key), record) {
				return
			}
		}
	}
}

// List returns the records in order, and never nil.
func (t Table[T]) List(tx *Tx) []T {
	records := []T{}
	for _, record := range t.All(tx) {
		records = append(records, record)
	}
	return records
}

// DeleteFunc removes the records that match.
func (t Table[T]) DeleteFunc(tx *Tx, matches func(T) bool) (deleted int) {
	var keys []string
	for key, record := range t.All(tx) {
		if matches(record) {
			keys = append(keys, key)
		}
	}
	for _, key := range keys {
		t.Delete(tx, key)
	}
	return len(keys)
}
