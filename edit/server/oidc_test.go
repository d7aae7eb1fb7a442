package server

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/oauth2"
)

// A localProvider is the authorization code flow with PKCE, for one client.
type localProvider struct {
	url string
	// signer and claims make the next token. Claims override the right ones.
	signer *rsa.PrivateKey
	claims object
	codes  map[string]url.Values
}

func newKey(t *testing.T) *rsa.PrivateKey {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	require.NoError(t, err)
	return key
}

func newProvider(t *testing.T) *localProvider {
	p := &localProvider{signer: newKey(t), codes: map[string]url.Values{}}
	discovery := &oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: p.signer.Public(), KeyID: "1", Algorithm: oidc.RS256}}}
	mux := http.NewServeMux()
	mux.Handle("/", discovery)
	mux.HandleFunc("GET /auth", func(w http.ResponseWriter, r *http.Request) {
		asked, code := r.URL.Query(), rand.Text()
		p.codes[code] = asked
		http.Redirect(w, r, asked.Get("redirect_uri")+"?"+url.Values{"code": {code}, "state": {asked.Get("state")}}.Encode(), http.StatusFound)
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		asked := p.codes[r.FormValue("code")]
		delete(p.codes, r.FormValue("code"))
		if id, secret, _ := r.BasicAuth(); id != "edit" || secret != "shared" || asked.Get("redirect_uri") != r.FormValue("redirect_uri") ||
			asked.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
			http.Error(w, "invalid_grant", http.StatusBadRequest)
			return
		}
		claims := object{"iss": p.url, "aud": "edit", "sub": "1", "exp": time.Now().Add(time.Hour).Unix(), "nonce": asked.Get("nonce")}
		maps.Copy(claims, p.claims)
		text, _ := json.Marshal(claims)
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(object{"access_token": "unused", "token_type": "Bearer", "id_token": oidctest.SignIDToken(p.signer, "1", oidc.RS256, string(text))})
	})
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	p.url = web.URL
	discovery.SetIssuer(p.url)
	return p
}

func TestOpenIDConnect(t *testing.T) {
	p := newProvider(t)
	s := newSite(t, Config{URL: "http://SELF/edit", OIDC: OIDC{p.url, "edit", "shared"}})
	root := s.as("root")
	// begin returns the request with which the provider sends a visitor back.
	begin := func(c *client) string {
		there := strings.TrimPrefix(c.do("GET //oidc/login", nil).header.Get("Location"), p.url)
		return "GET /" + strings.TrimPrefix((&client{t: t, url: p.url}).do("GET /"+there, nil).header.Get("Location"), s.url)
	}
	signIn := func(claims object) (*client, int) {
		p.claims = claims
		c := s.visitor()
		return c, c.do(begin(c), nil).status
	}
	nameOf := func(claims object) string {
		c, status := signIn(claims)
		require.Equal(t, 303, status)
		return c.ok("GET /me", nil).get("name")
	}

	assert.Contains(t, s.visitor().ok("GET //login", nil).text, "oidc/login")
	c, _ := signIn(object{"email": "clerk@example.org", "email_verified": true})
	assert.Equal(t, "clerk@example.org", c.ok("GET /me", nil).get("name"))
	assert.Equal(t, "0", c.ok("GET /domains", nil).get("#"))
	c.refused(409, "PUT /me/password", object{"old": "", "new": password})
	s.visitor().refused(403, "POST /session", object{"name": "clerk@example.org", "password": ""})
	root.shop("trade").ok("PUT members/users/clerk@example.org", object{"role": "user"})
	assert.Equal(t, "failed", c.in("trade").ok("POST jobs", shopJob("shop.edit", 60)).get("status"))

	assert.Equal(t, "clerk@example.org", nameOf(object{"email": "moved@example.org", "email_verified": true}), "the subject says who it is")
	assert.Regexp(t, "^user-", nameOf(object{"sub": "2", "preferred_username": "root"}))
	assert.Regexp(t, "^user-", nameOf(object{"sub": "3", "email": "chief@example.org"}))
	assert.Equal(t, "coder", nameOf(object{"sub": "4", "preferred_username": "coder"}))

	for _, claims := range []object{{"aud": "other"}, {"iss": "https://other.example"}, {"nonce": "other"}, {"exp": 1}, {"sub": ""}} {
		c, status := signIn(claims)
		assert.Equal(t, 403, status, claims)
		c.refused(401, "GET /me", nil)
	}

	p.claims = nil
	first, second := s.visitor(), s.visitor()
	back := begin(first)
	assert.Equal(t, 403, second.do(back, nil).status, "a browser that began nothing")
	begin(second)
	assert.Equal(t, 403, second.do(back, nil).status, "a browser that began another sign-in")
	assert.Equal(t, 303, first.do(back, nil).status)
	assert.Equal(t, 403, first.do(back, nil).status, "a second time")

	root.ok("PATCH /users/coder", object{"disabled": true})
	_, status := signIn(object{"sub": "4"})
	assert.Equal(t, 403, status)
	p.signer = newKey(t)
	_, status = signIn(nil)
	assert.Equal(t, 403, status, "a key that the provider does not publish")
}
