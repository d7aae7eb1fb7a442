package server

import (
	"net/http"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// Once longestQueue jobs have not ended, only users with fewer than fairShare of them can add one.
const (
	longestQueue = 10_000
	fairShare    = 100
)

// turns orders the queue in rounds, each of which has one job of each user. It is used only within an Update.
type turns struct {
	// current is the round of the job that started last, and latest that of each user's last job.
	current int64
	latest  map[string]int64
}

// enqueue stores a ticket in the first round that has none of its user's.
func (o *turns) enqueue(tx *store.Tx, t ticket) error {
	if tickets.Len(tx) >= longestQueue {
		own := 0
		for _, other := range tickets.All(tx) {
			if other.By != t.By {
				continue
			}
			if own++; own == fairShare {
				return refuse(http.StatusServiceUnavailable, "%d jobs are waiting already. Try again later.", longestQueue)
			}
		}
	}
	t.Round = max(o.current, o.latest[t.By]+1)
	o.latest[t.By] = t.Round
	tickets.Put(tx, store.Key(t.Round)+store.Key(tickets.Next(tx)), t)
	return nil
}

// recount goes by the tickets that there are, so that cancelled jobs cost their user no turns.
func (o *turns) recount(tx *store.Tx) {
	o.latest = map[string]int64{}
	for _, t := range tickets.All(tx) {
		if len(o.latest) == 0 || t.Running {
			o.current = t.Round
		}
		o.latest[t.By] = t.Round
	}
}
