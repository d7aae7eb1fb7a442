package server

import (
	"crypto/subtle"
	"maps"
	"net"
	"strings"
	"sync"
	"time"
)

// In one period, a name gets so many attempts from each of so many addresses.
const (
	mostAttempts  = 5
	mostAddresses = 10
	attemptPeriod = 5 * time.Minute
)

// A source is where an attempt comes from: an address, or knownBrowser. Each has its
// own count, so that somebody else's guesses do not keep a user from signing in.
type source string

// knownBrowser is any in which the user has signed in with their present password.
const knownBrowser source = "known"

const (
	knownCookie = "edit_known"
	knownLength = 365 * 24 * time.Hour
)

// mark is the value of knownCookie. The salt is random, and never leaves the server.
func (h passwordHash) mark() string { return digest("known " + h.Salt) }

func sourceOf(c *call, a account) source {
	if a.Password != nil && subtle.ConstantTimeCompare([]byte(cookie(c.Request, knownCookie)), []byte(a.Password.mark())) == 1 {
		return knownBrowser
	}
	address, _, _ := net.SplitHostPort(c.RemoteAddr)
	return source(address)
}

// attempts counts the passwords that have been tried for each name, whether or not an account has it.
type attempts struct {
	mu     sync.Mutex
	byName map[string]tally
}

type tally struct {
	since    time.Time
	bySource map[source]int
}

// allow counts an attempt before it is made, so that those made at once count too.
func (a *attempts) allow(name string, from source, at time.Time) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.byName == nil {
		a.byName = map[string]tally{}
	}
	maps.DeleteFunc(a.byName, func(_ string, t tally) bool { return at.Sub(t.since) >= attemptPeriod })
	t, begun := a.byName[strings.ToLower(name)]
	if !begun {
		t = tally{at, map[source]int{}}
		a.byName[strings.ToLower(name)] = t
	}
	if from != knownBrowser && t.bySource[from] == 0 && len(t.bySource) >= mostAddresses {
		return false
	}
	t.bySource[from]++
	return t.bySource[from] <= mostAttempts
}

func (a *attempts) forget(name string, from source) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byName[strings.ToLower(name)].bySource, from)
}

func (a *attempts) forgetAll(name string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	delete(a.byName, strings.ToLower(name))
}
