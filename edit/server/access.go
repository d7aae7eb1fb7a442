package server

import (
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

// A role is how much somebody may do. Each includes those before it.
type role int

const (
	anyone role = iota
	signedIn
	// These three are held in a domain.
	asUser
	asProgrammer
	asAdministrator
	// An administrator of the server is one of every domain too.
	serverAdministrator
)

var roleNames = [...]string{"anyone", "signed in", "user", "programmer", "administrator", "administrator of the server"}

func (r role) String() string { return roleNames[r] }

// Enum lists the roles that can be given in a domain.
func (role) Enum() []string { return roleNames[asUser:serverAdministrator] }

func (r role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

func (r *role) UnmarshalText(text []byte) error {
	i := slices.Index(r.Enum(), string(text))
	if i < 0 {
		return notOneOf(string(text), r.Enum())
	}
	*r = asUser + role(i)
	return nil
}

func notOneOf(text string, choices []string) error {
	return refuse(http.StatusBadRequest, "“%s” is not one of: %s.", text, strings.Join(choices, ", "))
}

// roleIn returns the highest role that a user has in a domain, in person or through a group.
func roleIn(tx *store.Tx, d domain, u user) role {
	if u.Administrator {
		return asAdministrator
	}
	highest := max(signedIn, d.Users[u.Name])
	for name, granted := range d.Groups {
		if g, _ := groups.Get(tx, name); slices.Contains(g.Members, u.Name) {
			highest = max(highest, granted)
		}
	}
	return highest
}

var errSignIn = refuse(http.StatusUnauthorized, "Sign in first.")

// admit fills in who is calling and in which domain, unless they lack the role that is needed.
func (s *Server) admit(c *call, needed role) error {
	return s.db.View(func(tx *store.Tx) error {
		if c.user, c.credential = identify(tx, c.Request); c.user.Name != "" {
			c.role = signedIn
		} else if needed > anyone {
			return errSignIn
		}
		if name := c.PathValue("domain"); name != "" {
			d, found := domains.Get(tx, name)
			if c.role = roleIn(tx, d, c.user); !found || c.role < asUser {
				return notFound(name) // an outsider cannot tell whether it exists
			}
			c.domain = d
		}
		return c.require(needed)
	})
}

func (c *call) may(needed role) bool { return c.role >= needed || c.user.Administrator }

func (c *call) require(needed role) error {
	if !c.may(needed) {
		return refuse(http.StatusForbidden, "This needs the role of %s.", c.words.Say(needed.String()))
	}
	return nil
}

// answersTo reports whether a Host header names this server. Another site could
// point a name of its own at our address, and its pages would then count as ours.
func (s *Server) answersTo(host string) bool {
	if name, _, err := net.SplitHostPort(host); err == nil {
		host = name
	}
	_, err := netip.ParseAddr(strings.Trim(host, "[]"))
	return err == nil || strings.EqualFold(host, "localhost") || host != "" && strings.EqualFold(host, s.public.Hostname())
}

// guard refuses requests for other hosts and from other sites, and tells browsers to run only our own code.
func (s *Server) guard(next http.Handler) http.Handler {
	sameSite := http.NewCrossOriginProtection()
	if s.public.Host != "" { // a proxy may pass on another Host
		_ = sameSite.AddTrustedOrigin(s.public.Scheme + "://" + s.public.Host)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'self'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		switch {
		case !s.answersTo(r.Host):
			s.fail(newCall(w, r), refuse(http.StatusMisdirectedRequest, "This server is not set up for the name “%s”.", r.Host))
		case sameSite.Check(r) != nil:
			s.fail(newCall(w, r), refuse(http.StatusForbidden, "A page of another site cannot do this."))
		default:
			next.ServeHTTP(w, r)
		}
	})
}
