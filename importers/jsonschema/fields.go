package jsonschema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/format"
)

// A property is what a record's schema says of one name: always, and in some cases.
type property struct {
	name              string
	at                *node
	always, sometimes []*node
	required          bool
}

type properties []*property

func (ps *properties) named(name string, at *node) *property {
	i := slices.IndexFunc(*ps, func(p *property) bool { return p.name == name })
	if i < 0 {
		i, *ps = len(*ps), append(*ps, &property{name: name, at: at})
	}
	return (*ps)[i]
}

// gather adds every name that the schema of a record mentions.
func (t *translator) gather(schema *node, always bool, ps *properties) {
	parts := t.parts(schema)
	for _, part := range parts {
		declared := part.get("properties")
		for _, name := range declared.keys() {
			if p := ps.named(name, declared.get(name)); always {
				p.always = append(p.always, t.parts(declared.get(name))...)
			} else {
				p.sometimes = append(p.sometimes, declared.get(name))
			}
		}
	}
	for _, part := range parts {
		for _, name := range part.get("required").list() {
			if !name.is('"') {
				t.failf(name, "required takes the names of properties")
			}
			p := ps.named(name.text, name)
			p.required = p.required || always
		}
		var branches []*node
		for _, keyword := range []string{"anyOf", "oneOf", "not", "if", "then", "else"} {
			branches = append(branches, part.get(keyword).list()...)
		}
		for _, keyword := range dependencyKeywords {
			for _, name := range part.get(keyword).keys() {
				ps.named(name, part.get(keyword))
				branches = append(branches, dependentSchema(part.get(keyword).get(name)))
			}
		}
		for _, branch := range branches {
			t.enter(branch, func() { t.gather(branch, false, ps) })
		}
	}
}

var dependencyKeywords = []string{"dependentRequired", "dependentSchemas", "dependencies"}

// dependentSchema returns a dependency as a schema, which it may not be if it lists names.
func dependentSchema(n *node) *node {
	if !n.is('[') {
		return n
	}
	return &node{document: n.document, line: n.line, kind: '{', names: []string{"required"}, members: map[string]*node{"required": n}}
}

func (t *translator) addFields(record *node) {
	var all properties
	t.gather(record, true, &all)
	t.format.Fields = make([]format.Field, 0, len(all)) // they must not move
	for _, p := range all {
		if t.format.Index(p.name) >= 0 {
			t.failf(p.at, "%s differs from another property only in letter case, which names of fields ignore", p.name)
		}
		t.format.Fields = append(t.format.Fields, format.Field{Name: p.name, Optional: !p.required})
		t.describe(&t.format.Fields[len(t.format.Fields)-1], p)
	}
	for _, part := range t.parts(record) {
		t.stated[statement{value: part.get("required")}] = true
		// A format can be closed only to what is none of its fields.
		closing := part.get("unevaluatedProperties")
		if len(part.get("properties").keys()) == len(all) {
			closing = cmp.Or(part.get("additionalProperties"), closing)
		}
		if closing.is('f') {
			t.format.Closed, t.stated[statement{value: closing}] = true, true
		}
	}
}

var formatKinds = map[string]format.Kind{"date": format.Date, periodFormat: format.Period}

func (t *translator) describe(f *format.Field, p *property) {
	keyword := func(name string) *node { return first(p.always, name) }
	types := t.typesOf(p.always)
	// In a table, null and absent are one thing, so it passes if either would.
	f.Mandatory = p.required && !slices.Contains(types, "null")
	for i := 0; types == nil && i < len(p.sometimes); i++ {
		types = t.typesOf(t.parts(p.sometimes[i]))
	}
	f.Kind, f.Caption, f.Description = t.kindOf(p, types), keyword("title").string(), keyword("description").string()
	if f.Kind == format.String {
		f.Kind = cmp.Or(formatKinds[keyword("format").string()], f.Kind)
	}
	if longest := keyword("maxLength"); longest.is('0') && f.Kind == format.String {
		if length, _ := strconv.Atoi(longest.text); length > 0 { // else it is left to a rule
			f.Length, t.stated[statement{longest, f}] = length, true
		}
	}
	f.Example = exampleOf(f.Kind, keyword)
}

var valueTypes = map[jsontext.Kind]string{
	'"': "string", '0': "number", 't': "boolean", 'f': "boolean", 'n': "null", '{': "object", '[': "array",
}

// typesOf returns the JSON types that a value of a schema is meant to have, or nil.
func (t *translator) typesOf(parts []*node) (types []string) {
	for _, name := range first(parts, "type").list() {
		types = append(types, name.text)
	}
	for i := 0; types == nil && i < len(parts); i++ {
		part := parts[i]
		for _, value := range slices.Concat(part.get("enum").list(), part.get("const").list()) {
			types = append(types, valueTypes[value.kind])
		}
		for _, branch := range slices.Concat(part.get("anyOf").list(), part.get("oneOf").list()) {
			t.enter(branch, func() { types = append(types, t.typesOf(t.parts(branch))...) })
		}
		if types == nil && slices.ContainsFunc(part.names, func(keyword string) bool { return slices.Contains(numberKeywords, keyword) }) {
			types = []string{"number"}
		}
	}
	return types
}

var kinds = map[string]format.Kind{
	"null": format.Null, "string": format.String, "integer": format.Integer, "number": format.Number, "boolean": format.Boolean,
}

func (t *translator) kindOf(p *property, types []string) (kind format.Kind) {
	for _, name := range types {
		own, ok := kinds[name]
		if !ok {
			t.failf(p.at, "%s has the type %s, but a field is a string, an integer, a number or a boolean", p.name, name)
		}
		if kind, ok = format.CommonKind(kind, own); !ok {
			t.failf(p.at, "%s may be %s, but a field has one type", p.name, strings.Join(types, " or "))
		}
	}
	return cmp.Or(kind, format.String)
}
