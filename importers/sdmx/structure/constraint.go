package structure

import (
	"cmp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/importers/sdmx"
)

// A Constraint narrows the data of structures or dataflows.
type Constraint struct {
	Artefact
	// Allowed is set if it says what is valid, and not merely what data there is.
	Allowed bool
	Regions []Region

	structures, dataflows []sdmx.Reference
	// inForce is when it is to be applied. The other spans are those of observations.
	inForce            span
	hasReferencePeriod bool
}

// A Region is the observations that all its selections take in. A key is a region too.
type Region struct {
	Excluded   bool
	Selections []Selection
	isKey      bool
	valid      span
}

// A Selection is some values of one component, or all the others. With no choices, it is any value, or none.
type Selection struct {
	Component     string
	Excluded      bool
	Choices       []Choice
	valid         span
	removesPrefix bool
}

// A Choice is the values of a selection that are valid for the same time.
type Choice struct {
	Values []string
	// parents stand for all the codes below them.
	parents   []string
	timeRange *span
	valid     span
}

func isFalse(text string) bool { return text == "false" || text == "0" }

func isTrue(text string) bool { return text == "true" || text == "1" }

func isExcluded(e *element) bool { return isFalse(e.Get("include", "isIncluded")) }

func readConstraint(e *element) *Constraint {
	role := e.Get("type", "role")
	c := &Constraint{
		Artefact: artefactOf(e), Allowed: role == "Allowed" || role == "" && e.Name == "DataConstraint",
		inForce: readValidity(e), hasReferencePeriod: e.First("ReferencePeriod") != nil,
	}
	attachment := e.First("ConstraintAttachment")
	for _, target := range attachment.All("DataStructure") {
		c.structures = append(c.structures, referenceIn(target).Reference)
	}
	for _, target := range attachment.All("Dataflow") {
		c.dataflows = append(c.dataflows, referenceIn(target).Reference)
	}
	for _, cube := range e.All("CubeRegion") {
		// Taken at its word, an empty one would exclude all data.
		if selections := readSelections(cube.All("KeyValue", "Attribute", "Component", "Member")); selections != nil || !isExcluded(cube) {
			c.Regions = append(c.Regions, Region{isExcluded(cube), selections, false, readValidity(cube)})
		}
	}
	for _, set := range e.All("DataKeySet", "KeySet") {
		for _, key := range set.All("Key") {
			parts := key.All("KeyValue", "Component")
			for part := key; part.First("ComponentRef") != nil; part = part.First("Key") { // SDMX 2.0 nests them
				parts = append(parts, part)
			}
			c.Regions = append(c.Regions, Region{isExcluded(set), readSelections(parts), true, readValidity(key)})
		}
	}
	return c
}

func readSelections(elements []*element) (selections []Selection) {
	for _, e := range elements {
		s := Selection{
			Component: cmp.Or(e.Get("id"), e.First("ComponentRef").Text()), Excluded: isExcluded(e),
			valid: readValidity(e), removesPrefix: isTrue(e.Get("removePrefix")),
		}
		for _, value := range e.All("Value", "MemberValue") {
			s.addValue(value)
		}
		if r := e.First("TimeRange"); r != nil {
			timeRange := readTimeRange(r)
			s.Choices = append(s.Choices, Choice{timeRange: &timeRange, valid: readValidity(r)})
		}
		if s.Choices != nil || e.Name == "Attribute" || e.Name == "Component" { // a dimension with no values is a wildcard
			selections = append(selections, s)
		}
	}
	return selections
}

func (s *Selection) addValue(value *element) {
	valid := readValidity(value)
	i := slices.IndexFunc(s.Choices, func(c Choice) bool { return c.valid == valid })
	if i < 0 {
		i, s.Choices = len(s.Choices), append(s.Choices, Choice{valid: valid})
	}
	c, text, cascade := &s.Choices[i], cmp.Or(value.First("Value"), value).Text(), value.Get("cascadeValues")
	if cascade != "excluderoot" {
		c.Values = append(c.Values, text)
	}
	if isTrue(cascade) || cascade == "excluderoot" {
		c.parents = append(c.parents, text)
	}
}

// code returns the one value that a selection takes in, if it is as plain as that.
func (s *Selection) code() (string, bool) {
	if len(s.Choices) != 1 || s.Excluded || s.removesPrefix || !s.valid.isEndless() {
		return "", false
	}
	c := s.Choices[0]
	if len(c.Values) != 1 || c.parents != nil || !c.valid.isEndless() {
		return "", false
	}
	return c.Values[0], !strings.Contains(c.Values[0], "%")
}

// replaces reports whether c is a later version of a constraint. A draft is before any that is none.
func (c *Constraint) replaces(old *Constraint) bool {
	if c.Agency != old.Agency || c.ID != old.ID {
		return false
	}
	if isDraft := strings.Contains(c.Version, "-"); isDraft != strings.Contains(old.Version, "-") {
		return !isDraft
	}
	return slices.Compare(versionNumbers(c.Version), versionNumbers(old.Version)) > 0
}
