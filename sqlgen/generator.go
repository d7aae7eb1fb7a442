package sqlgen

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A Generator writes the SQL of one run. It remembers the temporary tables that
// its scripts create, so every script must be run, in order and on one connection.
type Generator struct {
	dialect *Dialect
	names   names
	tables  map[program.Rel]*table
	goFuncs map[string]*fn.GoFunc
}

// A table holds some columns of a relation.
type table struct {
	name    string
	columns *columnSet
}

// A Script is the SQL of a query.
type Script struct {
	// Setup makes the temporary tables that Select reads.
	Setup  []string
	Select string
}

// NewGenerator returns a generator for a connection with none of its tables.
func NewGenerator(d *Dialect) *Generator {
	return &Generator{
		dialect: d, names: names{map[*program.Column]string{}, map[string]int{}},
		tables: map[program.Rel]*table{}, goFuncs: map[string]*fn.GoFunc{},
	}
}

// GoFuncs returns the Go functions that the scripts so far call, by name.
func (g *Generator) GoFuncs() map[string]*fn.GoFunc { return g.goFuncs }

// Script writes q. Its Setup also stores all that the kept queries need, so
// that the scripts for those will have little left to compute.
func (g *Generator) Script(q program.Query, kept ...program.Query) Script {
	st := g.cut(q, kept)
	last := &statement{stages: st}
	script := Script{Select: last.query(q)}
	read := slices.Clone(last.reads)
	for _, k := range kept {
		keep := &statement{stages: st}
		keep.query(k)
		read = append(read, keep.reads...)
	}
	script.Setup = st.store(read, len(kept) > 0)
	return script
}
