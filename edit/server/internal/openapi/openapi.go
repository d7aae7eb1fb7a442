// Package openapi describes operations in OpenAPI 3.1, from the Go types that they take and give.
package openapi

import (
	"reflect"
	"strings"
)

type object = map[string]any

// An Operation is one method on one path.
type Operation struct {
	Method, Path, ID, Summary string
	// Role is the least that it needs, and Public is set if that is none.
	Role   string
	Public bool
	// Query, Body and Result are nil where it has none in JSON.
	Query, Body, Result  reflect.Type
	TakesFile, GivesFile bool
}

// A Description is an API.
type Description struct {
	Title, Version, URL string
	// Cookie names the one that holds a session.
	Cookie string
	// Problem is the body of every failure.
	Problem reflect.Type
	// StandIns has, for a type that holds raw JSON, the type that the JSON was made from.
	StandIns map[reflect.Type]reflect.Type
	// Enums has the values of the types that have no method Enum to list them.
	Enums      map[reflect.Type][]string
	Operations []Operation

	components object
}

// Document returns the description, ready to be written as JSON.
func (d Description) Document() map[string]any {
	d.components = object{}
	paths := map[string]object{}
	for _, o := range d.Operations {
		if paths[o.Path] == nil {
			paths[o.Path] = object{}
		}
		paths[o.Path][strings.ToLower(o.Method)] = d.operation(o)
	}
	return object{
		"openapi": "3.1.0", "info": object{"title": d.Title, "version": d.Version},
		"servers": []object{{"url": d.URL}}, "paths": paths,
		"security": []object{{"token": []string{}}, {"session": []string{}}},
		"components": object{"schemas": d.components, "securitySchemes": object{
			"token":   object{"type": "http", "scheme": "bearer"},
			"session": object{"type": "apiKey", "in": "cookie", "name": d.Cookie},
		}},
	}
}

func (d Description) operation(o Operation) object {
	file := object{"application/octet-stream": object{"schema": object{"type": "string", "format": "binary"}}}
	responses := object{"default": object{"description": "It was refused, or could not be done.", "content": d.content(d.Problem)}}
	described := object{
		"operationId": o.ID, "summary": o.Summary, "description": "Who may: " + o.Role + ".", "x-role": o.Role,
		"parameters": d.parameters(o), "responses": responses,
	}
	if o.Public {
		described["security"] = []object{}
	}
	if o.TakesFile {
		described["requestBody"] = object{"required": true, "content": file}
	} else if o.Body != nil {
		described["requestBody"] = object{"required": true, "content": d.content(o.Body)}
	}
	switch {
	case o.GivesFile:
		responses["200"] = object{"description": "The file.", "content": object{"*/*": file["application/octet-stream"]}}
	case o.Result != nil:
		responses["200"] = object{"description": "Done.", "content": d.content(o.Result)}
	default:
		responses["204"] = object{"description": "Done."}
	}
	return described
}

func (d Description) content(t reflect.Type) object {
	return object{"application/json": object{"schema": d.schema(t)}}
}

func (d Description) parameters(o Operation) []object {
	parameters := []object{}
	for part := range strings.SplitSeq(o.Path, "/") {
		if name := strings.Trim(part, "{}"); name != part {
			parameters = append(parameters, object{"name": name, "in": "path", "required": true, "schema": object{"type": "string"}})
		}
	}
	if o.Query == nil {
		return parameters
	}
	for _, f := range Fields(o.Query) {
		p := object{"name": f.Name, "in": "query", "required": !f.optional, "description": f.doc, "schema": d.schema(f.Type)}
		if f.Type.Kind() == reflect.Map {
			p["style"], p["explode"] = "deepObject", true
		}
		parameters = append(parameters, p)
	}
	return parameters
}
