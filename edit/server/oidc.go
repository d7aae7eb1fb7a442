package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// OIDC names a provider of OpenID Connect, such as EU Login. Register Config.URL
// with /oidc/callback there as the address that users are sent back to.
type OIDC struct {
	Issuer, ClientID, ClientSecret string
}

// A provider is found when it is first needed, so that the server starts while it is down.
type provider = atomic.Pointer[oidc.Provider]

const (
	flowCookie = "edit_oidc"
	flowLength = 10 * time.Minute
)

func providerContext(c *call) context.Context {
	return oidc.ClientContext(c.Context(), &http.Client{Timeout: 15 * time.Second})
}

func (s *Server) discover(c *call) (*oidc.Provider, *oauth2.Config, error) {
	o, p := s.config.OIDC, s.provider.Load()
	if o.Issuer == "" {
		return nil, nil, notFound("OpenID Connect")
	}
	if p == nil {
		var err error
		if p, err = oidc.NewProvider(providerContext(c), o.Issuer); err != nil {
			s.config.Log.Error("cannot reach the provider of OpenID Connect", "error", err)
			return nil, nil, refuse(http.StatusBadGateway, "The sign-in service cannot be reached.")
		}
		s.provider.Store(p)
	}
	return p, &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: p.Endpoint(),
		RedirectURL: s.public.String() + "/oidc/callback", Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}, nil
}

// A flow is the secret of one attempt to sign in. Only the browser that began it has it.
type flow string

func (f flow) state() string    { return digest("state " + string(f)) }
func (f flow) nonce() string    { return digest("nonce " + string(f)) }
func (f flow) verifier() string { return digest("verifier " + string(f)) }

// beginOIDC sends the browser to the provider.
func (s *Server) beginOIDC(c *call) error {
	_, client, err := s.discover(c)
	if err != nil {
		return err
	}
	f := flow(rand.Text())
	s.setCookie(c, flowCookie, string(f), flowLength)
	http.Redirect(c.w, c.Request, client.AuthCodeURL(f.state(), oidc.Nonce(f.nonce()), oauth2.S256ChallengeOption(f.verifier())), http.StatusSeeOther)
	return nil
}

// finishOIDC signs in the user whom the provider has sent back.
func (s *Server) finishOIDC(c *call) error {
	p, client, err := s.discover(c)
	if err != nil {
		return err
	}
	s.setCookie(c, flowCookie, "", 0)
	id, err := verify(c, p, client)
	if err != nil {
		s.config.Log.Warn("a sign-in through OpenID Connect failed", "error", err)
		return refuse(http.StatusForbidden, "The sign-in did not succeed. Try again.")
	}
	if _, err := s.beginSession(c, id.account); err != nil {
		return err
	}
	http.Redirect(c.w, c.Request, s.public.Path+"/", http.StatusSeeOther)
	return nil
}

// An identity is what the provider says of a user.
type identity struct {
	subject  string
	Username string `json:"preferred_username"`
	Email    string `json:"email"`
	// Verified is a string with some providers.
	Verified any `json:"email_verified"`
}

func verify(c *call, p *oidc.Provider, client *oauth2.Config) (id identity, err error) {
	f, query := flow(cookie(c.Request, flowCookie)), c.URL.Query()
	if f == "" || query.Get("state") != f.state() {
		return id, errors.New("this browser did not begin it")
	} else if query.Has("error") {
		return id, fmt.Errorf("the provider answered %q", query.Get("error"))
	}
	tokens, err := client.Exchange(providerContext(c), query.Get("code"), oauth2.VerifierOption(f.verifier()))
	if err != nil {
		return id, err
	}
	raw, _ := tokens.Extra("id_token").(string)
	t, err := p.Verifier(&oidc.Config{ClientID: client.ClientID}).Verify(providerContext(c), raw)
	if err != nil {
		return id, err
	} else if t.Nonce != f.nonce() || t.Subject == "" {
		return id, errors.New("the token is for another sign-in")
	}
	id.subject = t.Issuer + " " + t.Subject
	err = t.Claims(&id)
	return id, err
}

// account finds a user by their subject alone: a name or an address may be anybody's choice. A new one has no roles.
func (id identity) account(tx *store.Tx) (account, error) {
	for _, a := range accounts.All(tx) {
		if a.Subject == id.subject && a.Disabled {
			return a, refuse(http.StatusForbidden, "This account is disabled.")
		} else if a.Subject == id.subject {
			return a, nil
		}
	}
	name := strings.ReplaceAll(id.Username, "@", "_") // only an address that is verified may look like one
	if fmt.Sprint(id.Verified) == "true" {
		name = cmp.Or(id.Email, name)
	}
	if _, exists := accounts.Get(tx, name); exists || checkName(name) != nil {
		name = "user-" + digest(id.subject)[:12]
	}
	a := account{user: user{Name: name, Subject: id.subject}}
	return a, addAccount(tx, a)
}
