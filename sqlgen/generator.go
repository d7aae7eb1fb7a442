package sqlgen

import (
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// A Generator writes the SQL of one run. It remembers the temporary tables that
// its scripts create, so every script must be run, in order.
type Generator struct {
	// Shared, if set, starts the names of tables that several connections can
	// see. Scripts over small inputs make those, and then have waves of several statements.
	Shared string

	dialect *Dialect
	names   names
	// large is set from the first script on that reads manyRows. Tables are temporary from then on.
	large bool
	// made lists the shared tables.
	made    []string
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
	// Setup makes the tables that Select reads, in waves. The statements of a wave may run at once.
	Setup  [][]string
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

// Cleanup returns the statements that drop the shared tables. Temporary ones go with their connection.
func (g *Generator) Cleanup() []string {
	drops := make([]string, len(g.made))
	for i, name := range g.made {
		drops[i] = "DROP TABLE IF EXISTS " + name
	}
	return drops
}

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
