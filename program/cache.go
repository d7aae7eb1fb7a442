package program

import (
	"slices"
	"time"

	fn "github.com/editgo/edit-go/functions"
)

// An Entry is a relation that is kept from one run to the next.
type Entry struct {
	Name string
	// Layout describes its columns. Code and Inputs are all that its rows depend on.
	Layout, Code string
	Inputs       []string
	Lifetime     time.Duration
	// Frozen is set if a kept copy serves whatever has become of its code and inputs.
	Frozen bool
}

// A Cache keeps entries.
type Cache interface {
	// Find returns the kept copy of an entry, or nil if it must be rebuilt. Throughout a run it gives one answer.
	Find(Entry) *Table
	// Keep computes a query, and returns the copy that it has kept of it.
	Keep(Entry, Query) (*Table, error)
}

// Has reports whether this is a run, and it has read the named inputs.
func (b *Builder) Has(inputs ...string) bool {
	return b.HasData() && !slices.ContainsFunc(inputs, func(name string) bool { return b.binding.Tables[name] == nil })
}

// Recall returns the rows and columns of an entry, or nil if the cache has no good copy.
func (b *Builder) Recall(e Entry) (Rel, []fn.Expr) {
	if b.binding.Cache == nil {
		return nil, nil
	}
	return ScanAll(b.binding.Cache.Find(e))
}

// Keep computes an entry now, and is then like Recall.
func (b *Builder) Keep(e Entry, q Query) (Rel, []fn.Expr) {
	if b.binding.Cache == nil || b.stopped != nil || b.Failed() {
		return nil, nil
	}
	table, err := b.binding.Cache.Keep(e, q)
	b.stopped = err
	return ScanAll(table)
}

// ScanAll returns the rows and columns of a table, or nil if that is nil.
func ScanAll(table *Table) (Rel, []fn.Expr) {
	if table == nil {
		return nil, nil
	}
	scan := NewScan(table)
	columns := make([]fn.Expr, len(table.Fields))
	for i, f := range table.Fields {
		columns[i] = scan.Read(f.Name, f.Column, f.Type)
	}
	return scan, columns
}
