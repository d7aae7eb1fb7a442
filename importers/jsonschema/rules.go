package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

// A test is a rule whose condition is never unknown.
type test = edittext.Rule

// unsupportedOnRecords assert what no rule on fields can.
var unsupportedOnRecords = []string{
	"patternProperties", "propertyNames", "minProperties", "maxProperties", "additionalProperties", "unevaluatedProperties", "enum", "const",
}

// tests returns what a schema asserts of a field that is not empty or, if that is nil, of a record.
func (t *translator) tests(schema *node, f *format.Field) (all []test) {
	// The record is at depth 0 and its properties at 1. Anything deeper is inside a combination.
	always := t.depth == 0 || f != nil && t.depth == 1
	for _, part := range t.parts(schema) {
		if part.is('f') {
			all = append(all, newTest(part, f, "forbidden", "is not allowed", "FALSE"))
		} else if !part.is('t') && !part.is('{') {
			t.failf(part, "a schema belongs here: an object, true or false")
		}
		for _, keyword := range part.names {
			switch value := part.get(keyword); {
			case always && t.stated[statement{value, f}]:
			case keyword == "$dynamicRef" || keyword == "$recursiveRef":
				t.failf(value, "%s is not supported", keyword)
			case slices.Contains([]string{"anyOf", "oneOf", "not", "if"}, keyword):
				t.enter(value, func() { all = append(all, t.combination(part, keyword, f)) })
			case f == nil:
				t.enter(value, func() { all = append(all, t.recordTests(keyword, value)...) })
			default:
				if fault, condition := t.valueTest(part, keyword, f); condition != "" {
					all = append(all, newTest(value, f, keyword, fault, condition))
				}
			}
		}
	}
	return all
}

func newTest(at *node, f *format.Field, keyword, fault, condition string) test {
	r := test{Name: keyword, Message: "the record " + fault, Condition: condition}
	if f != nil {
		r.Name, r.Message, r.Shown = f.Name+"_"+keyword, f.Name+" "+fault, []string{f.Name}
	}
	if at.path == "" {
		r.Line = at.line
	}
	return r
}

// whole returns the condition that a schema holds, in brackets, and adds its fields to those shown.
func (t *translator) whole(schema *node, f *format.Field, shown *[]string) string {
	if schema == nil {
		return "TRUE"
	}
	var conditions []string
	t.enter(schema, func() {
		for _, test := range t.tests(schema, f) {
			conditions = append(conditions, "("+test.Condition+")")
			for _, name := range test.Shown {
				if !slices.Contains(*shown, name) {
					*shown = append(*shown, name)
				}
			}
		}
	})
	if len(conditions) > 1 {
		return "(" + strings.Join(conditions, " AND ") + ")"
	}
	return cmp.Or(strings.Join(conditions, ""), "TRUE")
}

func (t *translator) combination(schema *node, keyword string, f *format.Field) (r test) {
	value := schema.get(keyword)
	var shown, each []string
	for _, branch := range value.list() {
		each = append(each, t.whole(branch, f, &shown))
	}
	switch {
	case each == nil:
		t.failf(value, "%s needs a schema", keyword)
	case keyword == "anyOf":
		r = newTest(value, f, keyword, "fits none of its alternatives", "("+strings.Join(each, " OR ")+")")
	case keyword == "oneOf":
		r = newTest(value, f, keyword, "does not fit exactly one of its alternatives", "if("+strings.Join(each, ", 1, 0) + if(")+", 1, 0) = 1")
	case keyword == "not":
		r = newTest(value, f, keyword, "fits a schema that it must not", "NOT "+each[0])
	default:
		condition := fmt.Sprintf("if(%s, %s, %s)", each[0], t.whole(schema.get("then"), f, &shown), t.whole(schema.get("else"), f, &shown))
		r = newTest(value, f, keyword, "does not fit the schema for its case", condition)
	}
	r.Shown = shown
	return r
}

func (t *translator) field(name string) *format.Field { return &t.format.Fields[t.format.Index(name)] }

func (t *translator) recordTests(keyword string, value *node) (all []test) {
	switch {
	case keyword == "properties":
		for _, name := range value.names {
			for _, test := range t.tests(value.get(name), t.field(name)) {
				test.Condition = edittext.IfGiven(name, test.Condition)
				all = append(all, test)
			}
		}
	case keyword == "required":
		for _, name := range value.list() {
			all = append(all, newTest(name, t.field(name.text), keyword, "is empty", "NOT isNull("+edittext.Name(name.text)+")"))
		}
	case slices.Contains(dependencyKeywords, keyword):
		for _, name := range value.names {
			shown := []string{name}
			condition := edittext.IfGiven(name, t.whole(dependentSchema(value.get(name)), nil, &shown))
			test := newTest(value, t.field(name), keyword, "is given without what must go with it", condition)
			test.Shown = shown
			all = append(all, test)
		}
	case keyword == "type":
		if !slices.ContainsFunc(value.list(), func(name *node) bool { return name.text == "object" }) {
			all = append(all, newTest(value, nil, keyword, "is an object, which the schema does not allow", "FALSE"))
		}
	case strings.HasSuffix(keyword, "Properties") && (value.is('t') || value.is('{') && value.names == nil): // it asserts nothing
	case slices.Contains(unsupportedOnRecords, keyword):
		t.failf(value, "%s is not supported here", keyword)
	}
	return all
}

// arrayTests returns what the schema of an array asserts of all the records together.
func (t *translator) arrayTests(parts []*node) (all []test) {
	var fields []string
	for _, f := range t.format.Fields {
		fields = append(fields, edittext.Name(f.Name))
	}
	for _, part := range parts {
		for _, keyword := range part.names {
			value := part.get(keyword)
			r := newTest(value, nil, keyword, "", "")
			switch {
			case keyword == "minItems":
				r.Message, r.Condition = "there are fewer than "+value.text+" records", fmt.Sprintf("count(%s) >= %s", fields[0], t.number(value))
			case keyword == "maxItems":
				r.Message, r.Condition = "there are more than "+value.text+" records", fmt.Sprintf("count(%s) <= %s", fields[0], t.number(value))
			case keyword == "uniqueItems" && value.is('t'):
				r.Message, r.Condition = "some records are alike in every field", "isUnique("+strings.Join(fields, ", ")+")"
			case value == first(parts, "items"):
			case slices.Contains([]string{"items", "prefixItems", "contains", "anyOf", "oneOf", "not", "if", "enum", "const"}, keyword):
				t.failf(value, "%s is not supported here", keyword)
			}
			if r.OnDataset = true; r.Condition != "" {
				all = append(all, r)
			}
		}
	}
	return all
}
