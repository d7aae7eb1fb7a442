package server

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/server/internal/store"
)

func TestMain(m *testing.M) {
	Work(
		edit.Func("crash", func(string) bool { os.Exit(1); return true }),
		// waitFor does not notice that its run is cancelled.
		edit.Func("waitFor", func(path string) bool {
			for _, err := os.Stat(path); err != nil; _, err = os.Stat(path) {
				time.Sleep(5 * time.Millisecond)
			}
			return true
		}))
	if dir := os.Getenv(killableVariable); dir != "" {
		serveUntilKilled(dir)
	}
	os.Exit(m.Run())
}

const (
	password  = "correct horse battery"
	shopRules = `FORMAT shops { FIELDS { NAME { TYPE STRING; } SALES { TYPE NUMBER; } } }
PROGRAM shop {
  INPUT shops data;
  PARAMETER LEAST NUMBER;
  PARAMETERSET usual { LEAST = 0; }
  STEPS { VALIDATION checks { INPUT data; ERROR errors; RULES {
    RECORD enough { CONDITION SALES >= LEAST; ERRMSG "Sales are too low" (SALES); }
  } } }
}`
	shopData = "NAME,SALES\nAcme,10\nBolt,-5\nCask,7\n"
)

// ruleOf returns the shops' program with another condition.
func ruleOf(condition string) string {
	return strings.Replace(shopRules, "SALES >= LEAST", condition, 1)
}

type object = map[string]any

// A site is a server under test.
type site struct {
	*Server
	t   testing.TB
	url string
	// close may be called before the test ends.
	close func()
}

func newSite(t testing.TB, c Config) *site {
	t.Helper()
	web := httptest.NewUnstartedServer(nil)
	if c.Dir == "" {
		c.Dir = t.TempDir()
	}
	c.URL, c.Log = strings.Replace(c.URL, "SELF", web.Listener.Addr().String(), 1), slog.New(slog.NewTextHandler(t.Output(), nil))
	s, err := Open(c)
	require.NoError(t, err)
	web.Config.Handler = s
	web.Start()
	closeAll := func() { web.Close(); require.NoError(t, s.Close()) }
	t.Cleanup(closeAll)
	return &site{s, t, web.URL + s.public.Path, closeAll}
}

// as returns a client for a user, who is made if need be. It has a token, so no password is hashed.
func (s *site) as(name string) *client {
	c := &client{t: s.t, url: s.url}
	require.NoError(s.t, s.db.Update(func(tx *store.Tx) error {
		_ = addAccount(tx, account{user: user{Name: name, Administrator: name == "root"}})
		c.token, _ = issue(tx, name, "test", time.Hour)
		return nil
	}))
	return c
}

// shop makes a domain with the shops' rules and data, and returns a client whose paths start there.
func (c *client) shop(name string) *client {
	c.ok("POST /domains", object{"name": name})
	in := c.in(name)
	in.ok("PUT definitions/shop.edit", object{"text": shopRules})
	in.ok("PUT datasets/shops", shopData)
	return in
}

type client struct {
	t                  testing.TB
	url, token, domain string
	header             http.Header
	jar                http.CookieJar
}

func (c *client) in(domain string) *client {
	in := *c
	in.domain = domain
	return &in
}

type answer struct {
	t      testing.TB
	status int
	header http.Header
	text   string
}

// try sends a request such as "GET /me". A path with no slash at its start is in the
// client's domain, and one with two is a page. A body that is a string is sent as it is.
func (c *client) try(line string, body any) (answer, error) {
	method, path, _ := strings.Cut(line, " ")
	if page, ok := strings.CutPrefix(path, "//"); ok {
		path = "/" + page
	} else if strings.HasPrefix(path, "/") {
		path = apiPrefix + path
	} else {
		path = apiPrefix + "/domains/" + c.domain + "/" + path
	}
	content, ok := body.(io.Reader)
	if text, isText := body.(string); isText {
		content = strings.NewReader(text)
	} else if !ok && body != nil {
		data, _ := json.Marshal(body)
		content = bytes.NewReader(data)
	}
	request, err := http.NewRequest(method, c.url+path, content)
	if err != nil {
		return answer{}, err
	}
	if c.header != nil {
		request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	}
	if c.token != "" {
		request.Header.Set("Authorization", "Bearer "+c.token)
	}
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	response, err := (&http.Client{Transport: transport, Jar: c.jar, CheckRedirect: stay}).Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return answer{c.t, response.StatusCode, response.Header, string(text)}, err
}

var transport = &http.Transport{MaxIdleConnsPerHost: 32}

func (c *client) do(line string, body any) answer {
	c.t.Helper()
	a, err := c.try(line, body)
	require.NoError(c.t, err)
	return a
}

func (c *client) ok(line string, body any) answer {
	c.t.Helper()
	a := c.do(line, body)
	require.Less(c.t, a.status, 300, "%s: %s", line, a.text)
	return a
}

// refused requires a status, and returns the message.
func (c *client) refused(status int, line string, body any) string {
	c.t.Helper()
	a := c.do(line, body)
	require.Equal(c.t, status, a.status, "%s: %s", line, a.text)
	return a.get("error")
}

// get returns the text of the value at a path such as "findings.0.rule".
func (a answer) get(path string) string {
	a.t.Helper()
	var value any
	decoder := json.NewDecoder(strings.NewReader(a.text))
	decoder.UseNumber()
	require.NoError(a.t, decoder.Decode(&value), a.text)
	for step := range strings.SplitSeq(path, ".") {
		switch holder := value.(type) {
		case object:
			value = holder[step]
		case []any:
			var i int
			if _, err := fmt.Sscan(step, &i); err != nil {
				value = len(holder)
			} else if value = nil; i < len(holder) {
				value = holder[i]
			}
		}
	}
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// shopJob returns the body that runs a definition on the shops' data.
func shopJob(definition string, wait int) object {
	return object{"definition": definition, "inputs": object{"data": "shops"}, "wait": wait}
}

// run saves a definition, runs it on the shops' data, and returns the job once it has ended.
func (c *client) run(name, text string) answer {
	c.t.Helper()
	c.ok("PUT definitions/"+name, object{"text": text})
	return c.ok("POST jobs", shopJob(name, 120))
}

func (c *client) awaitState(id string, wanted state) {
	c.t.Helper()
	for start := time.Now(); c.ok("GET jobs/"+id, nil).get("state") != string(wanted); time.Sleep(5 * time.Millisecond) {
		require.Less(c.t, time.Since(start), time.Minute, "job %s is never %s", id, wanted)
	}
}
