package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/editgo/edit-go/edit"
)

// runOptions reads the JSON that edit_run takes.
func runOptions(text string) ([]edit.RunOption, error) {
	var given struct {
		Params       map[string]any
		ParameterSet string `json:"parameter_set"`
		MaxFindings  int    `json:"max_findings"`
		Layouts      map[string]map[string][]string
		All          bool
	}
	decoder := json.NewDecoder(strings.NewReader(cmp.Or(text, "{}")))
	decoder.UseNumber()
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&given); err != nil {
		return nil, fmt.Errorf("the options cannot be read: %w", err)
	}
	options := []edit.RunOption{edit.ParameterSet(given.ParameterSet), edit.MaxFindings(given.MaxFindings)}
	if given.All {
		options = append(options, edit.All())
	}
	for name, value := range given.Params {
		switch value.(type) {
		case []any, map[string]any:
			return nil, fmt.Errorf("parameter %s takes a single value", name)
		}
		options = append(options, edit.Param(name, value))
	}
	for input, layout := range given.Layouts {
		for option, values := range layout {
			options = append(options, edit.Layout(input, option, values...))
		}
	}
	return options, nil
}

// writeOptions reads the form and the JSON that edit_write takes.
func writeOptions(form, text string) ([]edit.WriteOption, error) {
	var header map[string]string
	if err := json.Unmarshal([]byte(cmp.Or(text, "{}")), &header); err != nil {
		return nil, fmt.Errorf("the header cannot be read: %w", err)
	}
	options := []edit.WriteOption{edit.To(form)}
	for name, value := range header {
		options = append(options, edit.Header(name, value))
	}
	return options, nil
}
