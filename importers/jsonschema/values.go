package jsonschema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

var numberKeywords = []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"}

// isText reports whether JSON has the values of a field as strings.
func isText(f *format.Field) bool { return !f.Kind.Numeric() && f.Kind != format.Boolean }

// valueTest returns the condition of a keyword on a field, or none if it asserts nothing of such a value.
func (t *translator) valueTest(schema *node, keyword string, f *format.Field) (fault, condition string) {
	value, subject := schema.get(keyword), edittext.Name(f.Name)
	if isText(f) && f.Kind != format.String {
		subject = `printf("%s", ` + subject + ")"
	}
	switch {
	case keyword == "type":
		return "is not of the right type", typeCondition(value, f)
	case keyword == "enum":
		return enumTest(value.items, f, subject)
	case keyword == "const":
		return enumTest([]*node{value}, f, subject)
	case slices.Contains(numberKeywords, keyword) && f.Kind.Numeric():
		return t.numberTest(schema, keyword, subject)
	case keyword == "minLength" && isText(f) && value.text != "0" && value.text != "1": // no cell is shorter
		return "has fewer than " + value.text + " characters", fmt.Sprintf("length(%s) >= %s", subject, t.number(value))
	case keyword == "maxLength" && isText(f):
		return "has more than " + value.text + " characters", fmt.Sprintf("length(%s) <= %s", subject, t.number(value))
	case keyword == "pattern" && isText(f):
		return "does not match " + value.text, fmt.Sprintf("matches(%s, %s)", subject, edittext.Quote(t.wholeMatch(value)))
	case keyword == "properties" || keyword == "items" || keyword == "prefixItems":
		t.failf(value, "%s has %s, but a format is flat", f.Name, keyword)
	}
	return "", ""
}

func (t *translator) number(value *node) string {
	if !value.is('0') {
		t.failf(value, "a number belongs here")
	}
	return value.text
}

func typeCondition(types *node, f *format.Field) string {
	condition := "FALSE"
	for _, name := range types.list() {
		switch kind := kinds[name.text]; {
		case kind == f.Kind, kind == format.Number && f.Kind == format.Integer, kind == format.String && isText(f):
			return ""
		case kind == format.Integer && f.Kind == format.Number:
			condition = fmt.Sprintf("floor(%s) = %[1]s", edittext.Name(f.Name))
		}
	}
	return condition
}

func enumTest(values []*node, f *format.Field, subject string) (fault, condition string) {
	var constants []string
	for _, v := range values {
		switch {
		case v.is('0') && f.Kind.Numeric(), (v.is('t') || v.is('f')) && f.Kind == format.Boolean:
			constants = append(constants, v.text)
		case v.is('"') && isText(f):
			constants = append(constants, edittext.Quote(v.text))
		}
	}
	switch len(constants) {
	case 0:
		return "is not allowed", "FALSE"
	case 1:
		return "is not " + constants[0], subject + " = " + constants[0]
	}
	return "is none of the allowed values", fmt.Sprintf("in(%s, %s)", subject, strings.Join(constants, ", "))
}

func (t *translator) numberTest(schema *node, keyword, name string) (fault, condition string) {
	value := schema.get(keyword)
	if strings.HasPrefix(keyword, "exclusive") && (value.is('t') || value.is('f')) {
		return "", "" // in draft 4 it changes its neighbour
	}
	limit := t.number(value)
	switch {
	case keyword == "multipleOf":
		return "is no multiple of " + limit, fmt.Sprintf("mod(%s, %s) = 0", name, limit)
	case keyword == "exclusiveMinimum" || keyword == "minimum" && schema.get("exclusiveMinimum").is('t'):
		return "is not above " + limit, name + " > " + limit
	case keyword == "exclusiveMaximum" || keyword == "maximum" && schema.get("exclusiveMaximum").is('t'):
		return "is not below " + limit, name + " < " + limit
	case keyword == "minimum":
		return "is below " + limit, name + " >= " + limit
	}
	return "is above " + limit, name + " <= " + limit
}

// wholeMatch returns the pattern for a whole string in which one of JSON Schema is found anywhere.
func (t *translator) wholeMatch(value *node) string {
	pattern := regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\.`).ReplaceAllStringFunc(value.text, func(escape string) string {
		if len(escape) == len(`\u0000`) {
			return `\x{` + escape[2:] + "}"
		}
		return escape
	})
	if _, err := regexp.Compile(pattern); err != nil || !value.is('"') {
		t.failf(value, "the pattern %s is not supported: it must be in the syntax of RE2, which cannot look ahead or back", value.text)
	}
	if strings.HasPrefix(pattern, "^") && strings.HasSuffix(pattern, "$") && !strings.HasSuffix(pattern, `\$`) && !strings.Contains(pattern, "|") {
		return pattern
	}
	return "(?s:.*)(?:" + pattern + ")(?s:.*)"
}
