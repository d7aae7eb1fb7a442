package server

import (
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// visitor returns a client that keeps cookies, as a browser does.
func (s *site) visitor() *client {
	jar, _ := cookiejar.New(nil)
	return &client{t: s.t, url: s.url, jar: jar}
}

func (s *site) signedIn(name, password string) *client {
	c := s.visitor()
	c.ok("POST /session", object{"name": name, "password": password})
	return c
}

func TestInvitationWorksOnce(t *testing.T) {
	s := newSite(t, Config{})
	c, body := s.visitor(), object{"name": "first", "password": password, "secret": ""}
	c.refused(403, "POST /setup", body)
	body["secret"] = strings.TrimPrefix(s.Invite(), "/setup?secret=")
	c.refused(400, "POST /setup", object{"name": "first", "password": "short", "secret": body["secret"]})
	assert.Regexp(t, "HttpOnly; SameSite=Lax", c.ok("POST /setup", body).header.Get("Set-Cookie"))
	assert.Equal(t, "true", c.ok("GET /me", nil).get("administrator"))
	body["name"] = "second"
	c.refused(403, "POST /setup", body)

	c.refused(409, "DELETE /users/first", nil)
	c.refused(409, "PATCH /users/first", object{"disabled": true})
	c.refused(409, "PATCH /users/first", object{"administrator": false})

	token := c.ok("POST /me/tokens", object{"name": "loader"}).get("secret")
	assert.NotContains(t, c.ok("GET /users", nil).text, "salt")
	stored, err := os.ReadFile(filepath.Join(s.config.Dir, "edit.db"))
	require.NoError(t, err)
	assert.False(t, strings.Contains(string(stored), password) || strings.Contains(string(stored), token), "no secret is stored")
}

func TestPasswordsSessionsAndTokens(t *testing.T) {
	s := newSite(t, Config{})
	root := s.as("root")
	root.ok("POST /users", object{"name": "Clerk", "password": password})
	root.refused(409, "POST /users", object{"name": "clerk", "password": password})
	here, there := s.signedIn("clerk", password), s.signedIn("CLERK", password)
	program := &client{t: t, url: s.url, token: here.ok("POST /me/tokens", object{"name": "loader"}).get("secret")}

	here.refused(403, "PUT /me/password", object{"old": "not the password", "new": "café au lait, please"})
	here.ok("PUT /me/password", object{"old": password, "new": "café au lait, please"})
	here.ok("GET /me", nil)
	program.ok("GET /me", nil)
	there.refused(401, "GET /me", nil)
	there.refused(403, "POST /session", object{"name": "clerk", "password": password})
	there = s.signedIn("clerk", "cafe\u0301 au lait, please")
	there.ok("DELETE /session", nil)
	there.refused(401, "GET /me", nil)

	root.ok("PATCH /users/clerk", object{"disabled": true})
	program.refused(401, "GET /me", nil)
	there.refused(403, "POST /session", object{"name": "clerk", "password": "café au lait, please"})
	root.ok("PATCH /users/clerk", object{"disabled": false})
	program.ok("GET /me", nil)
	root.ok("PATCH /users/clerk", object{"password": password})
	program.refused(401, "GET /me", nil)
	here.refused(401, "GET /me", nil)

	require.NoError(t, s.db.Update(func(tx *store.Tx) error {
		program.token, _ = issue(tx, "Clerk", "old", -time.Second)
		return nil
	}))
	program.refused(401, "GET /me", nil)
	root.ok("DELETE /me/tokens/test", nil)
	root.refused(401, "GET /me", nil)
}

func TestAttemptsAreLimited(t *testing.T) {
	s := newSite(t, Config{})
	s.as("root").ok("POST /users", object{"name": "clerk", "password": password})
	own := s.signedIn("clerk", password)
	own.ok("DELETE /session", nil)
	for _, name := range []string{"clerk", "nobody"} {
		for range mostAttempts {
			assert.Equal(t, "The name or the password is wrong.", s.visitor().refused(403, "POST /session", object{"name": name, "password": "wrong"}))
		}
		s.visitor().refused(429, "POST /session", object{"name": strings.ToUpper(name), "password": password})
	}
	own.ok("POST /session", object{"name": "clerk", "password": password})
	own.refused(429, "POST /session", object{"name": "nobody", "password": password})
	s.visitor().refused(429, "POST /session", object{"name": "clerk", "password": password})

	for i := 1; i <= mostAddresses; i++ {
		assert.Equal(t, i < mostAddresses, s.attempts.allow("clerk", source(strconv.Itoa(i)), time.Now()))
	}
	for i := range mostAttempts + 1 {
		assert.Equal(t, i < mostAttempts, s.attempts.allow("clerk", knownBrowser, time.Now()))
	}
	assert.True(t, s.attempts.allow("clerk", "127.0.0.1", time.Now().Add(attemptPeriod)))
}

func TestANameThatIsUsedAgainInheritsNothing(t *testing.T) {
	s := newSite(t, Config{})
	root := s.as("root").shop("trade")
	old := s.as("clerk")
	root.ok("POST /groups", object{"name": "staff", "members": []string{"CLERK"}})
	root.ok("PUT members/users/CLERK", object{"role": "user"})
	root.ok("PUT members/groups/STAFF", object{"role": "programmer"})
	assert.Equal(t, "programmer", old.ok("GET /domains", nil).get("0.role"))

	root.ok("DELETE /users/clerk", nil)
	clerk := s.as("clerk")
	old.refused(401, "GET /me", nil)
	assert.Equal(t, "0", clerk.ok("GET /domains", nil).get("#"))
	root.ok("DELETE /groups/staff", nil)
	root.ok("POST /groups", object{"name": "staff", "members": []string{"clerk"}})
	assert.Equal(t, "0", clerk.ok("GET /domains", nil).get("#"))

	root.ok("DELETE /domains/trade", nil)
	assert.NoDirExists(t, s.path("trade"))
	root.ok("POST /domains", object{"name": "trade"})
	assert.Equal(t, "0", root.ok("GET datasets", nil).get("#"))
}
