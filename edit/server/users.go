package server

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

type user struct {
	Name          string `json:"name"`
	Administrator bool   `json:"administrator" doc:"Manages users, groups and domains, and has every role in every domain."`
	Disabled      bool   `json:"disabled"`
	Subject       string `json:"subject,omitempty" doc:"For a user of OpenID Connect, the issuer and their identifier there."`
}

// An account is a user with what no client may see.
type account struct {
	user
	Password *passwordHash `json:"password,omitempty"`
}

func hasAdministrator(tx *store.Tx) bool {
	return slices.ContainsFunc(accounts.List(tx), func(a account) bool { return a.Administrator && !a.Disabled })
}

// HasAdministrator reports whether anybody can manage the server. If not, call Invite.
func (s *Server) HasAdministrator() (bool, error) {
	return read(s, func(tx *store.Tx) (bool, error) { return hasAdministrator(tx), nil })
}

// Invite returns a link at which one administrator can be created, relative to the
// server's URL. It holds until it is used, Invite is called again, or the server closes.
func (s *Server) Invite() string {
	secret := rand.Text()
	s.invitation.Store(new(digest(secret)))
	return "/setup?secret=" + secret
}

func (s *Server) checkInvitation(secret string) error {
	if open := s.invitation.Load(); open == nil || *open != digest(secret) {
		return refuse(http.StatusForbidden, "This link has been used, or is not the one that the server last printed.")
	}
	return nil
}

type setup struct {
	signIn
	Secret string `json:"secret" doc:"From the link that the server prints."`
}

func (s *Server) setUp(c *call, in setup) (user, error) {
	if err := s.checkInvitation(in.Secret); err != nil {
		return user{}, err
	}
	a, err := newUser{in.signIn, true}.account()
	if err != nil {
		return user{}, err
	}
	return s.beginSession(c, func(tx *store.Tx) (account, error) {
		err := cmp.Or(s.checkInvitation(in.Secret), addAccount(tx, a))
		if err == nil {
			s.invitation.Store(nil)
		}
		return a, err
	})
}

type newUser struct {
	signIn
	Administrator bool `json:"administrator,omitempty"`
}

func (n newUser) account() (account, error) {
	hash, err := hashPassword(n.Password)
	return account{user{Name: n.Name, Administrator: n.Administrator}, hash}, cmp.Or(checkName(n.Name), err)
}

func addAccount(tx *store.Tx, a account) error {
	if _, exists := accounts.Get(tx, a.Name); exists {
		return taken(a.Name)
	}
	accounts.Put(tx, a.Name, a)
	return nil
}

func (s *Server) createUser(_ *call, in newUser) (user, error) {
	a, err := in.account()
	if err != nil {
		return user{}, err
	}
	return a.user, s.db.Update(func(tx *store.Tx) error { return addAccount(tx, a) })
}

func (s *Server) me(c *call, _ none) (user, error) { return c.user, nil }

func (s *Server) listUsers(*call, none) ([]user, error) { return list(s, store.Table[user](accounts)) }

type userChange struct {
	Administrator *bool  `json:"administrator,omitempty"`
	Disabled      *bool  `json:"disabled,omitempty"`
	Password      string `json:"password,omitempty" doc:"A new one ends the user's sessions and tokens."`
}

var (
	errLastAdministrator = refuse(http.StatusConflict, "The server must keep an administrator.")
	errNoPassword        = refuse(http.StatusConflict, "This account signs in through OpenID Connect, and has no password here.")
)

func (s *Server) changeUser(c *call, in userChange) (_ user, err error) {
	var hash *passwordHash
	if in.Password != "" {
		if hash, err = hashPassword(in.Password); err != nil {
			return user{}, err
		}
	}
	a, err := amend(s, accounts, c.name(), func(tx *store.Tx, a *account) error {
		a.Administrator, a.Disabled = *cmp.Or(in.Administrator, &a.Administrator), *cmp.Or(in.Disabled, &a.Disabled)
		if hash != nil {
			if a.Password == nil {
				return errNoPassword
			}
			a.Password = hash
			revokeAll(tx, a.Name)
			s.attempts.forgetAll(a.Name)
		}
		if accounts.Put(tx, a.Name, *a); !hasAdministrator(tx) {
			return errLastAdministrator
		}
		return nil
	})
	return a.user, err
}

func revokeAll(tx *store.Tx, userName string) {
	credentials.DeleteFunc(tx, func(c credential) bool { return c.User == userName })
}

// deleteUser leaves nothing for a later user of the same name to inherit.
func (s *Server) deleteUser(c *call, _ none) (none, error) {
	return remove(s, accounts, c.name(), func(tx *store.Tx, a account) error {
		if !hasAdministrator(tx) {
			return errLastAdministrator
		}
		revokeAll(tx, a.Name)
		for _, g := range groups.List(tx) {
			g.Members = slices.DeleteFunc(g.Members, func(name string) bool { return name == a.Name })
			groups.Put(tx, g.Name, g)
		}
		changeDomains(tx, func(d domain) { delete(d.Users, a.Name) })
		return nil
	})
}

type passwordChange struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// changePassword ends all the user's sessions, and begins a new one.
func (s *Server) changePassword(c *call, in passwordChange) (user, error) {
	if c.user.Subject != "" {
		return user{}, errNoPassword
	}
	if _, err := s.checkPassword(c, c.user.Name, in.Old); err != nil {
		return user{}, err
	}
	hash, err := hashPassword(in.New)
	if err != nil {
		return user{}, err
	}
	return s.beginSession(c, func(tx *store.Tx) (account, error) {
		a, _ := accounts.Get(tx, c.user.Name)
		if _, valid := credentials.Get(tx, c.credential); !valid {
			return a, errSignIn
		}
		a.Password = hash
		accounts.Put(tx, a.Name, a)
		credentials.DeleteFunc(tx, func(other credential) bool { return other.User == a.Name && other.isSession() })
		return a, nil
	})
}
