package structure

import (
	"errors"
	"fmt"
	"slices"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/importers/sdmx"
)

// A translator writes a set as EDIT text.
type translator struct {
	*Set
	edittext.Translation
	formatNames, lookupNames, programNames edittext.Names
	// codeFormat is the format of all lookups, and lookups has the name of each.
	codeFormat string
	lookups    map[*Codelist]string
	keyTables  []keyTable
}

// EDIT returns a lookup for each code list and hierarchy, a format with its
// rules for each structure, and programs that run those.
func (s *Set) EDIT(fileName string) (*edittext.Translation, error) {
	// The lists in use come first, so that they get the plainest names.
	var all, lists []*Codelist
	for _, d := range s.Structures {
		for _, c := range d.Components {
			all = append(all, s.CodelistOf(c))
		}
	}
	for _, list := range slices.Concat(all, s.completeCodelists(), s.Hierarchies) {
		if list != nil && !slices.Contains(lists, list) {
			lists = append(lists, list)
		}
	}
	if len(lists)+len(s.Structures) == 0 {
		if len(s.Dataflows) > 0 {
			return nil, fmt.Errorf("the dataflow %s comes without its structure, %s", s.Dataflows[0].Reference, s.Dataflows[0].Structure)
		}
		return nil, errors.New("there is no data structure, and no code list or hierarchy with codes")
	}
	t := &translator{Set: s, Translation: edittext.Translation{Name: fileName}, lookups: map[*Codelist]string{}}
	for _, taken := range []string{edittext.DataName, "errors", "format_errors", "changes"} {
		t.lookupNames.New(taken)
	}
	if lists != nil {
		t.nameLookups(lists)
	}
	for _, d := range s.Structures {
		t.structure(d)
	}
	if lists != nil {
		t.addLookups(lists)
	}
	for _, table := range t.keyTables {
		t.Format(table.format, edittext.Checks{})
		t.Lookup(table.name, table.format.Name, table.rows)
	}
	return &t.Translation, nil
}

func (t *translator) nameLookups(lists []*Codelist) {
	owner := lists[0].ID
	if t.Structures != nil {
		owner = t.Structures[0].ID
	}
	t.codeFormat = t.formatNames.New(owner + "_codes")
	for _, list := range lists {
		name := list.ID
		if slices.ContainsFunc(lists, func(other *Codelist) bool { return other.ID == list.ID && other.Agency != list.Agency }) {
			name = list.Agency + "_" + name
		}
		t.lookups[list] = t.lookupNames.New(name)
	}
}

func textFormat(name string, fields []string) *format.Format {
	f := &format.Format{Name: name}
	for _, field := range fields {
		f.Fields = append(f.Fields, format.Field{Name: field, Kind: format.String})
	}
	return f
}

func (t *translator) addLookups(lists []*Codelist) {
	header := []string{"CODE", "NAME", "PARENT"}
	f := textFormat(t.codeFormat, header)
	t.Format(f, edittext.Checks{})
	for _, list := range lists {
		rows := [][]string{header}
		for _, code := range list.Codes {
			rows = append(rows, []string{code.ID, code.Name, code.Parent})
		}
		t.Commentf("%s %s", list.Reference, list.Name)
		t.Lookup(t.lookups[list], f.Name, rows)
	}
}

func (t *translator) structure(d *DataStructure) {
	f := &format.Format{Name: t.formatNames.New(d.ID), Description: d.Name}
	var checks edittext.Checks
	for i, c := range d.Components {
		if f.Fields = append(f.Fields, t.component(d, c, &checks)); c.Role == format.Identifier {
			f.Keys = append(f.Keys, i)
		}
	}
	t.constrain(&checks, d, func(c *Constraint) bool {
		return slices.ContainsFunc(c.structures, func(r sdmx.Reference) bool { return find(t.Structures, r) == d })
	})
	if t.MayLackConstraints {
		checks.Add(edittext.Rule{Name: "constraints_unchecked", Message: "there may be constraints that are not checked, since the registry refused to list them"})
	}
	t.Commentf("The SDMX data structure %s", d.Reference)
	t.Format(f, checks)
	t.programs(d, f.Name)
}

// component returns the field of a component, and adds its rules.
func (t *translator) component(d *DataStructure, c Component, checks *edittext.Checks) format.Field {
	c, name := t.resolve(c)
	field := format.Field{
		Name: c.ID, Kind: c.kind(), Description: name, Across: c.Across,
		Mandatory: c.Mandatory, Optional: c.Role != format.Identifier && !c.Mandatory,
	}
	// Generic data does not name these two, so the readers give them their usual names.
	measures := slices.DeleteFunc(slices.Clone(d.Components), func(c Component) bool { return c.Role != format.Measure })
	if c.IsTime && c.ID != "TIME_PERIOD" {
		field.Caption = "TIME_PERIOD"
	} else if c.Role == format.Measure && len(measures) == 1 {
		if field.Optional = false; c.ID != "OBS_VALUE" {
			field.Caption = "OBS_VALUE"
		}
	}

	own := componentChecks{checks, &c}
	switch list := t.CodelistOf(c); {
	case c.unresolved && c.kind() == format.String:
		own.unchecked("its concept", "which is not among the definitions")
	case c.several:
		own.unchecked("its representation", "since it may have several values")
	case c.Codelist.ID == "":
		own.addFacets(&field)
	case list == nil:
		own.unchecked(c.Codelist.String(), "whose codes are not among the definitions")
		own.addFacets(&field)
	default:
		field.Example = list.Codes[0].ID
		own.check("code", "is not in the code list "+list.String(), `inLookup(%s, %s, "CODE")`, edittext.Name(t.lookups[list]))
		if !slices.Contains(checks.Lookups, t.lookups[list]) {
			checks.Lookups = append(checks.Lookups, t.lookups[list])
		}
	}
	return field
}

// programs adds one for each dataflow with constraints of its own, and one for
// the structure itself unless its only dataflow has such a program.
func (t *translator) programs(d *DataStructure, formatName string) {
	flows, constrained := 0, 0
	for _, flow := range t.Dataflows {
		if find(t.Structures, flow.Structure) != d {
			continue
		}
		var checks edittext.Checks
		t.constrain(&checks, d, func(c *Constraint) bool {
			return slices.ContainsFunc(c.dataflows, func(r sdmx.Reference) bool { return find(t.Dataflows, r) == flow })
		})
		if flows++; checks.Rules != nil {
			constrained++
			t.Program(t.programNames.New(flow.ID), formatName, checks)
		}
	}
	if flows != 1 || constrained != 1 {
		t.Program(t.programNames.New(d.ID), formatName, edittext.Checks{})
	}
}
