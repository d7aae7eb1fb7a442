package server

import (
	"cmp"
	"context"
	"maps"
	"math"
	"os"
	"reflect"
	"strings"
	"time"

	"github.com/editgo/edit-go/edit/inbox"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

type inboxRoute struct {
	Name string `json:"name" doc:"Routes are tried in the order of their names."`
	routing
	change
}

type routing struct {
	Dataset   string   `json:"dataset" doc:"An EDAMIS dataset id, in which * stands for any characters."`
	Countries []string `json:"countries,omitempty"`
	Formats   []string `json:"formats,omitempty" doc:"Extensions, such as csv."`
	programRef
	Input          string            `json:"input,omitempty" doc:"The input that takes the file; by default the one that has no lookup."`
	Parameters     map[string]string `json:"parameters,omitempty" doc:"They may have {DATASET}, {COUNTRY}, {YEAR}, {PERIOD} and {VERSION}."`
	ParameterSet   string            `json:"parameterSet,omitempty"`
	Layout         layout            `json:"layout,omitempty" doc:"Options of LAYOUT for the file."`
	RejectWarnings bool              `json:"rejectWarnings,omitempty"`
	Lang           string            `json:"lang,omitempty" doc:"The language of the reports."`
}

type inboxView struct {
	Routes   []inboxRoute    `json:"routes"`
	Paused   string          `json:"paused,omitempty" doc:"Why some files are left waiting, as when their route cannot run."`
	Verdicts []inbox.Verdict `json:"verdicts" doc:"Newest first."`
}

type verdictWindow struct {
	Limit int64 `json:"limit,omitempty" doc:"How many verdicts to give: 100 by default, and at most 10000."`
}

func (s *Server) getInbox(c *call, in verdictWindow) (inboxView, error) {
	limit, tooMany := within("limit", in.Limit, 100, 10_000)
	routes, err := list(s, c.scope().inboxRoutes())
	verdicts, unread := inbox.Latest(s.path(c.scope(), "inbox"), int(limit))
	v := inboxView{Routes: routes, Verdicts: append([]inbox.Verdict{}, verdicts...)}
	if why, ok := s.paused.Load(c.scope()); ok {
		v.Paused = why.(string)
	}
	return v, cmp.Or(tooMany, err, unread)
}

func (s *Server) downloadVerdict(c *call, _ none) (download, error) {
	kind := c.PathValue("kind")
	file := map[string]string{"html": inbox.HTMLFile, "json": inbox.ESSFile}[kind]
	for _, outcome := range []inbox.Outcome{inbox.Accepted, inbox.Rejected, inbox.Failed} {
		path := s.path(c.scope(), "inbox", inbox.Verdict{ID: c.name(), Outcome: outcome}.Folder(), file)
		if info, err := os.Lstat(path); checkName(c.name()) == nil && err == nil && info.Mode().IsRegular() {
			return download{path: path, name: c.name() + "." + kind, page: kind == "html"}, nil
		}
	}
	return download{}, notFound(c.name())
}

func (s *Server) saveInboxRoute(c *call, in routing) (inboxRoute, error) {
	r := inboxRoute{c.name(), in, c.change()}
	rehearsal, err := read(s, func(tx *store.Tx) (worker.Watch, error) { return s.watchOf(tx, c.scope(), []inboxRoute{r}) })
	if err := cmp.Or(checkName(r.Name), err); err != nil {
		return r, err
	}
	if _, err := ask(s, c, rehearsal); err != nil {
		return r, err
	}
	return r, s.db.Update(func(tx *store.Tx) error {
		c.scope().inboxRoutes().Put(tx, r.Name, r)
		_, err := findProgram(tx, c.scope(), r.programRef) // it may have been deleted meanwhile
		return err
	})
}

func (s *Server) deleteInboxRoute(c *call, _ none) (none, error) {
	return remove(s, c.scope().inboxRoutes(), c.name(), func(*store.Tx, inboxRoute) error { return nil })
}

func (s *Server) watchOf(tx *store.Tx, in scope, routes []inboxRoute) (w worker.Watch, err error) {
	for _, r := range routes {
		o, err := findOrder(tx, in, r.programRef, arguments{ParameterSet: r.ParameterSet})
		if err != nil {
			return w, err
		}
		run := s.runOf(in, o)
		run.Inputs[r.Input], run.Lang = worker.Data{Layout: r.Layout}, r.Lang
		pattern := inbox.Pattern{Dataset: r.Dataset, Countries: r.Countries, Formats: r.Formats}
		w.Routes = append(w.Routes, worker.Route{Name: r.Name, Pattern: pattern, Run: run, Params: r.Parameters, RejectWarnings: r.RejectWarnings})
	}
	return w, nil
}

func (s *Server) feedbackURL(in scope) string {
	return strings.ReplaceAll(s.config.Feedback, "{domain}", string(in))
}

// wantedWatches returns one for each domain that has routes.
func (s *Server) wantedWatches(tx *store.Tx) (map[scope]worker.Watch, error) {
	wanted := map[scope]worker.Watch{}
	for _, d := range domains.All(tx) {
		w, err := s.watchOf(tx, d.Name, d.Name.inboxRoutes().List(tx))
		if err != nil {
			s.notePause(d.Name, err.Error())
		} else if w.Routes == nil {
			s.notePause(d.Name, "")
		} else {
			w.Domain, w.Dir, w.Feedback = string(d.Name), s.path(d.Name, "inbox"), s.feedbackURL(d.Name)
			w.Settle, w.Timeout = s.config.Settle, s.config.Limits.JobTime
			wanted[d.Name] = w
		}
	}
	return wanted, nil
}

// watchInboxes keeps a worker on each inbox that has routes, and starts
// it afresh when those or the domain's definitions or lookups change.
func (s *Server) watchInboxes(ctx context.Context) {
	type watcher struct {
		task worker.Watch
		stop func()
	}
	pool, watchers := s.newPool(math.MaxInt32, 0), map[scope]watcher{}
	defer pool.Close()
	for ticks := time.Tick(time.Second); ; {
		wanted, err := read(s, s.wantedWatches)
		if err != nil {
			s.config.Log.Error("cannot read the inboxes' routes", "error", err)
		}
		maps.DeleteFunc(watchers, func(in scope, w watcher) bool {
			outdated := ctx.Err() != nil || !reflect.DeepEqual(w.task, wanted[in])
			if outdated {
				w.stop()
			}
			return outdated
		})
		if ctx.Err() != nil {
			return
		}
		for in, task := range wanted {
			if _, ok := watchers[in]; !ok {
				watchers[in] = watcher{task, s.watch(ctx, pool, in, task)}
			}
		}
		select {
		case <-ticks:
		case <-ctx.Done():
		}
	}
}

// notePause records why files wait in a domain's inbox, or that none do.
func (s *Server) notePause(in scope, why string) {
	if was, _ := s.paused.Swap(in, why); was != why && why != "" {
		s.config.Log.Warn("files in an inbox must wait", "domain", in, "reason", why)
	}
}

// watch runs a task again whenever it ends. The inbox gives up on a file that keeps ending it.
func (s *Server) watch(ctx context.Context, pool *worker.Pool, in scope, task worker.Watch) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for ctx.Err() == nil {
			_, err := worker.Do(ctx, pool, task, func(news worker.News) { s.notePause(in, news.Paused) })
			if err != nil && ctx.Err() == nil {
				s.notePause(in, err.Error())
			}
			select {
			case <-time.After(2 * time.Second):
			case <-ctx.Done():
			}
		}
	}()
	return func() { cancel(); <-stopped }
}
