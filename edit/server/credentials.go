package server

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// A credential is an API token or, if it has no name, a session.
type credential struct {
	token
	User string `json:"user"`
}

type token struct {
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	Expires time.Time `json:"expires"`
}

const (
	sessionCookie = "edit_session"
	sessionLength = 12 * time.Hour
)

func (c credential) isSession() bool { return c.Name == "" }

func (c credential) hasExpired() bool { return !time.Now().Before(c.Expires) }

// digest is what is stored of a secret. Secrets are random, so a quick hash will do.
func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// identify returns the user whose token or session a request has, and the key of that.
func identify(tx *store.Tx, r *http.Request) (user, string) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		secret = cookie(r, sessionCookie)
	}
	key := digest(secret)
	if c, ok := credentials.Get(tx, key); ok && !c.hasExpired() {
		if a, _ := accounts.Get(tx, c.User); !a.Disabled {
			return a.user, key
		}
	}
	return user{}, ""
}

func cookie(r *http.Request, name string) string {
	if c, err := r.Cookie(name); err == nil {
		return c.Value
	}
	return ""
}

// setCookie sets one that scripts cannot read, or removes it if it has no value.
func (s *Server) setCookie(c *call, name, value string, lifetime time.Duration) {
	if value == "" {
		lifetime = -time.Second
	}
	http.SetCookie(c.w, &http.Cookie{
		Name: name, Value: value, Path: s.public.Path + "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.TLS != nil || s.public.Scheme == "https",
	})
}

func issue(tx *store.Tx, userName, tokenName string, lifetime time.Duration) (secret string, t token) {
	secret, t = "edit_"+rand.Text(), token{tokenName, now(), now().Add(lifetime)}
	credentials.Put(tx, digest(secret), credential{t, userName})
	return secret, t
}

// beginSession signs in the account that find returns.
func (s *Server) beginSession(c *call, find func(*store.Tx) (account, error)) (user, error) {
	var a account
	var secret string
	err := s.db.Update(func(tx *store.Tx) (err error) {
		a, err = find(tx)
		secret, _ = issue(tx, a.Name, "", sessionLength)
		return err
	})
	if err != nil {
		return user{}, err
	}
	s.setCookie(c, sessionCookie, secret, 0)
	if a.Password != nil {
		s.setCookie(c, knownCookie, a.Password.mark(), knownLength)
	}
	return a.user, nil
}

type signIn struct {
	Name     string `json:"name"`
	Password string `json:"password"`
}

func (s *Server) signIn(c *call, in signIn) (user, error) {
	checked, err := s.checkPassword(c, in.Name, in.Password)
	if err != nil {
		return user{}, err
	}
	return s.beginSession(c, func(tx *store.Tx) (account, error) {
		if a, _ := accounts.Get(tx, in.Name); a.Password == nil || a.Password.Salt != checked.Password.Salt {
			return a, errWrongPassword // it has changed meanwhile
		}
		return checked, nil
	})
}

func (s *Server) signOut(c *call, _ none) (none, error) {
	s.setCookie(c, sessionCookie, "", 0)
	return remove(s, credentials, c.credential, func(*store.Tx, credential) error { return nil })
}

func tokensOf(tx *store.Tx, u user) []token {
	tokens := []token{}
	for _, c := range credentials.All(tx) {
		if c.User == u.Name && !c.isSession() && !c.hasExpired() {
			tokens = append(tokens, c.token)
		}
	}
	slices.SortFunc(tokens, func(a, b token) int { return cmp.Compare(a.Name, b.Name) })
	return tokens
}

func (s *Server) listTokens(c *call, _ none) ([]token, error) {
	return read(s, func(tx *store.Tx) ([]token, error) { return tokensOf(tx, c.user), nil })
}

type newToken struct {
	Name string `json:"name"`
	Days int64  `json:"days,omitempty" doc:"How long it lasts: 365 by default, and at most 3650."`
}

type issuedToken struct {
	token
	Secret string `json:"secret" doc:"It is shown only now. Send it as 'Authorization: Bearer SECRET'."`
}

func (s *Server) createToken(c *call, in newToken) (out issuedToken, err error) {
	days, err := within("days", in.Days, 365, 3650)
	if err = cmp.Or(checkName(in.Name), err); err != nil {
		return out, err
	}
	err = s.db.Update(func(tx *store.Tx) error {
		if _, valid := credentials.Get(tx, c.credential); !valid {
			return errSignIn
		}
		if slices.ContainsFunc(tokensOf(tx, c.user), func(t token) bool { return t.Name == in.Name }) {
			return taken(in.Name)
		}
		out.Secret, out.token = issue(tx, c.user.Name, in.Name, time.Duration(days)*24*time.Hour)
		return nil
	})
	return out, err
}

func (s *Server) deleteToken(c *call, _ none) (none, error) {
	return none{}, s.db.Update(func(tx *store.Tx) error {
		if credentials.DeleteFunc(tx, func(t credential) bool { return t.User == c.user.Name && t.Name == c.name() }) == 0 {
			return notFound(c.name())
		}
		return nil
	})
}

func (s *Server) dropExpired() error {
	all, err := list(s, credentials)
	if !slices.ContainsFunc(all, credential.hasExpired) {
		return err
	}
	return s.db.Update(func(tx *store.Tx) error {
		credentials.DeleteFunc(tx, credential.hasExpired)
		return nil
	})
}
