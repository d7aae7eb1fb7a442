package edit

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/editgo/edit-go/edit/internal/duck"
	"github.com/editgo/edit-go/edit/internal/execute"
	"github.com/editgo/edit-go/edit/internal/held"
	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/importers/records"
	"github.com/editgo/edit-go/program"
)

// A run is one use of a program on an engine. It goes on as its Result.
type run struct {
	*Result
	*runConfig
	engine *Engine
	// embedded is its session, unless that is on a server. It is begun only when it is needed, so that files load while DuckDB starts.
	embedded *duck.Session
}

// Run runs a program on some inputs, which it never changes. Data that fails its
// rules is no error: see Result.Status. The result must be closed.
func (e *Engine) Run(ctx context.Context, p *Program, inputs Inputs, options ...RunOption) (_ *Result, err error) {
	result := &Result{space: e.budget.NewSpace(), tempDir: e.temp.Path, ctx: context.Background(), closing: new(sync.Once)}
	r := &run{Result: result, runConfig: configure(options), engine: e}
	defer func() {
		if err != nil {
			_ = r.Close()
		}
	}()
	binding, err := r.bind(ctx, p.program, inputs)
	if err != nil {
		return nil, err
	}
	if r.plan, err = p.program.Bind(binding, new(program.Reporter)); err != nil {
		return nil, err
	}
	r.notes, r.limit = append(r.notes, r.plan.Notes...), r.maxFindings
	err = r.executor.Run(ctx, r.plan, r.limit, func(done, total int) { r.progress(Progress{"checking", int64(done), int64(total)}) })
	if err == nil && r.split {
		err = r.addParts(ctx)
	}
	if err != nil {
		return nil, err
	}
	return r.Result, nil
}

// bind loads the inputs, once all that can be checked without them has been.
func (r *run) bind(ctx context.Context, p *program.Program, sources Inputs) (b program.Binding, err error) {
	if r.maxFindings < 0 {
		return b, errors.New("the limit on findings cannot be negative")
	}
	if b.Parameters, err = r.parameterValues(p); err != nil {
		return b, err
	}
	for _, parameter := range p.Parameters {
		if _, ok := b.Parameters[parameter.Name]; !ok && !parameter.Optional {
			return b, fmt.Errorf("no value is given for the parameter %s", parameter.Name)
		}
	}
	b.PersistentOnly = !r.temporaries
	inputs, err := r.bindInputs(p, sources)
	if server := r.engine.server; server != nil && err == nil {
		_, _, err = statements(p, server.Dialect(), b)
	}
	if err == nil {
		inputs, err = r.withCache(ctx, &b, p, inputs)
	}
	if err != nil {
		return b, err
	}

	b.Tables = map[string]*program.Table{}
	loaded := make([]*load.Loaded, len(inputs))
	for i, in := range inputs {
		l, err := r.load(ctx, in)
		if err != nil {
			return b, in.source.failure(in.Name, err)
		}
		b.Tables[in.Name], loaded[i] = l.Table, l
		for _, note := range l.Notes {
			r.notes = append(r.notes, in.Name+": "+note)
		}
	}
	if err := r.begin(ctx); err != nil {
		return b, err
	}
	for i, l := range loaded {
		if err := r.attach(ctx, l); err != nil {
			return b, inputs[i].source.failure(inputs[i].Name, err)
		}
	}
	b.SideBySide = r.executor.SideBySide()
	b.Compiles = r.executor.Dialect().Compiles
	b.Fetch, b.Reread = r.executor.Fetcher(ctx), r.rereader(ctx)
	return b, nil
}

func (r *run) begin(ctx context.Context) (err error) {
	var session execute.Session
	switch {
	case r.executor != nil:
		return nil
	case r.engine.server != nil:
		session, err = r.engine.server.Begin(ctx)
	default:
		r.embedded, err = r.engine.embedded(ctx)
		session = r.embedded
	}
	if err == nil {
		r.executor = execute.New(session, func(ctx context.Context) (execute.Embedded, error) { return r.engine.embedded(ctx) })
	}
	return err
}

func (r *run) load(ctx context.Context, in *boundInput) (*load.Loaded, error) {
	if in.source.held == nil {
		return r.read(ctx, in)
	}
	if err := r.begin(ctx); err != nil {
		return nil, err
	}
	found, err := r.executor.Describe(ctx, *in.source.held)
	if err != nil {
		return nil, err
	}
	table, err := held.Match(found, in.Format)
	switch {
	case err != nil:
		return nil, err
	case r.embedded != nil && (found.Row == "" || !table.IsExact()):
		return r.loadHeld(ctx, found, in)
	}
	if err := table.Unsuitable(); err != nil {
		return nil, err
	}
	return table.Read(ctx, r.executor)
}

// loadHeld passes a table of the host's through the loader.
func (r *run) loadHeld(ctx context.Context, table *execute.Held, in *boundInput) (*load.Loaded, error) {
	rows, err := r.embedded.Cells(ctx, table)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	reader, err := records.FromRows(rows)
	if err != nil {
		return nil, err
	}
	return load.Load(ctx, reader, in.Format, r.space, r.engine.threads)
}
