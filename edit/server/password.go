package server

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"sync"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/argon2"
	"golang.org/x/text/unicode/norm"
)

// A passwordHash is an Argon2id key, with all that is needed to work it out again.
type passwordHash struct {
	Passes    uint32 `json:"passes"`
	Kibibytes uint32 `json:"kibibytes"`
	Salt      string `json:"salt"`
	Key       []byte `json:"key"`
}

const shortestPassword = 12

// hashing lets one password be hashed at a time, so that a flood of attempts takes only so much memory and one core.
var hashing sync.Mutex

func (h passwordHash) of(password string) []byte {
	hashing.Lock()
	defer hashing.Unlock()
	return argon2.IDKey(norm.NFKC.Bytes([]byte(password)), []byte(h.Salt), h.Passes, h.Kibibytes, 1, 32)
}

func newHash() *passwordHash { return &passwordHash{Passes: 2, Kibibytes: 19 << 10, Salt: rand.Text()} }

func hashPassword(password string) (*passwordHash, error) {
	if utf8.RuneCountInString(password) < shortestPassword {
		return nil, refuse(http.StatusBadRequest, "A password has at least %d characters.", shortestPassword)
	}
	h := newHash()
	h.Key = h.of(password)
	return h, nil
}

var errWrongPassword = refuse(http.StatusForbidden, "The name or the password is wrong.")

// checkPassword returns the account that has a name and a password. It takes as long if there is none.
func (s *Server) checkPassword(c *call, name, password string) (account, error) {
	if checkName(name) != nil {
		return account{}, errWrongPassword
	}
	a, _ := one(s, accounts, name)
	from := sourceOf(c, a)
	if !s.attempts.allow(name, from, time.Now()) {
		return account{}, refuse(http.StatusTooManyRequests, "Too many attempts. Try again in %d minutes.", int(attemptPeriod.Minutes()))
	}
	h := a.Password
	if h == nil {
		h = newHash()
	}
	if subtle.ConstantTimeCompare(h.of(password), h.Key) != 1 || a.Disabled {
		s.config.Log.Warn("a wrong password was given", "user", a.Name, "from", c.RemoteAddr)
		return account{}, errWrongPassword
	}
	s.attempts.forget(name, from)
	return a, nil
}
