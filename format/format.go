package format

import (
	"slices"
	"strings"
)

// Role is the part that a field plays in its dataset.
type Role uint8

// The roles, under their VTL names.
const (
	Measure Role = iota
	Identifier
	Attribute
	ViralAttribute
)

func (r Role) String() string {
	return [...]string{"Measure", "Identifier", "Attribute", "ViralAttribute"}[r]
}

// MarshalText gives the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// A Field describes one column of a dataset.
type Field struct {
	Name        string `json:"name"`
	Kind        Kind   `json:"type"`
	Role        Role   `json:"role"`
	Description string `json:"description,omitempty"`
	// Caption is another heading by which a file may name the field.
	Caption string `json:"caption,omitempty"`
	// Length is the most characters of a string or digits of a number; 0 is no limit.
	Length int `json:"length,omitempty"`
	// Decimals is how many of a Number's Length digits follow the mark.
	Decimals  int  `json:"decimals,omitempty"`
	Mandatory bool `json:"mandatory,omitempty"`
	// Verbatim is set if a string keeps the blanks around it, and "" in quotes is not null.
	Verbatim bool `json:"-"`
	// Optional is set if a file may lack the column, which is then all null.
	Optional bool `json:"-"`
	// Across names the keys that the value does not depend on, so that a message may give it once for all their values.
	Across []string `json:"-"`
	// Example is a value to show, as a cell would have it.
	Example string `json:"-"`
	// Missing lists the texts that stand for null, besides those of the layout.
	Missing []string `json:"-"`
	// Start is the field's first column in a fixed-length record, from 1; 0 is right after the field before.
	Start int `json:"-"`
}

// DeclaredType returns the type of f before any data is seen. A number with no
// Length is taken to have 18 digits, 6 of them decimals unless it is whole.
func (f Field) DeclaredType() Type {
	switch {
	case !f.Kind.Numeric():
		return Type{Kind: f.Kind}
	case f.Length > 0:
		return Digits(f.Kind, f.Length-f.Decimals, f.Decimals)
	case f.Kind == Integer:
		return Digits(Integer, 18, 0)
	}
	return Digits(Number, 12, 6)
}

// A Format describes a dataset and the files that hold it.
type Format struct {
	Name        string
	Description string
	Fields      []Field
	// Keys are the positions of the fields that no two records share.
	Keys []int
	// ByName is set if a file must have a header that names the fields, unless its layout says otherwise.
	ByName bool
	Layout Layout
	// Closed is set if data may have no columns but the fields.
	Closed bool
}

// Index returns the position of the field of that name, in any letter case, or -1.
func (f *Format) Index(name string) int {
	return slices.IndexFunc(f.Fields, func(field Field) bool { return strings.EqualFold(field.Name, name) })
}
