package server

import (
	"cmp"
	"slices"

	"github.com/editgo/edit-go/edit/server/internal/store"
)

type group struct {
	Name string `json:"name"`
	membership
}

type membership struct {
	Members []string `json:"members" doc:"The names of users."`
}

func (s *Server) listGroups(*call, none) ([]group, error) { return list(s, groups) }

func (s *Server) createGroup(_ *call, g group) (group, error) {
	err := s.db.Update(func(tx *store.Tx) error {
		if _, exists := groups.Get(tx, g.Name); exists {
			return taken(g.Name)
		}
		if err := cmp.Or(checkName(g.Name), g.setMembers(tx, g.Members)); err != nil {
			return err
		}
		groups.Put(tx, g.Name, g)
		return nil
	})
	return g, err
}

func (s *Server) changeGroup(c *call, in membership) (group, error) {
	return amend(s, groups, c.name(), func(tx *store.Tx, g *group) error { return g.setMembers(tx, in.Members) })
}

// setMembers writes each name as its account does.
func (g *group) setMembers(tx *store.Tx, names []string) error {
	g.Members = []string{}
	for _, name := range names {
		a, err := need(tx, accounts, name)
		if err != nil {
			return err
		}
		g.Members = append(g.Members, a.Name)
	}
	slices.Sort(g.Members)
	g.Members = slices.Compact(g.Members)
	return nil
}

func (s *Server) deleteGroup(c *call, _ none) (none, error) {
	return remove(s, groups, c.name(), func(tx *store.Tx, g group) error {
		changeDomains(tx, func(d domain) { delete(d.Groups, g.Name) })
		return nil
	})
}
