package inbox

import (
	"log/slog"
	"maps"
	"time"
)

const longestWait = 10 * time.Minute

// retries spaces out the attempts at tasks that fail: the wait doubles, up to longestWait.
type retries struct {
	log       *slog.Logger
	firstWait time.Duration
	failed    map[string]retry
}

type retry struct {
	wait time.Duration
	due  time.Time
}

func newRetries(log *slog.Logger, firstWait time.Duration) *retries {
	return &retries{log, firstWait, map[string]retry{}}
}

// try does a task unless it failed too recently, and reports whether it is done.
func (r *retries) try(what, subject string, task func() error) bool {
	key := what + subject
	last := r.failed[key]
	if time.Now().Before(last.due) {
		return false
	}
	err := task()
	if err == nil {
		delete(r.failed, key)
		return true
	}
	wait := min(max(2*last.wait, r.firstWait), longestWait)
	r.failed[key] = retry{wait, time.Now().Add(wait)}
	r.log.Error("cannot "+what, "subject", subject, "error", err, "retry", wait)
	return false
}

// forget drops the tasks that are long overdue, whose files someone has removed.
func (r *retries) forget() {
	maps.DeleteFunc(r.failed, func(_ string, last retry) bool { return time.Since(last.due) > longestWait })
}
