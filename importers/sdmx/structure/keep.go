package structure

import (
	"slices"

	"github.com/editgo/edit-go/importers/sdmx"
)

// Keep narrows s to one "dataflow", "datastructure" or "codelist" and what that
// needs, since a registry may send its relatives too. It reports whether s has it.
func (s *Set) Keep(kind string, r sdmx.Reference) bool {
	if r.Version == "~" || r.Version == "latest" {
		r.Version = ""
	}
	if kind == "codelist" {
		list := find(s.Codelists, r)
		*s = Set{Codelists: []*Codelist{list}}
		return list != nil
	}
	var flows []*Dataflow
	if kind == "dataflow" {
		flow := find(s.Dataflows, r)
		if flow == nil {
			return false
		}
		flows, r = []*Dataflow{flow}, flow.Structure
	}
	d := find(s.Structures, r)
	s.Dataflows, s.Structures = flows, slices.DeleteFunc(s.Structures, func(other *DataStructure) bool { return other != d })
	return d != nil || flows != nil
}
