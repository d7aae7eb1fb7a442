package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

type jobKey struct {
	Domain scope `json:"domain"`
	Job    int64 `json:"job"`
}

// A ticket is the place in the queue of a job that has not ended.
type ticket struct {
	jobKey
	Order   order  `json:"order"`
	By      string `json:"by"`
	Round   int64  `json:"round"`
	Running bool   `json:"running,omitempty"`
	// Interruptions counts the times that the server died while it ran.
	Interruptions int `json:"interruptions,omitempty"`
}

// mostInterruptions keeps a job that brings the machine down from doing so for ever.
const mostInterruptions = 3

// A queue runs the jobs, for each user in turn. The database says what
// state each is in; the queue knows only how to reach those that are running.
type queue struct {
	*Server
	pool  *worker.Pool
	added signal
	turns turns

	mu     sync.Mutex
	active map[jobKey]*activity
	// ended is closed, and replaced, whenever a job ends.
	ended chan struct{}
}

type activity struct {
	cancel   context.CancelFunc
	progress *progress
}

func newQueue(s *Server) *queue {
	pool := s.newPool(s.config.Limits.Workers, s.config.Limits.JobTime)
	return &queue{Server: s, pool: pool, added: newSignal(), active: map[jobKey]*activity{}, ended: make(chan struct{})}
}

func (q *queue) add(in scope, j job) (int64, error) {
	defer q.added.raise()
	err := q.db.Update(func(tx *store.Tx) error {
		o, err := findOrder(tx, in, j.programRef, j.arguments)
		if err != nil {
			return err
		}
		j.ID, j.State, j.Queued, j.Definition = in.jobs().Next(tx), queued, now(), o.Program.Files[0]
		in.jobs().Put(tx, store.Key(j.ID), j)
		return q.turns.enqueue(tx, ticket{jobKey: jobKey{in, j.ID}, Order: o, By: j.By})
	})
	return j.ID, err
}

// advance changes the job that has a ticket, and keeps the ticket in step with it.
// It does nothing if the job has ended meanwhile.
func advance(tx *store.Tx, key string, change func(*job, *ticket)) (j job, t ticket) {
	t, ok := tickets.Get(tx, key)
	if !ok {
		return j, t
	}
	j, _ = t.Domain.jobs().Get(tx, store.Key(t.Job))
	change(&j, &t)
	if t.Running = j.State == running; j.State.HasEnded() {
		j.Ended = now()
		tickets.Delete(tx, key)
	} else {
		tickets.Put(tx, key, t)
	}
	t.Domain.jobs().Put(tx, store.Key(t.Job), j)
	return j, t
}

// findTicket returns the key of the first that matches, or none.
func findTicket(tx *store.Tx, matches func(ticket) bool) string {
	for key, t := range tickets.All(tx) {
		if matches(t) {
			return key
		}
	}
	return ""
}

// recover queues again the jobs that were running when the server died.
func (q *queue) recover() error {
	return q.db.Update(func(tx *store.Tx) error {
		isRunning := func(t ticket) bool { return t.Running }
		for key := findTicket(tx, isRunning); key != "" && tx.Err() == nil; key = findTicket(tx, isRunning) {
			advance(tx, key, func(j *job, t *ticket) {
				if j.State, t.Interruptions = queued, t.Interruptions+1; t.Interruptions == mostInterruptions {
					j.State, j.Error = broken, fmt.Sprintf("the server died %d times while it ran", mostInterruptions)
				}
			})
		}
		q.turns.recount(tx)
		return nil
	})
}

// serve runs one job after another until ctx ends.
func (q *queue) serve(ctx context.Context) {
	for ctx.Err() == nil {
		var retry <-chan time.Time
		switch err := q.runNext(ctx); {
		case err == nil:
			continue
		case !errors.Is(err, errEmpty):
			q.config.Log.Error("cannot use the queue", "error", err)
			retry = time.After(5 * time.Second)
		}
		select {
		case <-q.added:
		case <-retry:
		case <-ctx.Done():
		}
	}
}

var errEmpty = errors.New("no job is waiting")

func (q *queue) runNext(serving context.Context) error {
	ctx, cancel := context.WithCancel(serving)
	defer cancel()
	var key string
	var j job
	var t ticket
	mine := &activity{cancel: cancel}
	defer q.locked(func() {
		if q.active[t.jobKey] == mine {
			delete(q.active, t.jobKey)
		}
	})
	err := q.db.Update(func(tx *store.Tx) error {
		if key = findTicket(tx, func(t ticket) bool { return !t.Running }); key == "" {
			return errEmpty
		}
		j, t = advance(tx, key, func(j *job, _ *ticket) { j.State, j.Started = running, now() })
		q.turns.current = t.Round
		q.locked(func() { q.active[t.jobKey] = mine })
		return nil
	})
	if err != nil {
		return err
	}
	q.added.raise() // there may be more, for another worker

	draft := q.tempPath()
	defer os.RemoveAll(draft)
	outcome, err := worker.Do(ctx, q.pool, q.taskOf(j, t, draft), func(news worker.News) {
		q.locked(func() { mine.progress = (*progress)(&news.Progress) })
	})
	place := q.jobDir(t.Domain, t.Job)
	if err == nil {
		_ = os.RemoveAll(place) // the server may have died just after an earlier run
		err = q.publish(t.Domain, draft, place)
	}
	if q.finish(serving, key, q.ending(serving, outcome, err)).State != done && err == nil {
		return os.RemoveAll(place) // it was cancelled at the last moment
	}
	return nil
}

func (q *queue) taskOf(j job, t ticket, dir string) worker.Job {
	task := worker.Job{Run: q.runOf(t.Domain, t.Order), Dir: dir, Form: string(j.Form), Split: j.Split}
	task.Lang = j.Lang
	for _, kind := range j.Reports {
		task.Reports = append(task.Reports, string(kind))
	}
	return task
}

// ending returns what becomes of a job whose run has ended.
func (q *queue) ending(serving context.Context, outcome worker.Outcome, err error) func(*job, *ticket) {
	return func(j *job, t *ticket) {
		_, failed := errors.AsType[*worker.Failure](err)
		_, refused := errors.AsType[*refusal](err)
		switch {
		case err == nil:
			j.State, j.Status, j.Results = done, outcome.Status, outcome.Results
		case failed || refused:
			j.State, j.Error = broken, err.Error()
		case serving.Err() != nil:
			j.State = queued
		default:
			q.config.Log.Error("cannot run a job", "domain", t.Domain, "job", t.Job, "error", err)
			j.State, j.Error = broken, "the server had trouble; its log says why"
		}
	}
}

// finish records the end of a run. It keeps trying, as when the disk is full, since the job would seem to run for ever.
func (q *queue) finish(serving context.Context, key string, end func(*job, *ticket)) (j job) {
	defer q.announceEnd()
	for {
		err := q.db.Update(func(tx *store.Tx) error {
			j, _ = advance(tx, key, end)
			return nil
		})
		if err == nil {
			return j
		}
		q.config.Log.Error("cannot record the end of a job", "error", err)
		select {
		case <-time.After(5 * time.Second):
		case <-serving.Done():
			return job{}
		}
	}
}

func (q *queue) cancel(target jobKey) (j job, err error) {
	err = q.db.Update(func(tx *store.Tx) error {
		key := findTicket(tx, func(t ticket) bool { return t.jobKey == target })
		if key == "" {
			return refuse(http.StatusConflict, "The job has ended already.")
		}
		j, _ = advance(tx, key, func(j *job, _ *ticket) { j.State = cancelled })
		q.turns.recount(tx)
		return nil
	})
	if err != nil {
		return j, err
	}
	q.locked(func() {
		if a := q.active[target]; a != nil {
			a.cancel()
		}
	})
	q.announceEnd()
	return j, nil
}

func (q *queue) locked(do func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	do()
}

func (q *queue) progress(of jobKey) (p *progress) {
	q.locked(func() {
		if a := q.active[of]; a != nil {
			p = a.progress
		}
	})
	return p
}

// nextEnd returns a channel that is closed when any job ends.
func (q *queue) nextEnd() (ended <-chan struct{}) {
	q.locked(func() { ended = q.ended })
	return ended
}

func (q *queue) announceEnd() {
	q.locked(func() {
		close(q.ended)
		q.ended = make(chan struct{})
	})
}
