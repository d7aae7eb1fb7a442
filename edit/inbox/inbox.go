// Package inbox validates the files that arrive in a folder, unattended.
//
// A file's EDAMIS name chooses its Route. Once it is completely written it is validated, and
// moved with its reports to accepted, rejected or failed. Feedback is sent from an outbox on
// disk. The process may be killed at any moment: each file still gets exactly one Verdict,
// and its feedback is sent at least once.
package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"github.com/editgo/edit-go/edit"
)

// The times that Options.Settle and Options.Patience change.
const (
	DefaultSettle   = 30 * time.Second
	DefaultPatience = time.Hour
)

// The inbox keeps its state in a folder of the one that it watches, since only a move within a volume is atomic.
const (
	stateFolder  = ".inbox"
	stateVersion = 1
)

// ErrBusy is the error of Open when another Inbox, in any process, has the folder.
var ErrBusy = errors.New("another watcher has this folder")

// Options configures an Inbox. The zero value sends no feedback.
type Options struct {
	Feedback Feedback
	// Settle is how long a file must stay unchanged before it is taken.
	Settle time.Duration
	// Timeout, unless 0, is how long validating one file may take before it has Failed.
	Timeout time.Duration
	// Stuck, unless nil, is called after the verdict on a file whose run did not stop
	// at its Timeout. Only the end of the process can stop such a run.
	Stuck func()
	// Patience is for how long a file is tried again while another input of its route cannot be read.
	Patience time.Duration
	// Log gets each verdict, and each trouble that will be retried. By default it is slog's.
	Log *slog.Logger
}

// An Inbox is a folder in which files arrive. It must be closed.
type Inbox struct {
	dir, work string
	engine    *edit.Engine
	options   Options
	lock      *flock.Flock
	outbox    *outbox
	routes    atomic.Pointer[[]Route]

	// running guards the rest.
	running sync.Mutex
	seen    map[string]*arrival
	retries *retries
}

// Open takes charge of a folder, which must exist. Nothing is validated until Watch or Drain is called.
func Open(dir string, engine *edit.Engine, routes []Route, o Options) (*Inbox, error) {
	if o.Settle < 0 || o.Timeout < 0 || o.Patience < 0 {
		return nil, errors.New("a time to wait cannot be negative")
	}
	o.Settle, o.Patience, o.Log = cmp.Or(o.Settle, DefaultSettle), cmp.Or(o.Patience, DefaultPatience), cmp.Or(o.Log, slog.Default())
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	state := filepath.Join(dir, stateFolder)
	in := &Inbox{dir: dir, work: filepath.Join(state, "work"), engine: engine, options: o}
	in.lock = flock.New(filepath.Join(state, "lock"), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	in.retries = newRetries(o.Log, in.interval())
	in.outbox = &outbox{filepath.Join(state, "outbox"), in.work, o.Feedback, newRetries(o.Log, in.interval())}
	if err := in.SetRoutes(routes); err != nil {
		return nil, err
	}
	if err := in.openState(state); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot watch %s: %w", dir, err), in.Close())
	}
	return in, nil
}

func (in *Inbox) openState(state string) error {
	if info, err := os.Stat(in.dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return errors.New("there is no such folder")
	}
	if err := makeFolder(state); err != nil {
		return err
	}
	if locked, err := in.lock.TryLock(); !locked {
		return cmp.Or(err, ErrBusy)
	}
	path := filepath.Join(state, "version")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = writeFile(path, line(stateVersion))
	} else if version := strings.TrimSpace(string(text)); err == nil && version != strconv.Itoa(stateVersion) {
		err = fmt.Errorf("its state has version %q, and this release knows only %d; use a later one", version, stateVersion)
	}
	if err != nil {
		return err
	}
	errs := []error{makeFolder(in.work), makeFolder(in.outbox.dir)}
	for _, outcome := range outcomes {
		errs = append(errs, makeFolder(filepath.Join(in.dir, string(outcome))))
	}
	return cmp.Or(errs...)
}

// Close frees the folder for another Inbox. Call it once Watch has returned.
func (in *Inbox) Close() error { return in.lock.Close() }

// SetRoutes replaces the routes, unless one has a mistake. It may be called at any
// time; a file that is being validated keeps the route that it has.
func (in *Inbox) SetRoutes(routes []Route) error {
	routes = slices.Clone(routes)
	for i := range routes {
		if err := routes[i].Check(); err != nil {
			return fmt.Errorf("route %d: %w", i+1, err)
		}
	}
	in.routes.Store(&routes)
	return nil
}

// Watch validates files, one at a time, and sends feedback, until ctx ends.
// Trouble with the disk or the receiver does not end it: that is logged and retried.
func (in *Inbox) Watch(ctx context.Context) {
	in.running.Lock()
	defer in.running.Unlock()
	var sending sync.WaitGroup
	defer sending.Wait()
	sending.Go(func() {
		for ok := true; ok; ok = sleep(ctx, in.interval()) {
			in.outbox.send(ctx)
		}
	})
	for ok := true; ok; ok = sleep(ctx, in.interval()) {
		in.look(ctx)
	}
}

// Drain validates the files that are there and stay unchanged for the time to settle, and
// then tries to send all feedback. Trouble is logged, and the error says that there was some.
func (in *Inbox) Drain(ctx context.Context) error {
	in.running.Lock()
	defer in.running.Unlock()
	ok := in.look(ctx)
	if len(in.seen) > 0 && sleep(ctx, in.options.Settle) {
		ok = in.look(ctx)
	}
	if sent := in.outbox.send(ctx); ctx.Err() != nil || sent && ok {
		return ctx.Err()
	}
	return errors.New("some files or feedback are left for the next time")
}

// interval is the time between two looks. Change events would gain nothing, as a file
// has to settle anyway, and shares give none.
func (in *Inbox) interval() time.Duration {
	return min(max(in.options.Settle/2, time.Millisecond), time.Second)
}

// look deals with each file that has settled, and reports whether it met no trouble.
func (in *Inbox) look(ctx context.Context) bool {
	in.retries.forget()
	var found []*arrival
	ok := true
	listed := in.retries.try("read the folder", in.dir, func() error {
		ids, err := folders(in.work)
		for _, id := range ids {
			ok = in.retries.try("resume", id, func() error {
				a, err := in.resume(id)
				if a != nil {
					found = append(found, a)
				}
				return err
			}) && ok
		}
		fresh, freshErr := arrivals(in.dir)
		found = append(found, fresh...)
		return cmp.Or(err, freshErr)
	})

	before, now := in.seen, time.Now()
	in.seen = make(map[string]*arrival, len(found))
	for _, a := range found {
		if a.since = now; before[a.path] != nil && before[a.path].stamp == a.stamp {
			a.since = before[a.path].since
		}
		in.seen[a.path] = a
	}
	for _, a := range found {
		if ctx.Err() != nil || now.Sub(a.since) < in.options.Settle || in.isPaused(a) || !a.isWhole() {
			continue
		}
		if a.id == "" && !in.retries.try("take", a.path, func() error { return in.take(a) }) {
			ok = false
			continue
		}
		ok = in.retries.try("validate", a.id, func() error { return in.judge(ctx, a) }) && ok
		if a.stuck && in.options.Stuck != nil {
			in.options.Stuck()
		}
	}
	return ok && listed
}

func (in *Inbox) isPaused(a *arrival) bool {
	route, _, err := Match(*in.routes.Load(), filepath.Base(a.path))
	return err == nil && route.Paused
}

// sleep reports whether the time passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
