package structure

import (
	"cmp"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/gesmes"
	"github.com/editgo/edit-go/importers/sdmx"
)

// ReadGESMES adds the key families and code lists of a GESMES/TS file.
func (s *Set) ReadGESMES(r io.Reader) error {
	read, err := gesmes.ReadStructures(r)
	if err != nil {
		return err
	} else if len(read.KeyFamilies)+len(read.CodeLists)+len(read.Concepts) == 0 {
		return errors.New("it has no structure message, and so defines nothing; give it as an input")
	}
	artefact := func(item gesmes.Item) Artefact {
		return Artefact{sdmx.Reference{Agency: item.Agency, ID: item.ID}, item.Name}
	}
	for _, from := range read.CodeLists {
		list := &Codelist{Artefact: artefact(from.Item)}
		for _, code := range from.Codes {
			list.Codes = append(list.Codes, Code{ID: code.ID, Name: code.Name})
		}
		if list.Codes != nil {
			s.Codelists = add(s.Codelists, list)
		}
	}
	for _, family := range read.KeyFamilies {
		d := &DataStructure{Artefact: artefact(family.Item)}
		slices.SortStableFunc(family.Components, func(a, b *gesmes.Component) int {
			return cmp.Compare(cmp.Or(a.Position, math.MaxInt), cmp.Or(b.Position, math.MaxInt))
		})
		for _, c := range family.Components {
			d.Components = append(d.Components, gesmesComponent(c, family.Agency))
		}
		s.Structures = add(s.Structures, d)
	}
	return nil
}

func gesmesComponent(from *gesmes.Component, agency string) Component {
	c := Component{ID: from.Concept, Role: from.Role, IsTime: from.Time && from.Role == format.Identifier, Mandatory: from.Mandatory}
	c.Codelist = sdmx.Reference{Agency: agency, ID: from.CodeList}
	if c.IsTime || c.Role == format.Measure { // their lengths are those of their text in a message
		return c
	}
	facets := map[string]string{"maxLength": strconv.Itoa(from.Length)}
	if from.Exact {
		facets["minLength"] = facets["maxLength"]
	}
	if from.Numeric {
		facets["textType"] = "Decimal"
	}
	c.facets = &element{Attributes: facets}
	return c
}
