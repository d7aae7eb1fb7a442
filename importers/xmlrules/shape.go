package xmlrules

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A shape is what rules.xsd allows an element, but for the order of its children.
type shape struct {
	required, optional []string
	children           []string
	hasText            bool
}

var body = []string{"condition", "message", "show", "then", "else"}

var shapes = map[string]shape{
	"rules":     {required: []string{"name", "format"}, optional: []string{"input"}, children: []string{"parameter", "lookup", "record", "vertical"}},
	"parameter": {required: []string{"name", "type"}, optional: []string{"default"}},
	"lookup":    {required: []string{"name"}, optional: []string{"format"}},
	"record":    {required: []string{"name"}, optional: []string{"severity"}, children: body},
	"vertical":  {required: []string{"name"}, optional: []string{"severity"}, children: append([]string{"key"}, body...)},
	"key":       {required: []string{"field"}, optional: []string{"transposed"}},
	"condition": {hasText: true},
	"message":   {hasText: true},
	"show":      {hasText: true},
	"then":      {required: []string{"set", "to"}},
	"else":      {required: []string{"set", "to"}},
}

var choices = map[string][]string{
	"severity":   {"Error", "Warning", "Info"},
	"type":       {"STRING", "NUMBER", "DOUBLE", "BOOLEAN", "DATE", "PERIOD"},
	"transposed": {"true", "false", "1", "0"},
}

// validate refuses what the form does not have, so that no misspelt rule is passed over.
func validate(e *element) error {
	s := shapes[e.Name]
	if err := validateAttributes(e, s); err != nil {
		return err
	}
	for _, child := range e.Children {
		if !slices.Contains(s.children, child.Name) {
			return child.Errorf("<%s> does not belong in <%s>, which takes %s", child.Name, e.Name, cmp.Or(strings.Join(s.children, ", "), "no elements"))
		}
		if err := validate(child); err != nil {
			return err
		}
	}
	switch isRule := e.Name == "record" || e.Name == "vertical"; {
	case s.hasText && e.Text() == "":
		return e.Errorf("<%s> is empty", e.Name)
	case !s.hasText && e.Text() != "":
		return e.Errorf("<%s> takes no text", e.Name)
	case isRule && (len(e.All("condition")) != 1 || len(e.All("message")) > 1):
		return e.Errorf("a rule has one <condition>, and at most one <message>")
	case e.Name == "vertical" && !slices.ContainsFunc(e.All("key"), isTransposed):
		return e.Errorf(`a vertical rule needs a <key> with transposed="true"`)
	}
	return nil
}

func validateAttributes(e *element, s shape) error {
	known := slices.Concat(s.required, s.optional)
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		switch value := e.Attributes[name]; {
		case strings.HasPrefix(name, ":"):
		case !slices.Contains(known, name):
			return e.Errorf("<%s> has no attribute %s; it has %s", e.Name, name, cmp.Or(strings.Join(known, ", "), "none"))
		case choices[name] != nil && !slices.Contains(choices[name], value):
			return e.Errorf("%s is one of %s, not %q", name, strings.Join(choices[name], ", "), value)
		}
	}
	for _, name := range s.required {
		if e.Get(name) == "" {
			return e.Errorf("<%s> needs the attribute %s", e.Name, name)
		}
	}
	return nil
}

func isTransposed(key *element) bool {
	return key.Get("transposed") == "true" || key.Get("transposed") == "1"
}
