package openapi

import (
	"cmp"
	"encoding"
	"reflect"
	"strings"
	"time"
)

// A Field is a property of a struct in JSON.
type Field struct {
	Name     string
	Type     reflect.Type
	doc      string
	optional bool
}

// Fields returns those of a struct, with those of the structs that it embeds.
func Fields(t reflect.Type) (fields []Field) {
	for _, f := range reflect.VisibleFields(t) {
		if name, options, _ := strings.Cut(f.Tag.Get("json"), ","); f.IsExported() && !f.Anonymous && name != "-" {
			fields = append(fields, Field{cmp.Or(name, f.Name), f.Type, f.Tag.Get("doc"), strings.Contains(options, "omit")})
		}
	}
	return fields
}

// schema returns the JSON Schema of a type. A type may list its values with a method Enum, or its JSON types with Types.
func (d Description) schema(t reflect.Type) object {
	if t = cmp.Or(d.StandIns[t], t); t.Kind() == reflect.Pointer {
		return object{"anyOf": []object{d.schema(t.Elem()), {"type": "null"}}}
	} else if values, ok := d.Enums[t]; ok {
		return object{"type": "string", "enum": values}
	}
	switch zero := reflect.Zero(t).Interface().(type) {
	case interface{ Enum() []string }:
		return object{"type": "string", "enum": zero.Enum()}
	case interface{ Types() []string }:
		return object{"type": zero.Types()}
	case time.Time:
		return object{"type": "string", "format": "date-time"}
	case encoding.TextMarshaler:
		return object{"type": "string"}
	}
	switch t.Kind() {
	case reflect.String:
		return object{"type": "string"}
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.Int, reflect.Int64:
		return object{"type": "integer", "format": "int64"}
	case reflect.Slice:
		return object{"type": "array", "items": d.schema(t.Elem())}
	case reflect.Map:
		return object{"type": "object", "additionalProperties": d.schema(t.Elem())}
	case reflect.Struct:
		return d.component(t)
	}
	return object{}
}

func (d Description) component(t reflect.Type) object {
	name := strings.ToUpper(t.Name()[:1]) + t.Name()[1:]
	if d.components[name] == nil {
		properties, required := object{}, []string{}
		for _, f := range Fields(t) {
			property := d.schema(f.Type)
			if properties[f.Name] = property; f.doc != "" {
				property["description"] = f.doc
			}
			if !f.optional {
				required = append(required, f.Name)
			}
		}
		d.components[name] = object{"type": "object", "properties": properties, "required": required}
	}
	return object{"$ref": "#/components/schemas/" + name}
}
