// Package structure reads SDMX-ML 2.0, 2.1 and 3.0 structure messages, and
// translates them into EDIT and for VTL.
package structure

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/editgo/edit-go/importers/internal/xmlscan"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sdmx/internal/reply"
)

type element = xmlscan.Element

// A Set is the artefacts of some messages, which may refer to each other. Its zero value is empty.
type Set struct {
	Structures  []*DataStructure
	Dataflows   []*Dataflow
	Codelists   []*Codelist
	Hierarchies []*Codelist
	Constraints []*Constraint
	// MayLackConstraints is set if a registry would not say which there are.
	MayLackConstraints bool

	conceptSchemes []*conceptScheme
	// schemes has the VTL artefacts, which are read only when they are translated.
	schemes []*scheme
}

// An Artefact is what all that an agency maintains has in common.
type Artefact struct {
	sdmx.Reference
	Name string
}

func (a *Artefact) artefact() *Artefact { return a }

// A Dataflow is a named part of the data that a structure allows.
type Dataflow struct {
	Artefact
	Structure sdmx.Reference
}

// Read adds the artefacts of a message.
func (s *Set) Read(r io.Reader) error {
	root, err := xmlscan.Parse(r)
	switch {
	case err != nil:
		return err
	case reply.IsError(root.Name):
		return reply.Error(root)
	case strings.HasSuffix(root.Name, "Data") || root.Name == "MessageGroup":
		return errors.New("it is an SDMX data message, which defines nothing; give it as an input")
	case root.Name != "Structure" && root.Name != "RegistryInterface":
		return fmt.Errorf("<%s> is neither an SDMX structure message nor <rules>", root.Name)
	}
	if text, failed := reply.Footer(root.First("Footer")); failed {
		return fmt.Errorf("the footer of the message reports an error: %s", text)
	}
	for _, container := range append(root.All("Structures", "QueryStructureResponse"), root) {
		for _, group := range container.Children {
			if err := s.readGroup(group); err != nil {
				return err
			}
		}
	}
	s.extendCodelists()
	return nil
}

// IsJSON reports whether a text is a structure message in SDMX-JSON, which Read does not take.
func IsJSON(text string) bool {
	var message struct {
		Data struct{ DataStructures, Dataflows, Codelists, ContentConstraints, DataConstraints []struct{} }
	}
	d := &message.Data
	return strings.Contains(text, `"agencyID"`) && json.Unmarshal([]byte(text), &message) == nil &&
		len(slices.Concat(d.DataStructures, d.Dataflows, d.Codelists, d.ContentConstraints, d.DataConstraints)) > 0
}

// readGroup reads an element such as Codelists, whose children are artefacts.
func (s *Set) readGroup(group *element) error {
	if group.Name == "Header" {
		return nil
	}
	if loose := group.All("Concept"); loose != nil { // SDMX 2.0 needs no scheme
		s.conceptSchemes = append(s.conceptSchemes, readConceptScheme(&element{Children: loose}))
	}
	for _, e := range group.Children {
		switch e.Name {
		case "DataStructure", "KeyFamily":
			structure, err := readDataStructure(e)
			if err != nil {
				return err
			}
			if structure.Components != nil { // else it is a stub
				s.Structures = add(s.Structures, structure)
			}
		case "Dataflow":
			s.readDataflow(e)
		case "Codelist", "CodeList", "ValueList", "GeographicCodelist", "GeoGridCodelist":
			s.addCodelist(readCodelist(e))
		case "ConceptScheme":
			s.conceptSchemes = append(s.conceptSchemes, readConceptScheme(e))
		case "HierarchicalCodelist", "Hierarchy":
			s.Hierarchies = append(s.Hierarchies, readHierarchies(e)...)
		case "ContentConstraint", "DataConstraint":
			s.Constraints = add(s.Constraints, readConstraint(e))
		case "TransformationScheme", "RulesetScheme", "UserDefinedOperatorScheme", "VtlMappingScheme", "NamePersonalisationScheme":
			s.schemes = append(s.schemes, &scheme{artefactOf(e), e})
		}
	}
	return nil
}

func (s *Set) readDataflow(e *element) {
	flow := &Dataflow{artefactOf(e), referenceIn(e.First("Structure", "KeyFamilyRef")).Reference}
	s.Dataflows = add(s.Dataflows, flow)
	for _, inside := range e.All("Constraint") { // as in SDMX 2.0
		c := readConstraint(inside)
		c.Reference, c.dataflows = flow.Reference, []sdmx.Reference{flow.Reference}
		c.ID, c.Allowed = cmp.Or(inside.First("ConstraintID").Text(), flow.ID), inside.Get("ConstraintType") == "Content"
		s.Constraints = append(s.Constraints, c)
	}
}

type maintainable interface{ artefact() *Artefact }

// add appends an artefact, unless an earlier message had it too.
func add[A maintainable](all []A, a A) []A {
	if slices.ContainsFunc(all, func(other A) bool { return other.artefact().Reference == a.artefact().Reference }) {
		return all
	}
	return append(all, a)
}

// find returns the artefact that a reference stands for, or nil. Where that
// leaves the version open, as SDMX 2.0 and a + may, it is the latest.
func find[A maintainable](all []A, r sdmx.Reference) (found A) {
	fixed, _, isOpen := strings.Cut(r.Version, "+")
	fixed = fixed[:strings.LastIndexByte(fixed, '.')+1]
	var latest []int
	for _, a := range all {
		own := a.artefact()
		if own.ID != r.ID || r.Agency != "" && own.Agency != r.Agency {
			continue
		}
		if own.Version == r.Version {
			return a
		}
		fits := r.Version == "" || own.Version == "" && r.Version == "1.0" || isOpen && strings.HasPrefix(own.Version, fixed)
		if version := versionNumbers(own.Version); fits && slices.Compare(version, latest) > 0 {
			found, latest = a, version
		}
	}
	return found
}

func versionNumbers(version string) (numbers []int) {
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part) // a draft counts as 0
		numbers = append(numbers, n)
	}
	return numbers
}

func artefactOf(e *element) Artefact {
	return Artefact{sdmx.Reference{Agency: e.Get("agencyID"), ID: e.Get("id"), Version: e.Get("version")}, nameOf(e)}
}

// nameOf returns the English name, or else the first. A code of SDMX 2.0 has only a description.
func nameOf(e *element) string {
	names := e.All("Name")
	if names == nil {
		names = e.All("Description")
	}
	if names == nil {
		return ""
	}
	english := slices.IndexFunc(names, func(name *element) bool { return strings.HasPrefix(name.Get(":lang"), "en") })
	return strings.Join(strings.Fields(names[max(english, 0)].Text()), " ")
}

// An itemReference names an artefact, and perhaps an item in it.
type itemReference struct {
	sdmx.Reference
	item string
}

// referenceIn reads a reference in the form of any version of SDMX.
func referenceIn(e *element) itemReference {
	if ref := e.First("Ref"); ref.Get("maintainableParentID") != "" {
		version := cmp.Or(ref.Get("maintainableParentVersion"), "1.0")
		return itemReference{sdmx.Reference{Agency: ref.Get("agencyID"), ID: ref.Get("maintainableParentID"), Version: version}, ref.Get("id")}
	} else if ref != nil {
		return itemReference{Reference: sdmx.Reference{Agency: ref.Get("agencyID"), ID: ref.Get("id"), Version: cmp.Or(ref.Get("version"), "1.0")}}
	}
	if id := e.First("KeyFamilyID"); id != nil {
		return itemReference{Reference: sdmx.Reference{Agency: e.First("KeyFamilyAgencyID").Text(), ID: id.Text(), Version: e.First("Version").Text()}}
	}
	_, name, _ := strings.Cut(cmp.Or(e.First("URN").Text(), e.Text()), "=")
	artefact, item, hasItem := strings.Cut(name, ").")
	if hasItem {
		artefact += ")"
	}
	r, _ := sdmx.ParseReference(artefact) // a damaged one finds nothing, and that is reported
	return itemReference{r, item}
}

// localID reads a reference to an item of the same artefact.
func localID(e *element) string { return cmp.Or(e.First("Ref").Get("id"), e.Text()) }
