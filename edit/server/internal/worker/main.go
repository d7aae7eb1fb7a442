package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"syscall"
	"time"

	"github.com/editgo/edit-go/edit"
)

// memoryVariable marks a process as a worker, and gives its limit in bytes.
const memoryVariable = "EDIT_WORKER_MEMORY"

// grace is how long a task has to wind up, once its worker is told to end.
const grace = time.Second

// A Task is work that gives an R.
type Task[R any] interface {
	request() request
	do(context.Context, *worker) (R, error)
}

// A request is a task on its way to a worker. At most one field is set.
type request struct {
	Check    *Check    `json:",omitempty"`
	Query    *Query    `json:",omitempty"`
	Validate *Validate `json:",omitempty"`
	Job      *Job      `json:",omitempty"`
	Watch    *Watch    `json:",omitempty"`
}

func (r request) do(ctx context.Context, w *worker) (any, error) {
	switch {
	case r.Check != nil:
		return r.Check.do(ctx, w)
	case r.Query != nil:
		return r.Query.do(ctx, w)
	case r.Validate != nil:
		return r.Validate.do(ctx, w)
	case r.Watch != nil:
		return r.Watch.do(ctx, w)
	}
	return r.Job.do(ctx, w)
}

// News is what a task tells while it goes on.
type News struct {
	Progress edit.Progress
	// Paused says which routes of a Watch cannot run, and why.
	Paused string
}

// A reply without News is the last to its request.
type reply struct {
	News    *News           `json:",omitempty"`
	Result  json.RawMessage `json:",omitempty"`
	Failure *Failure        `json:",omitempty"`
	// Spent says that the worker holds memory or a run which should not count against another task.
	Spent bool `json:",omitempty"`
}

// A worker is what a process keeps between tasks.
type worker struct {
	// host has the Go functions that rules may call.
	host     []edit.Source
	engine   func() (*edit.Engine, error)
	programs map[string]*edit.Program
	browsed  browsed
	replies  *json.Encoder
	// reported is the last progress that was sent.
	reported struct {
		stage string
		at    time.Time
	}
}

// Main does tasks and never returns, if this process was started by a Pool.
func Main(host []edit.Source) {
	limit, err := strconv.ParseInt(os.Getenv(memoryVariable), 10, 64)
	if err != nil {
		return
	}
	// These are sent to the whole group of processes, and the server decides what becomes of the task.
	signal.Ignore(os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	w := &worker{
		host: host, programs: map[string]*edit.Program{}, replies: json.NewEncoder(os.Stdout),
		engine: sync.OnceValues(func() (*edit.Engine, error) { return edit.Open(edit.Memory(limit / 4 * 3)) }),
	}
	os.Stdout = os.Stderr // a host's function may print
	guard := newGuard(limit)
	ctx, cancel := context.WithCancel(context.Background())
	for r := range requests(cancel) {
		var last reply
		if r != (request{}) {
			w.browsed.dropUnlessFor(r.Query)
			guard.start()
			last = replyOf(r.do(ctx, w))
			last.Spent = guard.stop() || r.Watch != nil && r.Watch.Dir != ""
		}
		w.send(last)
	}
	os.Exit(0)
}

// requests reads on while a task is under way, so that a worker ends with its server.
func requests(cancel context.CancelFunc) <-chan request {
	all := make(chan request)
	go func() {
		decoder := json.NewDecoder(os.Stdin)
		for r := new(request); decoder.Decode(r) == nil; r = new(request) {
			all <- *r
		}
		cancel()
		close(all)
		time.Sleep(grace)
		os.Exit(0)
	}()
	return all
}

func (w *worker) send(r reply) {
	if w.replies.Encode(r) != nil {
		os.Exit(0) // the server is gone
	}
}

func (w *worker) progress(p edit.Progress) {
	if p.Stage != w.reported.stage || time.Since(w.reported.at) > 200*time.Millisecond {
		w.reported.stage, w.reported.at = p.Stage, time.Now()
		w.send(reply{News: &News{Progress: p}})
	}
}

// These bound what the server holds in its own memory.
const (
	maxResult  = 32_000_000
	maxMessage = 20_000
)

func replyOf(result any, err error) reply {
	if err == nil {
		var text []byte
		if text, err = json.Marshal(result); len(text) > maxResult {
			err = fmt.Errorf("the answer is over the limit of %d MB; ask for fewer rows or findings", maxResult/1_000_000)
		} else if err == nil {
			return reply{Result: text}
		}
	}
	diagnostics, _ := errors.AsType[edit.Diagnostics](err)
	return reply{Failure: &Failure{shown(err), diagnostics}}
}

// shown returns an error's message without the server's files. They are all in the folder that has the pool's temporary one.
func shown(err error) string {
	root := filepath.Dir(filepath.Dir(filepath.Clean(os.TempDir())))
	paths := regexp.MustCompile(fmt.Sprintf(` \(%[1]s[^)]*\)|%[1]s\S*[/\\]`, regexp.QuoteMeta(root)))
	return fmt.Sprintf("%.*s", maxMessage, paths.ReplaceAllString(err.Error(), ""))
}
