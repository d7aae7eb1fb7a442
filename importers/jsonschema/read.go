// Package jsonschema translates a JSON Schema of flat records into a format
// with rules, and a format into a JSON Schema.
//
// What a schema asserts is either checked or refused: no keyword of draft 4 to
// 2020-12 is passed over, but for those that only annotate.
package jsonschema

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// Our own additions to the standard.
const (
	keysKeyword  = "x-keys"
	periodFormat = "sdmx-period"
)

// The limits on references, which may form a cycle or multiply.
const (
	maxDepth  = 100
	maxVisits = 500_000
)

// Is reports whether a JSON definition is a schema: an object with a keyword that says what an instance is.
func Is(text string) bool {
	d := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true))
	if token, err := d.ReadToken(); err != nil || token.Kind() != '{' {
		return false
	}
	for token, err := d.ReadToken(); err == nil && token.Kind() == '"'; token, err = d.ReadToken() {
		name := token.String()
		if slices.Contains([]string{"properties", "items", "$ref", "allOf", "anyOf", "oneOf", "$defs"}, name) {
			return true
		}
		// Other JSON files name their own schema here. An error comes again.
		if value, _ := d.ReadValue(); name == "$schema" && bytes.Contains(value, []byte("json-schema.org")) {
			return true
		}
	}
	return false
}

// A translator turns one schema into a format and its checks.
type translator struct {
	resolver
	format *format.Format
	// stated has the keywords that the format itself stands for.
	stated        map[statement]bool
	depth, visits int
	err           error
}

// A statement is a keyword's value as it applies to a field or, if that is nil, to the record.
type statement struct {
	value *node
	field *format.Field
}

// EDIT returns a format of the given name for a schema, and a program that
// runs it. It calls read for the files that the schema refers to.
func EDIT(name, text string, read func(path string) (string, error)) (*edittext.Translation, error) {
	root, err := parse("", text)
	if err != nil {
		return nil, err
	}
	t := &translator{resolver: resolver{read, map[string]*node{}}, format: &format.Format{Name: name}, stated: map[statement]bool{}}
	record, array := t.findRecord(root)
	t.format.Description = cmp.Or(root.get("description").string(), t.keyword(record, "description").string())
	if t.addFields(record); len(t.format.Fields) == 0 {
		t.failf(record, `the schema has no "properties", so it describes no record`)
	}
	if t.err != nil {
		return nil, t.err
	}
	t.addKeys(t.keyword(record, keysKeyword))
	var checks edittext.Checks
	for _, test := range slices.Concat(t.tests(record, nil), t.arrayTests(array)) {
		checks.Add(test)
	}
	translation := edittext.Translation{Name: name}
	translation.Format(t.format, checks)
	translation.Program(name, name, edittext.Checks{})
	return &translation, t.err
}

func (t *translator) failf(at *node, message string, args ...any) {
	if t.err == nil {
		t.err = at.errorf(message, args...)
	}
}

// enter runs visit on a subschema, unless references have gone too far.
func (t *translator) enter(schema *node, visit func()) {
	if t.visits++; t.depth == maxDepth || t.visits > maxVisits {
		t.failf(schema, "the schema refers to itself, or is over the limit of %d levels or of %d subschemas, counted through references", maxDepth, maxVisits)
	}
	if t.err == nil {
		t.depth++
		visit()
		t.depth--
	}
}

// parts returns a schema and all that holds whenever it does, by $ref and allOf.
func (t *translator) parts(schema *node) (all []*node) {
	t.enter(schema, func() {
		all = []*node{schema}
		if ref := schema.get("$ref"); ref != nil {
			target, err := t.follow(ref)
			if t.err = err; err != nil {
				return
			}
			if all = append(all, t.parts(target)...); ignoresSiblings(schema) {
				all = all[1:]
				return
			}
		}
		for _, part := range schema.get("allOf").list() {
			all = append(all, t.parts(part)...)
		}
	})
	return all
}

// ignoresSiblings reports whether a schema is of a draft before 2019-09, in which $ref stands alone.
func ignoresSiblings(schema *node) bool {
	return strings.Contains(schema.root.get("$schema").string(), "/draft-0")
}

// keyword returns the first value that the parts of a schema give a keyword, or nil.
func (t *translator) keyword(schema *node, name string) *node { return first(t.parts(schema), name) }

func first(parts []*node, keyword string) *node {
	for _, part := range parts {
		if value := part.get(keyword); value != nil {
			return value
		}
	}
	return nil
}

// findRecord returns the schema of one record, and the parts of the array of them, if that is what
// the root describes. An object that only wraps the record in one property is passed over.
func (t *translator) findRecord(root *node) (record *node, array []*node) {
	record = root
	if items := t.keyword(root, "items"); items != nil {
		record, array = items, t.parts(root)
	}
	if outer := t.keyword(record, "properties"); len(outer.keys()) == 1 {
		if inner := outer.get(outer.names[0]); t.keyword(inner, "properties") != nil {
			return inner, array
		}
	}
	return record, array
}

func (t *translator) addKeys(names *node) {
	for _, name := range names.list() {
		i := t.format.Index(name.text)
		if i < 0 {
			t.failf(name, "the key %s is no property", name.text)
			return
		}
		t.format.Keys = append(t.format.Keys, i)
	}
}
