// Package dictionary reads what a VTL script takes for granted from JSON: the
// structures of its datasets, its scalars and its value domains.
package dictionary

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/program"
)

// A Dictionary is the definitions of any number of files.
type Dictionary struct {
	Datasets []*Dataset
	Scalars  []program.Parameter
	Domains  []*Domain
}

// A Dataset is the structure of an input.
type Dataset struct {
	format.Format
	// Domains has the value domain of each field, or nil.
	Domains []*Domain
}

// A Domain is a value domain or a subset of one.
type Domain struct {
	Name   string
	Kind   format.Kind
	Parent *Domain
	// Values is nil unless the domain is enumerated.
	Values []format.Value
	// Condition is VTL text about a value X, if the domain is described.
	Condition string
}

// An entry is any object of a file. The forms differ mostly in the names of their members.
type entry struct {
	Name, Description, Role string
	Nullable                *bool
	// Across is our own, for the attributes of an SDMX structure.
	Across []string

	Type                              string
	DataType                          string `json:"data_type"`
	Domain, Subset, Parent, Described string
	Values, SetList, Enumerated       []json.RawMessage

	Structure                 string
	Components, DataStructure []*entry

	Datasets, Data, Scalars, Structures, Variables, Domains []*entry
	ValueDomains                                            []*entry `json:"value_domains"`

	source *program.Source
}

type reader struct {
	*program.Reporter
	datasets, scalars, structures, variables, domains []*entry
	resolved                                          map[*entry]*Domain
}

// Read returns the definitions in some files, which may refer to each other.
func Read(sources []*program.Source, reporter *program.Reporter) *Dictionary {
	r := &reader{Reporter: reporter, resolved: map[*entry]*Domain{}}
	for _, source := range sources {
		for _, file := range r.decode(source) {
			r.collect(file, source)
		}
	}
	d := &Dictionary{}
	for _, e := range r.distinct(r.domains) {
		// A domain that is defined elsewhere has no type, and is a mistake only where it is used.
		if cmp.Or(e.Type, e.DataType, e.Parent) != "" {
			d.Domains = append(d.Domains, r.domain(e))
		}
	}
	r.distinct(slices.Concat(r.datasets, r.scalars))
	for _, e := range r.datasets {
		d.Datasets = append(d.Datasets, r.dataset(e))
	}
	for _, e := range r.scalars {
		kind, _ := r.typeOf(e, e)
		d.Scalars = append(d.Scalars, program.Parameter{Name: e.Name, Kind: kind})
	}
	return d
}

// decode returns the object that a file holds, or each of its list of objects.
func (r *reader) decode(source *program.Source) (entries []*entry) {
	var err error
	if strings.HasPrefix(strings.TrimSpace(source.Text), "[") {
		err = json.Unmarshal([]byte(source.Text), &entries)
	} else {
		entries = []*entry{{}}
		err = json.Unmarshal([]byte(source.Text), entries[0])
	}
	if err == nil {
		return entries
	}
	offset, message := int64(0), "this is not JSON: "+err.Error()
	if mistake, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = mistake.Offset
	} else if mistake, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, message = mistake.Offset, fmt.Sprintf("%s cannot be a JSON %s", cmp.Or(mistake.Field, "a definition"), mistake.Value)
	}
	at := min(max(int(offset)-1, 0), len(source.Text))
	r.SyntaxErrorf(program.Span{Source: source, Start: at, End: at}, "%s", message)
	return nil
}

func (r *reader) collect(file *entry, source *program.Source) {
	add := func(to *[]*entry, entries ...*entry) {
		for _, e := range entries {
			if e == nil || e.Name == "" {
				r.Errorf(program.Span{Source: source}, "every dataset, structure, scalar, variable and value domain needs a name")
				continue
			}
			e.source, *to = source, append(*to, e)
		}
	}
	switch {
	case file == nil:
	case file.Components != nil || file.DataStructure != nil:
		add(&r.datasets, file)
	case file.Values != nil || file.SetList != nil:
		add(&r.domains, file)
	default:
		for _, e := range file.Data {
			if e != nil && e.Structure == "" {
				add(&r.scalars, e)
			} else {
				add(&r.datasets, e)
			}
		}
		add(&r.datasets, file.Datasets...)
		add(&r.scalars, file.Scalars...)
		add(&r.structures, file.Structures...)
		add(&r.variables, file.Variables...)
		add(&r.domains, slices.Concat(file.Domains, file.ValueDomains)...)
	}
}

// errorf reports a mistake in a definition, where its name is first written.
func (r *reader) errorf(e *entry, message string, args ...any) {
	quoted := `"` + e.Name + `"`
	at := program.Span{Source: e.source}
	if i := strings.Index(e.source.Text, quoted); i >= 0 {
		at.Start, at.End = i, i+len(quoted)
	}
	r.Errorf(at, "%s: %s", e.Name, fmt.Sprintf(message, args...))
}

func (r *reader) distinct(entries []*entry) []*entry {
	seen := map[string]bool{}
	for _, e := range entries {
		if seen[e.Name] {
			r.errorf(e, "it is defined twice")
		}
		seen[e.Name] = true
	}
	return entries
}

func find(entries []*entry, name string) *entry {
	for _, e := range entries {
		if e != nil && strings.EqualFold(unquoted(e.Name), unquoted(name)) {
			return e
		}
	}
	return nil
}

// unquoted returns a name without the quotes that the standard's form allows around it.
func unquoted(name string) string {
	if len(name) > len("''") && name[0] == '\'' && name[len(name)-1] == '\'' {
		return name[1 : len(name)-1]
	}
	return name
}

var separators = strings.NewReplacer(" ", "", "_", "")

func spelling(word string) string { return strings.ToLower(separators.Replace(word)) }

var kinds = map[string]format.Kind{
	"string": format.String, "integer": format.Integer, "number": format.Number, "boolean": format.Boolean,
	"date": format.Date, "timeperiod": format.Period, "time": format.Interval, "timeinterval": format.Interval,
	"duration": format.Duration,
}

// KindNamed returns the kind of a basic scalar type, however its name is spelt, or Null.
func KindNamed(name string) format.Kind { return kinds[spelling(name)] }

var roles = map[string]format.Role{
	"identifier": format.Identifier, "measure": format.Measure, "attribute": format.Attribute, "viralattribute": format.ViralAttribute,
}

// RoleNamed returns a role, however its name is spelt.
func RoleNamed(name string) (format.Role, bool) {
	role, ok := roles[spelling(name)]
	return role, ok
}

// typeOf returns the type of e, which is owner or one of its components.
func (r *reader) typeOf(e, owner *entry) (format.Kind, *Domain) {
	name := cmp.Or(e.Subset, e.Domain, e.Parent, e.DataType, e.Type)
	if variable := find(r.variables, e.Name); name == "" && variable != nil {
		name = variable.Domain
	}
	if kind := KindNamed(name); kind != format.Null {
		return kind, nil
	}
	switch defined := find(r.domains, name); {
	case defined != nil && defined != e:
		domain := r.domain(defined)
		return domain.Kind, domain
	case name == "":
		r.errorf(owner, "%s has no type", e.Name)
	default:
		r.errorf(owner, "the type %q of %s is neither a basic type nor a value domain", name, e.Name)
	}
	return format.Null, nil
}

func (r *reader) domain(e *entry) *Domain {
	if d := r.resolved[e]; d != nil {
		if d.Kind == format.Null && !r.Failed() {
			r.errorf(e, "it is a subset of itself")
		}
		return d
	}
	d := &Domain{Name: unquoted(e.Name), Condition: e.Described}
	r.resolved[e] = d
	d.Kind, d.Parent = r.typeOf(e, e)
	if e.Values != nil || e.SetList != nil {
		d.Values = []format.Value{}
	}
	for _, raw := range slices.Concat(e.Values, e.SetList, e.Enumerated) {
		// An item is a string, an object with a name, or else a number or boolean as it is written.
		item := struct{ Name string }{string(raw)}
		if item.Name == "null" {
			continue
		}
		if json.Unmarshal(raw, &item.Name) != nil {
			_ = json.Unmarshal(raw, &item)
		}
		value, err := format.Parse(d.Kind, item.Name)
		if err != nil {
			r.errorf(e, "%v", err)
		}
		d.Values = append(d.Values, value)
	}
	return d
}

func (r *reader) dataset(e *entry) *Dataset {
	d := &Dataset{Format: format.Format{Name: unquoted(e.Name), Description: e.Description, ByName: true}}
	components, overrides := slices.Concat(e.Components, e.DataStructure), []*entry(nil)
	if structure := find(r.structures, e.Structure); structure != nil {
		components, overrides = structure.Components, e.Components
	} else if e.Structure != "" {
		r.errorf(e, "there is no structure %s", e.Structure)
		return d
	}
	if len(components) == 0 {
		r.errorf(e, "it has no components")
	}
	seen := map[string]bool{}
	for _, c := range components {
		if c == nil || c.Name == "" || seen[c.Name] {
			r.errorf(e, "each component needs a name of its own")
			continue
		}
		seen[c.Name] = true
		if override := find(overrides, c.Name); override != nil {
			c = new(*c)
			c.Subset, c.Nullable = cmp.Or(override.Subset, c.Subset), cmp.Or(override.Nullable, c.Nullable)
		}
		r.addField(d, c, e)
	}
	return d
}

func (r *reader) addField(d *Dataset, c, owner *entry) {
	role, ok := RoleNamed(c.Role)
	if !ok {
		r.errorf(owner, "the role of %s must be Identifier, Measure, Attribute or ViralAttribute, not %q", c.Name, c.Role)
	}
	if role == format.Identifier {
		if d.Keys = append(d.Keys, len(d.Fields)); c.Nullable != nil && *c.Nullable {
			r.errorf(owner, "%s is an identifier, so it cannot be nullable", c.Name)
		}
	}
	kind, domain := r.typeOf(c, owner)
	d.Domains = append(d.Domains, domain)
	d.Fields = append(d.Fields, format.Field{
		Name: unquoted(c.Name), Kind: kind, Role: role, Description: c.Description,
		Mandatory: c.Nullable != nil && !*c.Nullable, Verbatim: true, Across: c.Across,
	})
}
