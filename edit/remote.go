package edit

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/sqlgen"
)

// Server makes the engine run programs in PostgreSQL or Spark, at a URL that starts with
// postgres:// or sc://. The package edit/postgres or edit/spark must be imported.
// Inputs other than Table and Parquet are uploaded for the run. docs/engines.md has the rest.
func Server(url string) Option { return func(c *engineConfig) { c.server = url } }

// Parquet is a file or folder that a Spark Server reads in place, by a path or URL that its cluster can reach.
func Parquet(path string) Input { return Input{held: &execute.Place{Parquet: path}} }

// statements returns the SQL of a program with no data, or what the dialect lacks for it.
func statements(p *program.Program, dialect *sqlgen.Dialect, binding program.Binding) (*program.Plan, []sqlgen.Script, error) {
	binding.Lacks = dialect.Lacks
	plan, err := p.Bind(binding, new(program.Reporter))
	if err != nil {
		return nil, nil, err
	}
	generator := sqlgen.NewGenerator(dialect, sqlgen.Storage{})
	kept, tally := plan.Work()
	scripts := make([]sqlgen.Script, 1+len(plan.Results))
	scripts[0], err = generator.Script(tally, kept...)
	for i, result := range plan.Results {
		scripts[1+i], err = generator.Script(result.Query(typedCell)) // the last error has all the others
	}
	return plan, scripts, err
}

// attach makes loaded data readable by the run's session.
func (r *run) attach(ctx context.Context, l *load.Loaded) error {
	if l.Data == nil {
		return nil
	}
	if r.embedded != nil {
		l.Table.From = r.embedded.Attach(l.Data)
		return nil
	}
	session, err := r.engine.embedded(ctx)
	if err != nil {
		return err
	}
	reader := execute.New(session, nil)
	defer reader.Close()

	scan := program.NewScan(&program.Table{From: session.Attach(l.Data), Size: l.Table.Size})
	q, columns := program.Query{Rel: scan}, []execute.Column(nil)
	for name, t := range l.Table.Columns() {
		q.Defs, columns = append(q.Defs, program.Define(name, scan.Read(name, name, t))), append(columns, execute.Column{Name: name, Type: t.Plain()})
	}
	for i := range l.Table.Fields {
		l.Table.Fields[i].Type = l.Table.Fields[i].Type.Plain()
	}
	l.Table.From, err = r.executor.Upload(ctx, columns, reader.Rows(ctx, q))
	return err
}

// WriteTables leaves each of Datasets on the Server as a new table, named by
// a prefix such as "checks." or "checks.may_" and its own name. It makes all of them
// or, if one exists already, none.
func (r *Result) WriteTables(ctx context.Context, prefix string) error {
	parts := strings.Split(prefix, ".")
	schema, start := parts[:len(parts)-1], parts[len(parts)-1]
	if slices.Contains(schema, "") {
		return errors.New("tables are named by a prefix such as checks. or checks.may_")
	}
	var names [][]string
	var queries []program.Query
	for _, d := range r.Datasets() {
		names, queries = append(names, append(slices.Clip(schema), start+d.Name)), append(queries, d.plan.Query(storedCell))
	}
	return r.executor.Keep(ctx, names, queries)
}
