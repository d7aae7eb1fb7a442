package structure

import (
	"cmp"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/sdmx"
)

// A DataStructure is a data structure definition, or a key family.
type DataStructure struct {
	Artefact
	// Components has the dimensions in the order of the key, then time, the measures and the attributes.
	Components []Component
}

// A Component is a dimension, a measure or an attribute.
type Component struct {
	ID        string
	Role      format.Role
	IsTime    bool
	Mandatory bool
	// Across names the dimensions that an attribute is not attached to.
	Across []string

	concept itemReference
	// unresolved is set if the representation is that of a concept which is not at hand.
	unresolved bool
	representation
}

// A representation says which values a component has.
type representation struct {
	// Codelist has no ID if the component is not coded.
	Codelist sdmx.Reference
	// facets is the element, or nil, with textType, maxLength and the like.
	facets *element
	// several is set if it may have more than one value, or one for each language.
	several bool
}

func readRepresentation(e *element) representation {
	facets := e.First("TextFormat", "EnumerationFormat")
	r := representation{referenceIn(e.First("Enumeration")).Reference, facets, cmp.Or(e.Get("maxOccurs"), "1") != "1" || facets.Get("isMultiLingual") == "true"}
	if id := e.Get("codelist", "coreRepresentation"); id != "" { // as in SDMX 2.0
		r.Codelist = sdmx.Reference{Agency: e.Get("codelistAgency", "coreRepresentationAgency"), ID: id, Version: e.Get("codelistVersion")}
	}
	return r
}

func readDataStructure(e *element) (*DataStructure, error) {
	d, all := &DataStructure{Artefact: artefactOf(e)}, e.First("DataStructureComponents", "Components")
	for _, part := range []struct {
		list  string
		names []string
		role  format.Role
	}{
		{"DimensionList", []string{"Dimension", "MeasureDimension"}, format.Identifier},
		{"DimensionList", []string{"TimeDimension"}, format.Identifier},
		{"MeasureList", []string{"PrimaryMeasure", "Measure"}, format.Measure},
		{"AttributeList", []string{"Attribute", "ReportingYearStartDay"}, format.Attribute},
	} {
		for _, e := range cmp.Or(all.First(part.list), all).All(part.names...) {
			c := readComponent(e, part.role)
			if c.ID == "" {
				return nil, e.Errorf("this component of %s has neither an id nor a concept", d.ID)
			}
			if slices.ContainsFunc(d.Components, func(other Component) bool { return other.ID == c.ID }) {
				c.ID += "_" + part.role.String() // SDMX 2.0 services use a concept for both a dimension and an attribute
			}
			if c.Role == format.Attribute {
				c.Across = d.across(e, all)
			}
			d.Components = append(d.Components, c)
		}
	}
	return d, nil
}

// across returns the Across of an attribute, which is among all the components and groups of d.
func (d *DataStructure) across(attribute, all *element) (ids []string) {
	relationship, level := attribute.First("AttributeRelationship"), attribute.Get("attachmentLevel") // the latter in SDMX 2.0
	dimensions, group := relationship.All("Dimension"), cmp.Or(relationship.First("Group"), attribute.First("AttachmentGroup"))
	for _, g := range all.All("Group") {
		if group != nil && g.Get("id") == localID(group) {
			dimensions = g.Find("DimensionReference", "DimensionRef")
		}
	}
	if dimensions == nil && relationship.First("None", "Dataflow") == nil && level != "DataSet" && level != "Series" {
		return nil
	}
	for _, c := range d.Components {
		names := func(e *element) bool { return localID(e) == c.ID && e.Get("optional") != "true" }
		if c.Role == format.Identifier && !slices.ContainsFunc(dimensions, names) && (level != "Series" || c.IsTime) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func readComponent(e *element, role format.Role) Component {
	c := Component{
		Role: role, IsTime: e.Name == "TimeDimension", concept: referenceIn(e.First("ConceptIdentity")),
		Mandatory:      e.Get("assignmentStatus") == "Mandatory" || e.Get("usage") == "mandatory",
		representation: readRepresentation(cmp.Or(e.First("LocalRepresentation"), e)),
	}
	if id := e.Get("conceptRef"); id != "" {
		c.concept = itemReference{sdmx.Reference{ID: e.Get("conceptSchemeRef")}, id}
	}
	c.ID = cmp.Or(e.Get("id"), c.concept.item)
	return c
}

// A conceptScheme is also the code list of a measure dimension.
type conceptScheme struct {
	*Codelist
	concepts map[string]*element
}

func readConceptScheme(e *element) *conceptScheme {
	s := &conceptScheme{readCodelist(e), map[string]*element{}}
	for _, concept := range e.All("Concept") {
		s.concepts[concept.Get("id")] = concept
	}
	return s
}

// resolve returns a component with the representation of its concept, if it has none of its own, and the concept's name.
func (s *Set) resolve(c Component) (_ Component, name string) {
	scheme := find(s.conceptSchemes, c.concept.Reference)
	if scheme == nil || scheme.concepts[c.concept.item] == nil {
		c.unresolved = c.Codelist.ID == "" && c.facets == nil
		return c, ""
	}
	concept := scheme.concepts[c.concept.item]
	if c.Codelist.ID == "" && c.facets == nil {
		several := c.several
		c.representation = readRepresentation(cmp.Or(concept.First("CoreRepresentation"), concept))
		c.several = c.several || several
	}
	return c, nameOf(concept)
}

// CodelistOf returns the list of a component's codes, or nil if it has none or they are not at hand.
func (s *Set) CodelistOf(c Component) *Codelist {
	c, _ = s.resolve(c)
	list := find(s.Codelists, c.Codelist)
	if scheme := find(s.conceptSchemes, c.Codelist); list == nil && scheme != nil {
		list = scheme.Codelist
	}
	if c.Codelist.ID == "" || list == nil || !list.isComplete() {
		return nil
	}
	return list
}

var textKinds = map[format.Kind][]string{
	format.Integer: {"BigInteger", "Integer", "Long", "Short", "Count"},
	format.Number:  {"Decimal", "Float", "Double", "InclusiveValueRange", "ExclusiveValueRange", "Incremental"},
	format.Boolean: {"Boolean"},
	format.Date:    {"GregorianDay", "Date"},
	format.Period: {
		"ObservationalTimePeriod", "StandardTimePeriod", "BasicTimePeriod", "GregorianTimePeriod", "GregorianYear", "GregorianYearMonth",
		"ReportingTimePeriod", "ReportingYear", "ReportingSemester", "ReportingQuarter", "ReportingMonth", "ReportingWeek", "ReportingDay",
	},
}

// kind returns the kind of a resolved component.
func (c *Component) kind() format.Kind {
	textType := c.facets.Get("textType")
	if c.Codelist.ID != "" || c.several {
		return format.String
	}
	for kind, textTypes := range textKinds {
		if slices.Contains(textTypes, textType) {
			return kind
		}
	}
	switch {
	case c.IsTime && (textType == "" || textType == "String"):
		return format.Period
	case c.Role == format.Measure && c.facets == nil:
		return format.Number
	}
	return format.String
}
