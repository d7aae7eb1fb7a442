// Package xmlrules translates record and vertical rules from XML into EDIT.
// The form, which rules.xsd defines, is this project's own.
package xmlrules

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/importers/internal/xmlscan"
)

type element = xmlscan.Element

// Is reports whether an XML definition holds rules.
func Is(data []byte) bool { return xmlscan.RootName(data) == "rules" }

type translator struct {
	edittext.Translation
	err error
}

// EDIT returns the program that a file which Is knows stands for. Its formats are in other files.
func EDIT(fileName string, data []byte) (*edittext.Translation, error) {
	root, err := xmlscan.Parse(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if err := validate(root); err != nil {
		return nil, err
	}
	t, input := &translator{Translation: edittext.Translation{Name: fileName}}, edittext.Name(cmp.Or(root.Get("input"), edittext.DataName))
	t.From(root.Line)
	t.Block("PROGRAM "+name(root, "name"), func() {
		t.Linef("INPUT %s %s;", name(root, "format"), input)
		for _, lookup := range root.All("lookup") {
			if lookup.Get("format") != "" {
				t.line(lookup, "INPUT %s %s;", name(lookup, "format"), name(lookup, "name"))
			}
		}
		t.parameters(root.All("parameter"))
		t.From(root.Line)
		t.Block("STEPS", func() { t.validation(root, input) })
	})
	return &t.Translation, t.err
}

func name(e *element, attribute string) string { return edittext.Name(e.Get(attribute)) }

func (t *translator) line(from *element, line string, args ...any) {
	t.From(from.Line)
	t.Linef(line, args...)
}

// enclosed matches the strings, quoted names and comments that are whole.
var enclosed = regexp.MustCompile(`"[^"]*"|'[^']*'|//.*|(?s:/\*.*?\*/)|` + "`[^`]*`")

// expression returns text of e in which no comment runs on over what follows it.
func (t *translator) expression(e *element, text string) string {
	if t.err == nil && strings.Contains(enclosed.ReplaceAllString(text, " "), "/*") {
		t.err = e.Errorf("a comment in <%s> never closes", e.Name)
	}
	if strings.Contains(text, "//") {
		return text + "\n"
	}
	return text
}

func (t *translator) parameters(parameters []*element) {
	var withDefault []*element
	for _, p := range parameters {
		t.line(p, "PARAMETER %s %s;", name(p, "name"), p.Get("type"))
		if _, ok := p.Attributes["default"]; ok {
			withDefault = append(withDefault, p)
		}
	}
	if withDefault == nil {
		return
	}
	t.Block("PARAMETERSET defaults", func() {
		for _, p := range withDefault {
			value := p.Get("default")
			if kind := p.Get("type"); kind == "STRING" || kind == "DATE" || kind == "PERIOD" {
				value = edittext.Quote(value)
			}
			t.line(p, "%s = %s;", name(p, "name"), value)
		}
	})
}

func (t *translator) validation(root *element, input string) {
	t.Block("VALIDATION "+name(root, "name"), func() {
		t.Linef("INPUT %s;", input)
		for _, lookup := range root.All("lookup") {
			t.line(lookup, "LOOKUP %s;", name(lookup, "name"))
		}
		t.Block("RULES", func() {
			for _, rule := range root.All("record", "vertical") {
				t.rule(rule)
			}
		})
	})
}

func (t *translator) rule(rule *element) {
	if t.From(rule.Line); rule.Name == "record" {
		t.Block("RECORD "+name(rule, "name"), func() { t.body(rule) })
		return
	}
	var keys, transposed []string
	for _, key := range rule.All("key") {
		if keys = append(keys, key.Get("field")); isTransposed(key) {
			transposed = append(transposed, key.Get("field"))
		}
	}
	t.Block("VERTICAL "+name(rule, "name"), func() {
		t.Block("EXPRESSION", func() {
			t.Names("KEYS", keys)
			t.Names("TRKEYS", transposed)
			t.body(rule)
		})
	})
}

func (t *translator) body(rule *element) {
	condition, shown := rule.First("condition"), rule.All("show")
	t.line(condition, "CONDITION %s;", t.expression(condition, condition.Text()))
	if rule.First("message") != nil || shown != nil || rule.Get("severity") != "" {
		message := edittext.Quote(strings.Join(strings.Fields(cmp.Or(rule.First("message"), condition).Text()), " "))
		if severity := rule.Get("severity"); severity != "" {
			message += " SEVERITY " + edittext.Quote(severity)
		}
		values := make([]string, len(shown))
		for i, show := range shown {
			values[i] = t.expression(show, show.Text())
		}
		if shown != nil {
			message += " (" + strings.Join(values, ", ") + ")"
		}
		t.line(cmp.Or(rule.First("show"), rule), "ERRMSG %s;", message)
	}
	for _, branch := range []string{"then", "else"} {
		if assignments := rule.All(branch); assignments != nil {
			t.Block(strings.ToUpper(branch), func() {
				for _, a := range assignments {
					t.line(a, "%s := %s;", a.Get("set"), t.expression(a, a.Get("to")))
				}
			})
		}
	}
}
