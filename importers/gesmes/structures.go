package gesmes

import (
	"errors"
	"io"
	"regexp"
	"strconv"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
)

// Structures is what the structure messages of a file define.
type Structures struct {
	CodeLists   []*CodeList
	Concepts    []*Item
	KeyFamilies []*KeyFamily
}

// An Item is something with an id and a name. A code has no Agency of its own.
type Item struct{ Agency, ID, Name string }

// A CodeList is the codes that a component may have.
type CodeList struct {
	Item
	Codes []*Item
}

// A KeyFamily is a data structure.
type KeyFamily struct {
	Item
	Components []*Component
}

// A Component is a dimension, the value or an attribute.
type Component struct {
	Concept, CodeList string
	Role              format.Role
	// Time is set for the period and for its format.
	Time bool
	// Position is its place in an ARR segment, from 1, or 0 if it has none.
	Position int
	// Length is its most characters, and its least too if Exact is set.
	Length         int
	Exact, Numeric bool
	Mandatory      bool
	// Level is what an attribute is attached to: "dataset", "group", "series" or "observation".
	Level string
}

var (
	representation = regexp.MustCompile(`^(AN|A|N)(\.\.)?(\d{1,9})$`)
	levels         = map[string]string{"1": "dataset", "9": "group", "4": "series", "5": "observation"}
)

// ReadStructures reads the structure messages of a file.
func ReadStructures(r io.Reader) (*Structures, error) {
	return readStructures(&walker{scanner: newScanner(r, format.Layout{})})
}

// A structureReader knows what the next segment describes.
type structureReader struct {
	Structures
	list      *CodeList
	family    *KeyFamily
	component *Component
	item      *Item
}

func readStructures(w *walker) (*Structures, error) {
	var r structureReader
	for {
		if err := w.next(); errors.Is(err, io.EOF) {
			return &r.Structures, nil
		} else if err != nil {
			return nil, err
		}
		if w.hasStructure {
			if err := r.note(w.current, w.agency); err != nil {
				return nil, w.fault(err)
			}
		}
	}
}

func (r *structureReader) note(g segment, agency string) error {
	item := Item{Agency: agency, ID: g.at(1, 0)}
	switch tag := g.at(0, 0); {
	case tag == "BGM":
		*r = structureReader{Structures: r.Structures}
	case tag == "VLI":
		r.list, r.family, r.component = &CodeList{Item: item}, nil, nil
		r.list.Name, r.item, r.CodeLists = valueOf(g), &r.list.Item, append(r.CodeLists, r.list)
	case tag == "CDV" && r.list != nil:
		r.item = &Item{ID: item.ID}
		r.list.Codes = append(r.list.Codes, r.item)
	case tag == "STC":
		r.list, r.family, r.component, r.item, r.Concepts = nil, nil, nil, &item, append(r.Concepts, &item)
	case tag == "ASI":
		r.list, r.family, r.component = nil, &KeyFamily{Item: item}, nil
		r.item, r.KeyFamilies = &r.family.Item, append(r.KeyFamilies, r.family)
	case tag == "FTX" && r.item != nil:
		r.item.Name += valueOf(g)
	case tag == "SCD" && r.family != nil:
		r.component = componentOf(g)
		r.family.Components = append(r.family.Components, r.component)
	case tag == "ATT" && r.component != nil:
		return r.component.describe(g)
	case tag == "IDE" && r.component != nil:
		r.component.CodeList = g.at(2, 0)
	case tag == "CDV" || tag == "FTX" || tag == "SCD" || tag == "ATT":
		return errors.New("it describes nothing that comes before it")
	}
	return nil
}

func componentOf(g segment) *Component {
	role := g.at(1, 0)
	c := &Component{Concept: g.at(2, 0), Role: format.Attribute, Time: role == "1"}
	c.Position, _ = strconv.Atoi(g.at(6, 1)) // most attributes have none
	if role == "13" || role == "4" || c.Time && c.Concept != "TIME_FORMAT" {
		c.Role, c.Mandatory = format.Identifier, true
	} else if c.Concept == observationNames[valueColumn] {
		c.Role = format.Measure
	}
	return c
}

func (c *Component) describe(g segment) error {
	switch g.at(2, 0) {
	case "5":
		match := representation.FindStringSubmatch(g.at(3, 3))
		if match == nil {
			return errors.New("a length is written as in AN3 or AN..35")
		}
		c.Numeric, c.Exact = match[1] == "N", match[2] == ""
		c.Length, _ = strconv.Atoi(match[3]) // the pattern has checked it
	case "35":
		c.Mandatory = g.at(3, 0) == "2"
	case "32":
		c.Level = levels[g.at(3, 0)]
	}
	return nil
}

// codesOf returns a reader of the code lists in a file, so that they can serve as a lookup.
func codesOf(w *walker) (importers.Reader, error) {
	s, err := readStructures(w)
	if err != nil {
		return nil, err
	} else if s.CodeLists == nil {
		return nil, errors.New("its messages have neither data nor code lists")
	}
	rows := codes{{"CODE_LIST", "CODE", "NAME"}}
	for _, list := range s.CodeLists {
		for _, code := range list.Codes {
			rows = append(rows, []string{list.ID, code.ID, code.Name})
		}
	}
	return &rows, nil
}

type codes [][]string

func (c *codes) Traits() importers.Traits { return importers.Traits{Typed: true} }

func (c *codes) Next(cells *importers.Cells) (finish func() error, err error) {
	if len(*c) == 0 {
		return nil, io.EOF
	}
	for ; len(*c) > 0 && !cells.Full(); *c = (*c)[1:] {
		cells.AddRow((*c)[0])
	}
	return nil, nil
}
