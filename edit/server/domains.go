package server

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

type domain struct {
	domainHead
	members
}

type domainHead struct {
	Name  scope  `json:"name" doc:"Up to 40 small letters, digits, _ and -."`
	Title string `json:"title,omitempty"`
}

type members struct {
	Users  map[string]role `json:"users"`
	Groups map[string]role `json:"groups"`
}

// A myDomain is a domain as one of its members sees it.
type myDomain struct {
	domainHead
	Role role `json:"role"`
}

func (s *Server) listDomains(c *call, _ none) ([]myDomain, error) {
	return read(s, func(tx *store.Tx) ([]myDomain, error) {
		mine := []myDomain{}
		for _, d := range domains.All(tx) {
			if held := roleIn(tx, d, c.user); held >= asUser {
				mine = append(mine, myDomain{d.domainHead, held})
			}
		}
		return mine, nil
	})
}

func (s *Server) createDomain(_ *call, in domainHead) (domainHead, error) {
	name := string(in.Name) // it is that of a folder
	if len(name) > 40 || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") != "" || !filepath.IsLocal(name) {
		return in, refuse(http.StatusBadRequest, "The name of a domain has 1 to 40 small letters, digits, _ and -.")
	}
	return in, s.db.Update(func(tx *store.Tx) error {
		if _, exists := domains.Get(tx, name); exists {
			return taken(name)
		}
		if _, err := os.Stat(s.path(in.Name)); err == nil { // what it holds is not for the new domain to see
			if err := os.Rename(s.path(in.Name), s.path(in.Name)+now().Format(".20060102T150405")); err != nil {
				return err
			}
		}
		domains.Put(tx, name, domain{in, members{map[string]role{}, map[string]role{}}})
		in.Name.create(tx)
		return s.makeFolders(in.Name)
	})
}

func (s *Server) deleteDomain(c *call, _ none) (none, error) {
	_, err := remove(s, domains, string(c.scope()), func(tx *store.Tx, d domain) error {
		for _, t := range tickets.All(tx) {
			if t.Domain == d.Name {
				return stillRunning(t.Job)
			}
		}
		if d.Name.inboxRoutes().Len(tx) > 0 {
			return refuse(http.StatusConflict, "Its inbox is in use. Delete the routes first.")
		}
		d.Name.content().Drop(tx)
		return nil
	})
	if err != nil {
		return none{}, err
	}
	return none{}, os.RemoveAll(s.path(c.scope()))
}

func changeDomains(tx *store.Tx, change func(domain)) {
	for _, d := range domains.List(tx) {
		change(d)
		domains.Put(tx, string(d.Name), d)
	}
}

func (s *Server) listMembers(c *call, _ none) (members, error) { return c.domain.members, nil }

type grant struct {
	Role role `json:"role"`
}

// grant gives a user or a group a role in the domain.
func (s *Server) grant(c *call, in grant) (members, error) {
	if in.Role < asUser {
		return members{}, notOneOf("", in.Role.Enum())
	}
	return s.changeRole(c, func(roles map[string]role, name string) { roles[name] = in.Role })
}

func (s *Server) revoke(c *call, _ none) (members, error) {
	return s.changeRole(c, func(roles map[string]role, name string) { delete(roles, name) })
}

func (s *Server) changeRole(c *call, change func(roles map[string]role, name string)) (members, error) {
	d, err := amend(s, domains, string(c.scope()), func(tx *store.Tx, d *domain) error {
		if name := c.PathValue("group"); name != "" {
			g, err := need(tx, groups, name)
			change(d.Groups, g.Name)
			return err
		}
		a, err := need(tx, accounts, c.PathValue("user"))
		change(d.Users, a.Name)
		return err
	})
	return d.members, err
}
