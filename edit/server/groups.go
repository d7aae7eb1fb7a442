package server

import (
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

func (s *Server) saveGroup(c *call, in membership) (group, error) {
	g := group{c.name(), membership{[]string{}}}
	err := s.db.Update(func(tx *store.Tx) error {
		if old, exists := groups.Get(tx, g.Name); exists {
			g.Name = old.Name
		}
		for _, name := range in.Members {
			a, err := need(tx, accounts, name)
			if err != nil {
				return err
			}
			g.Members = append(g.Members, a.Name)
		}
		slices.Sort(g.Members)
		g.Members = slices.Compact(g.Members)
		if err := checkName(g.Name); err != nil {
			return err
		}
		groups.Put(tx, g.Name, g)
		return nil
	})
	return g, err
}

func (s *Server) deleteGroup(c *call, _ none) (none, error) {
	return remove(s, groups, c.name(), func(tx *store.Tx, g group) error {
		changeDomains(tx, func(d domain) { delete(d.Groups, g.Name) })
		return nil
	})
}
