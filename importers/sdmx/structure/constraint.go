package structure

import (
	"cmp"
	"slices"

	"github.com/editgo/edit-go/importers/sdmx"
)

// A Constraint narrows the data of structures or dataflows.
type Constraint struct {
	Artefact
	// Allowed is set if it says what is valid, and not merely what data there is.
	Allowed bool
	Regions []Region

	structures, dataflows []sdmx.Reference
}

// A Region is the observations that all its selections take in. A key is a region too.
type Region struct {
	Excluded   bool
	Selections []Selection
	isKey      bool
}

// A Selection is some values of one component, or all the others.
type Selection struct {
	Component string
	Excluded  bool
	Values    []string
	// parents stand for all the codes below them.
	parents []string
	isRange bool
}

func isExcluded(e *element) bool {
	return slices.Contains([]string{"false", "0"}, e.Get("include", "isIncluded"))
}

func readConstraint(e *element) *Constraint {
	role := e.Get("type", "role")
	c := &Constraint{Artefact: artefactOf(e), Allowed: role == "Allowed" || role == "" && e.Name == "DataConstraint"}
	attachment := e.First("ConstraintAttachment")
	for _, target := range attachment.All("DataStructure") {
		c.structures = append(c.structures, referenceIn(target).Reference)
	}
	for _, target := range attachment.All("Dataflow") {
		c.dataflows = append(c.dataflows, referenceIn(target).Reference)
	}
	for _, cube := range e.All("CubeRegion") {
		c.Regions = append(c.Regions, Region{isExcluded(cube), readSelections(cube.All("KeyValue", "Attribute", "Component", "Member")), false})
	}
	for _, set := range e.All("DataKeySet", "KeySet") {
		for _, key := range set.All("Key") {
			parts := key.All("KeyValue")
			for part := key; part.First("ComponentRef") != nil; part = part.First("Key") { // SDMX 2.0 nests them
				parts = append(parts, part)
			}
			c.Regions = append(c.Regions, Region{isExcluded(set), readSelections(parts), true})
		}
	}
	return c
}

func readSelections(elements []*element) (selections []Selection) {
	for _, e := range elements {
		s := Selection{Component: cmp.Or(e.Get("id"), e.First("ComponentRef").Text()), Excluded: isExcluded(e), isRange: e.First("TimeRange") != nil}
		for _, value := range e.All("Value", "MemberValue") {
			text, cascade := cmp.Or(value.First("Value"), value).Text(), value.Get("cascadeValues")
			if cascade != "excluderoot" {
				s.Values = append(s.Values, text)
			}
			if cascade == "true" || cascade == "1" || cascade == "excluderoot" {
				s.parents = append(s.parents, text)
			}
		}
		if s.Values != nil || s.parents != nil || s.isRange {
			selections = append(selections, s)
		}
	}
	return selections
}
