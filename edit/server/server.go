// Package server offers the library as a web service, with a JSON API and pages for people.
//
// Domains keep definitions, datasets and jobs apart, and users and groups have roles in them.
// All state is in one folder. Users' definitions and data are handled only in other processes,
// which are copies of the running program, so that program must call Work first:
//
//	func main() {
//		server.Work()
//		s, err := server.Open(server.Config{Dir: "state"})
//		…
//		defer s.Close()
//		http.ListenAndServe("localhost:8080", s)
//	}
package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

// Config sets up a Server. Only Dir is needed.
type Config struct {
	// Dir is the folder that has all state. It is made if need be.
	Dir string
	// URL is where users reach the server, such as https://edit.example.org/validation.
	// Without it, the server answers only to localhost and to IP addresses.
	URL string
	// OIDC, if it has an Issuer, lets users sign in with OpenID Connect. It needs URL.
	OIDC OIDC
	// Feedback is a URL to which the inboxes post their reports. {domain} stands for the domain's name.
	Feedback string
	// Settle is how long a file must lie unchanged in an inbox; by default inbox.DefaultSettle.
	Settle time.Duration
	// KeepJobs, if above 0, is how long after its end a job is deleted.
	KeepJobs time.Duration
	// Limits has the defaults for those that it leaves at 0.
	Limits Limits
	// Log is slog's by default.
	Log *slog.Logger
}

// Limits bounds what users can ask of a Server.
type Limits struct {
	// Upload is the most bytes in a data file. Its archives may unpack to 20 times as many.
	Upload int64
	// Storage is the most bytes in one domain's datasets, definitions, jobs and cache.
	Storage int64
	// Memory is the most bytes for one job or request.
	Memory int64
	// JobTime is the longest that a job may run, and RequestTime a check, query, export or validation.
	JobTime, RequestTime time.Duration
	// Workers is how many jobs run at once. As many requests do beside them.
	Workers int
}

// DefaultLimits returns those of a Config that sets none.
func DefaultLimits() Limits {
	return Limits{Upload: 1_000_000_000, Storage: 50_000_000_000, Memory: 2_000_000_000, JobTime: 30 * time.Minute, RequestTime: time.Minute, Workers: 2}
}

func (l Limits) unpacked() int64 { return 20 * l.Upload }

func (l Limits) orDefaults() (Limits, error) {
	d := DefaultLimits()
	l = Limits{
		cmp.Or(l.Upload, d.Upload), cmp.Or(l.Storage, d.Storage), cmp.Or(l.Memory, d.Memory),
		cmp.Or(l.JobTime, d.JobTime), cmp.Or(l.RequestTime, d.RequestTime), cmp.Or(l.Workers, d.Workers),
	}
	switch {
	case l.Upload < 0 || l.Storage < 0 || l.JobTime < 0 || l.RequestTime < 0 || l.Workers < 0:
		return l, errors.New("a limit cannot be negative")
	case l.Memory < worker.MinMemory:
		return l, fmt.Errorf("the limit on memory must be at least %d MB", worker.MinMemory/1_000_000)
	}
	return l, nil
}

var calledWork atomic.Bool

// Work returns at once, unless a Server started this process, with the arguments of
// its own. Then it does the server's work, and never returns. Call it before the
// program does anything else. Rules can call the functions, which edit.Func makes.
func Work(functions ...edit.Source) {
	worker.Main(functions)
	calledWork.Store(true)
}

// A Server is an http.Handler, and runs jobs in the background. It must be closed.
type Server struct {
	config Config
	// public is Config.URL, without a slash at its end.
	public  *url.URL
	db      *store.DB
	handler http.Handler
	// requests has the workers for which a client waits, so that jobs do not hold them up.
	requests *worker.Pool
	queue    *queue
	attempts attempts
	space    space
	// paused has, by domain, why some or all files in its inbox wait.
	paused   sync.Map
	provider provider
	// invitation is the hash of the secret in a link of Invite that has not been used.
	invitation atomic.Pointer[string]

	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open opens the state in a folder, which no other Server may have open, and goes on with the jobs that were left.
func Open(c Config) (_ *Server, err error) {
	if !calledWork.Load() {
		return nil, errors.New("the program must call server.Work first")
	}
	c.Log = cmp.Or(c.Log, slog.Default())
	if c.Limits, err = c.Limits.orDefaults(); err != nil {
		return nil, err
	}
	s := &Server{config: c}
	s.public, err = url.Parse(strings.TrimRight(c.URL, "/"))
	if err != nil || c.URL != "" && (s.public.Host == "" || s.public.Scheme != "http" && s.public.Scheme != "https") {
		return nil, fmt.Errorf("the URL must be like https://edit.example.org, not %q", c.URL)
	}
	if c.OIDC.Issuer != "" && (c.URL == "" || c.OIDC.ClientID == "") {
		return nil, errors.New("OpenID Connect needs a client ID and the server's URL")
	}
	if _, err := inbox.Post(s.feedbackURL("domain"), nil); c.Feedback != "" && err != nil {
		return nil, err
	}
	if err := s.openState(); err != nil {
		return nil, err
	}
	s.handler = s.newHandler()
	s.requests, s.queue = s.newPool(c.Limits.Workers, c.Limits.RequestTime), newQueue(s)
	if err := s.queue.recover(); err != nil {
		return nil, errors.Join(err, s.db.Close())
	}
	s.tidy(nil)

	var ctx context.Context
	ctx, s.stop = context.WithCancel(context.Background())
	for range c.Limits.Workers {
		s.background.Go(func() { s.queue.serve(ctx) })
	}
	s.background.Go(func() { s.keepHouse(ctx) })
	s.background.Go(func() { s.watchInboxes(ctx) })
	return s, nil
}

func (s *Server) openState() (err error) {
	if s.config.Dir == "" {
		return errors.New("the server needs a folder for its state")
	}
	if s.config.Dir, err = filepath.Abs(s.config.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(s.config.Dir, 0o700); err != nil {
		return err
	}
	if s.db, err = store.Open(filepath.Join(s.config.Dir, "edit.db"), migrations); err != nil {
		return err
	}
	_ = os.RemoveAll(s.tempDir()) // a worker of a killed server may still have a file there
	if err := os.MkdirAll(s.tempDir(), 0o700); err != nil {
		return errors.Join(err, s.db.Close())
	}
	return nil
}

func (s *Server) newPool(size int, limit time.Duration) *worker.Pool {
	return worker.NewPool(size, worker.Limits{Time: limit, Memory: s.config.Limits.Memory}, s.tempDir(), s.config.Log)
}

// ServeHTTP answers a request. If Config.URL has a path, the request's starts with it.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.handler.ServeHTTP(w, r) }

// Close stops the jobs that are running, which will start again when the folder is next opened.
func (s *Server) Close() error {
	s.stop()
	s.background.Wait()
	s.requests.Close()
	s.queue.pool.Close()
	return s.db.Close()
}

// A signal wakes one goroutine, now or when it next waits.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
