package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
)

// Watch validates the files that arrive in a folder, until its process is told to
// end or a run is stuck. With no folder, it only finds whether its routes can run.
type Watch struct {
	Domain, Dir, Feedback string
	Settle, Timeout       time.Duration
	Routes                []Route
}

// A Route is a run for the files that match a pattern. Their input has Data with no Path.
type Route struct {
	Name    string
	Pattern inbox.Pattern
	Run     Run
	// Params may have placeholders such as {YEAR}.
	Params         map[string]string
	RejectWarnings bool
}

func (t Watch) request() request { return request{Watch: &t} }

func (t Watch) do(ctx context.Context, w *worker) (done struct{}, err error) {
	engine, err := w.engine()
	if err != nil {
		return done, err
	}
	routes := make([]inbox.Route, len(t.Routes))
	var broken error
	for i, r := range t.Routes {
		if routes[i], err = r.prepare(w); err == nil {
			err = routes[i].Rehearse(ctx, engine)
		}
		if err != nil { // its files must neither fail nor go to a later route
			routes[i], broken = inbox.Route{Pattern: r.Pattern, Paused: true}, errors.Join(broken, fmt.Errorf("route %s: %w", r.Name, err))
		}
	}
	if t.Dir == "" || ctx.Err() != nil {
		return done, broken
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	options := inbox.Options{Settle: t.Settle, Timeout: t.Timeout, Stuck: stop, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)).With("domain", t.Domain)}
	if t.Feedback != "" {
		if options.Feedback, err = inbox.Post(t.Feedback, nil); err != nil {
			return done, err
		}
	}
	in, err := inbox.Open(t.Dir, engine, routes, options)
	if err != nil {
		return done, err
	}
	var news News
	if broken != nil {
		news.Paused = shown(broken)
	}
	w.send(reply{News: &news})
	in.Watch(ctx)
	return done, in.Close()
}

func (r Route) prepare(w *worker) (inbox.Route, error) {
	p, err := r.Run.prepare(w)
	route := inbox.Route{Pattern: r.Pattern, Program: p.program, Params: r.Params, Options: p.options, RejectWarnings: r.RejectWarnings, Report: p.wording}
	for name, data := range p.inputs {
		if data.Path == "" {
			route.Input = name
			delete(p.inputs, name)
		}
	}
	// They are opened here, so that no reason which a sender gets has a path in it.
	route.Inputs = func(ctx context.Context, _ inbox.Name) (edit.Inputs, error) {
		inputs := edit.Inputs{}
		for name, data := range p.inputs {
			file, err := os.Open(data.Path)
			if err != nil {
				return nil, fmt.Errorf("input %s cannot be opened", name)
			}
			context.AfterFunc(ctx, func() { _ = file.Close() })
			inputs[name] = edit.Reader(file)
		}
		return inputs, nil
	}
	return route, err
}
