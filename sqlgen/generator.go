package sqlgen

import (
	"errors"
	"slices"

	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
)

// Storage says what tables the statements of a run may make. The zero value allows temporary ones.
type Storage struct {
	// None is set if they may make none. Each query then computes all that it needs.
	None bool
	// Shared, if set, starts the names of tables that several connections can
	// see. Scripts over small inputs make those, and then have waves of several statements.
	Shared string
}

// A Generator writes the SQL of one run. It remembers the temporary tables that
// its scripts create, so every script must be run, in order, or else be undone.
type Generator struct {
	storage Storage
	dialect *Dialect
	names   names
	// large is set from the first script on that reads program.ManyRows. Tables are temporary from then on.
	large bool
	// made lists the shared tables.
	made    []string
	tables  map[program.Rel]*table
	goFuncs map[string]*fn.GoFunc
	// translations has the calls so far in the dialect's terms, and lacking what it has no terms for.
	translations map[*fn.Call]*fn.Call
	lacking      []error
	dependences  map[fn.Expr]dependence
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
	makes  []making
}

// A making is a table that a script has filled after so many waves, in place of an old one or nil.
type making struct {
	rel   program.Rel
	old   *table
	waves int
}

// NewGenerator returns a generator for a connection with none of its tables.
func NewGenerator(d *Dialect, storage Storage) *Generator {
	return &Generator{
		dialect: d, storage: storage, names: newNames(d),
		tables: map[program.Rel]*table{}, goFuncs: map[string]*fn.GoFunc{}, translations: map[*fn.Call]*fn.Call{},
		dependences: map[fn.Expr]dependence{},
	}
}

func (g *Generator) translated(call *fn.Call) *fn.Call {
	if f := call.Op.Go; f != nil {
		g.goFuncs[f.Name] = f
	} else if g.dialect.native && g.large {
		return g.tabulated(call)
	} else if g.dialect.native {
		return call
	}
	translation, ok := g.translations[call]
	if !ok {
		var err error
		if translation, err = g.dialect.translate(call); err != nil {
			g.lack(err)
		}
		g.translations[call] = translation
	}
	return translation
}

func (g *Generator) lack(err error) {
	if !slices.ContainsFunc(g.lacking, func(old error) bool { return old.Error() == err.Error() }) {
		g.lacking = append(g.lacking, err)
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

// Script writes q. Its Setup also stores all that the kept queries need, so that the scripts
// for those will have little left to compute. The error lists what the engine lacks.
func (g *Generator) Script(q program.Query, kept ...program.Query) (Script, error) {
	if g.storage.None {
		kept = nil
	}
	st := g.cut(q, kept)
	last := &statement{stages: st}
	script := Script{Select: last.query(q)}
	read := slices.Clone(last.reads)
	for _, k := range kept {
		keep := &statement{stages: st}
		keep.query(k)
		read = append(read, keep.reads...)
	}
	if g.storage.None {
		script.Select = st.inline(script.Select)
	} else {
		script.Setup, script.makes = st.store(read, len(kept) > 0)
	}
	return script, errors.Join(g.lacking...)
}

// Undo is for the last script, if only so many of its waves have run. Later scripts will
// not count on its other tables, nor repeat its error. What is half made stays, unused.
func (g *Generator) Undo(s Script, waves int) {
	for _, m := range s.makes {
		if m.waves > waves {
			g.tables[m.rel] = m.old
		}
	}
	g.lacking = nil
	clear(g.translations) // some may be incomplete
}
