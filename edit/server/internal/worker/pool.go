// Package worker does all work on users' definitions and data in other processes.
// A process can be stopped whatever it is doing, its memory can be measured, and
// when it crashes the server does not. None of that is true of a goroutine.
package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"strconv"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/editgo/edit-go/edit"
)

// A Failure is why a task could not be done. It is fit to show to whoever asked for it.
type Failure struct {
	Message     string
	Diagnostics []edit.Diagnostic
}

func (f *Failure) Error() string { return f.Message }

// Limits holds for each task of a Pool. A Time of 0 is no limit.
type Limits struct {
	Time   time.Duration
	Memory int64
}

// A Pool does some tasks at once, each in a process. It starts those as they are
// needed, and keeps them for their engines and compiled programs.
type Pool struct {
	limits  Limits
	tempDir string
	log     *slog.Logger
	slots   chan struct{}

	mu     sync.Mutex
	idle   []*process
	closed bool
}

// NewPool returns a pool whose processes keep their temporary files below a folder.
func NewPool(size int, limits Limits, tempDir string, log *slog.Logger) *Pool {
	return &Pool{limits: limits, tempDir: tempDir, log: log, slots: make(chan struct{}, size)}
}

// Close stops the idle processes, and the others when their tasks end.
func (p *Pool) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, idle := range p.idle {
		_ = idle.stop()
	}
	p.idle, p.closed = nil, true
}

// Do waits for a free process and has it do a task. It ends the process if ctx ends first.
// The error is a Failure, unless ctx ended or no process could be started.
func Do[R any](ctx context.Context, p *Pool, t Task[R], tell func(News)) (result R, err error) {
	select {
	case p.slots <- struct{}{}:
		defer func() { <-p.slots }()
	case <-ctx.Done():
		return result, context.Cause(ctx)
	}
	proc, err := p.take()
	if err != nil {
		return result, fmt.Errorf("cannot start a worker: %w", err)
	}
	if limit := p.limits.Time; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, &Failure{Message: "it ran for longer than the limit of " + limit.String()})
		defer cancel()
	}
	spare := context.AfterFunc(ctx, proc.dismiss)
	last, err := proc.ask(t.request(), tell)
	if spared := spare(); spared && err == nil && !last.Spent {
		p.keep(proc)
	} else if exit := proc.stop(); err != nil || !spared {
		return result, p.explain(ctx, exit)
	}
	if last.Failure != nil {
		return result, last.Failure
	}
	return result, json.Unmarshal(last.Result, &result)
}

// explain says why a process gave no answer.
func (p *Pool) explain(ctx context.Context, exit error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](exit); ok && exit.ExitCode() == exitOutOfMemory {
		return &Failure{Message: "it needs more memory than the limit of " + humanize.Bytes(uint64(p.limits.Memory))}
	}
	p.log.Error("a worker crashed", "error", exit)
	return &Failure{Message: "the process that ran it crashed"}
}

func (p *Pool) take() (*process, error) {
	for {
		p.mu.Lock()
		if len(p.idle) == 0 {
			p.mu.Unlock()
			return start(p.tempDir, p.limits.Memory)
		}
		proc := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		p.mu.Unlock()
		// An empty request shows that it is alive, so that no task is blamed for an earlier death.
		if _, err := proc.ask(request{}, nil); err == nil {
			return proc, nil
		}
		_ = proc.stop()
	}
}

func (p *Pool) keep(proc *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		_ = proc.stop()
		return
	}
	p.idle = append(p.idle, proc)
}

// A process is a copy of this program, in which Main has taken over.
type process struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	replies  *json.Decoder
	tempDir  string
}

func start(tempDir string, memory int64) (_ *process, err error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &process{cmd: exec.Command(program, os.Args[1:]...)}
	if p.tempDir, err = os.MkdirTemp(tempDir, "worker-"); err != nil {
		return nil, err
	}
	p.cmd.Env = append(os.Environ(), memoryVariable+"="+strconv.FormatInt(memory, 10), "TMPDIR="+p.tempDir, "TMP="+p.tempDir)
	p.cmd.Stderr = os.Stderr
	if p.requests, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	p.replies = json.NewDecoder(replies)
	return p, p.cmd.Start()
}

// ask sends a request, and returns the last reply to it.
func (p *process) ask(r request, tell func(News)) (reply, error) {
	err := json.NewEncoder(p.requests).Encode(r)
	for err == nil {
		var next reply
		if err = p.replies.Decode(&next); err == nil && next.News == nil {
			return next, nil
		} else if err == nil && tell != nil {
			tell(*next.News)
		}
	}
	return reply{}, err
}

// dismiss tells the process to end, and kills it if it has not after a short time.
func (p *process) dismiss() {
	_ = p.requests.Close()
	time.AfterFunc(grace, func() { _ = p.cmd.Process.Kill() })
}

// stop returns how the process ended.
func (p *process) stop() error {
	_ = p.cmd.Process.Kill() // it may have ended already
	defer os.RemoveAll(p.tempDir)
	return p.cmd.Wait()
}
