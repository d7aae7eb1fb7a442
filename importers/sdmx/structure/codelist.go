package structure

import (
	"cmp"
	"slices"
)

// A Codelist is the codes of a list, or their places in a hierarchy.
type Codelist struct {
	Artefact
	Codes []Code
	// Repeats is how many more times than once the messages have it.
	Repeats int
	// extensions name the other lists whose codes it has yet to get.
	extensions []*element
}

// A Code is an item of a list. Its Parent may be empty.
type Code struct{ ID, Name, Parent string }

func readCodelist(e *element) *Codelist {
	list := &Codelist{Artefact: artefactOf(e), extensions: e.All("CodelistExtension")}
	for _, code := range e.All("Code", "ValueItem", "GeoFeatureSetCode", "GeoGridCode", "Concept") {
		list.Codes = append(list.Codes, Code{code.Get("id", "value"), nameOf(code), cmp.Or(localID(code.First("Parent")), code.Get("parentCode"))})
	}
	return list
}

// addCodelist joins a list to any other with its name: its stub, another part of it, or the same again.
func (s *Set) addCodelist(list *Codelist) {
	i := slices.IndexFunc(s.Codelists, func(other *Codelist) bool { return other.Reference == list.Reference })
	if i < 0 {
		s.Codelists = append(s.Codelists, list)
		return
	}
	whole := s.Codelists[i]
	whole.addCodes(list.Codes)
	whole.Repeats, whole.extensions = whole.Repeats+1, append(whole.extensions, list.extensions...)
}

// addCodes adds those that l does not have.
func (l *Codelist) addCodes(codes []Code) {
	known := map[string]bool{}
	for _, code := range l.Codes {
		known[code.ID] = true
	}
	l.Codes = append(l.Codes, slices.DeleteFunc(codes, func(code Code) bool { return known[code.ID] })...)
}

// isComplete reports whether l is no stub, and has the codes of all that it extends.
func (l *Codelist) isComplete() bool { return l.Codes != nil && len(l.extensions) == 0 }

func (s *Set) completeCodelists() []*Codelist {
	return slices.DeleteFunc(slices.Clone(s.Codelists), func(list *Codelist) bool { return !list.isComplete() })
}

// descendants returns the codes below a code, at any depth.
func (l *Codelist) descendants(parent string) (codes []string) {
	children := map[string][]string{}
	for _, code := range l.Codes {
		children[code.Parent] = append(children[code.Parent], code.ID)
	}
	codes = children[parent]
	delete(children, parent) // so that a cycle ends
	for i := 0; i < len(codes); i++ {
		codes = append(codes, children[codes[i]]...)
		delete(children, codes[i])
	}
	return codes
}

// readHierarchies reads a hierarchy of SDMX 3.0, or those in an earlier hierarchical code list.
func readHierarchies(e *element) (hierarchies []*Codelist) {
	trees := e.All("Hierarchy")
	if e.Name == "Hierarchy" {
		trees = []*element{e}
	}
	for _, tree := range trees {
		h := &Codelist{Artefact: artefactOf(e)}
		if len(trees) > 1 {
			h.ID += "_" + tree.Get("id")
		}
		h.addBranches(tree, "")
		hierarchies = append(hierarchies, h)
	}
	return hierarchies
}

func (l *Codelist) addBranches(e *element, parent string) {
	for _, branch := range e.All("CodeRef", "HierarchicalCode") {
		id := cmp.Or(localID(branch.First("CodeID")), referenceIn(branch.First("Code")).item, referenceIn(branch).item)
		l.Codes = append(l.Codes, Code{ID: id, Parent: parent})
		l.addBranches(branch, id)
	}
}
