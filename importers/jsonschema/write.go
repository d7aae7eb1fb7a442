package jsonschema

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/shopspring/decimal"

	"github.com/editgo/edit-go/format"
)

// An object keeps its members in order.
type object []member

type member struct {
	name  string
	value any
}

func (o *object) addIf(wanted bool, name string, value any) {
	if wanted {
		*o = append(*o, member{name, value})
	}
}

// MarshalJSONTo implements json.MarshalerTo.
func (o object) MarshalJSONTo(e *jsontext.Encoder) error {
	err := e.WriteToken(jsontext.BeginObject)
	for _, m := range o {
		err = cmp.Or(err, e.WriteToken(jsontext.String(m.name)), json.MarshalEncode(e, m.value))
	}
	return cmp.Or(err, e.WriteToken(jsontext.EndObject))
}

func (o object) text() ([]byte, error) {
	text, err := json.Marshal(o, jsontext.WithIndent("  "))
	return append(text, '\n'), err
}

// Write returns the schema, in draft 2020-12, of one record of a format.
func Write(f *format.Format) ([]byte, error) {
	var properties object
	var required, keys []string
	for _, field := range f.Fields {
		isRequired := field.Mandatory || field.Role == format.Identifier
		if properties = append(properties, member{field.Name, fieldSchema(field, isRequired)}); isRequired {
			required = append(required, field.Name)
		}
	}
	for _, key := range f.Keys {
		keys = append(keys, f.Fields[key].Name)
	}
	o := object{{"$schema", "https://json-schema.org/draft/2020-12/schema"}, {"title", f.Name}}
	o.addIf(f.Description != "", "description", f.Description)
	o = append(o, member{"type", "object"}, member{"properties", properties})
	o.addIf(required != nil, "required", required)
	o.addIf(f.Closed, "additionalProperties", false)
	o.addIf(keys != nil, keysKeyword, keys)
	return o.text()
}

var typeNames = map[format.Kind]string{format.Integer: "integer", format.Number: "number", format.Boolean: "boolean"}

func fieldSchema(f format.Field, required bool) (o object) {
	o.addIf(f.Caption != "", "title", f.Caption)
	o.addIf(f.Description != "", "description", f.Description)
	name := cmp.Or(typeNames[f.Kind], "string")
	o.addIf(required, "type", name)
	o.addIf(!required, "type", []string{name, "null"})
	o.addIf(f.Kind == format.Date, "format", "date")
	o.addIf(f.Kind == format.Period, "format", periodFormat)
	o.addIf(f.Kind == format.String && required, "minLength", 1)
	o.addIf(f.Kind == format.String && f.Length > 0, "maxLength", f.Length)
	if f.Kind.Numeric() && f.Length > 0 {
		limit := decimal.New(1, int32(f.Length-f.Decimals))
		o = append(o, member{"exclusiveMinimum", number(limit.Neg())}, member{"exclusiveMaximum", number(limit)})
		o.addIf(f.Kind == format.Number, "multipleOf", number(decimal.New(1, int32(-f.Decimals))))
	}
	o.addIf(f.Example != "", "examples", []any{example(f)})
	return o
}

func number(d decimal.Decimal) jsontext.Value { return jsontext.Value(d.String()) }

// Example returns a record that the schema of a format allows.
func Example(f *format.Format) ([]byte, error) {
	var o object
	for _, field := range f.Fields {
		o = append(o, member{field.Name, example(field)})
	}
	return o.text()
}

var plainExamples = map[format.Kind]string{
	format.Integer: "1", format.Number: "1", format.Boolean: "true", format.Date: "2024-03-15", format.Period: "2024-Q1",
}

func example(f format.Field) any {
	text := cmp.Or(plainExamples[f.Kind], "text")
	switch {
	case f.Example != "":
		text = f.Example
	case f.Kind == format.String && f.Length > 0:
		text = strings.Repeat("x", min(f.Length, len(text)))
	case f.Kind == format.Number && f.Length > 0 && f.Length == f.Decimals:
		text = "0.5"
	}
	value, _ := format.Parse(f.Kind, text) // analysis has checked an example
	if d, ok := value.(decimal.Decimal); ok {
		return number(d)
	}
	return value
}
