package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/remote"
)

// A routeTable is one [[route]] of a routes file.
type routeTable struct {
	Dataset        string                    `toml:"dataset"`
	Countries      []string                  `toml:"countries"`
	Formats        []string                  `toml:"formats"`
	Definitions    []string                  `toml:"definitions"`
	Program        string                    `toml:"program"`
	Input          string                    `toml:"input"`
	Inputs         map[string]string         `toml:"inputs"`
	Params         map[string]any            `toml:"params"`
	ParameterSet   string                    `toml:"parameter-set"`
	Layout         map[string]map[string]any `toml:"layout"`
	MaxFindings    int                       `toml:"max-findings"`
	RejectWarnings bool                      `toml:"reject-warnings"`
	Lang           string                    `toml:"lang"`
}

// ReadRoutes reads a routes file, which docs/inbox.md describes. It compiles
// the programs, and rehearses each route on an engine.
func ReadRoutes(ctx context.Context, path string, engine *edit.Engine) ([]Route, error) {
	tables, err := readTables(path)
	if err != nil {
		return nil, err
	}
	routes := make([]Route, len(tables))
	for i, table := range tables {
		if routes[i], err = table.route(filepath.Dir(path)); err == nil {
			err = routes[i].Rehearse(ctx, engine)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: route %d: %w", path, i+1, err)
		}
	}
	return routes, nil
}

func readTables(path string) ([]routeTable, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var content struct {
		Routes []routeTable `toml:"route"`
	}
	err = toml.NewDecoder(importers.NewText(file, nil)).DisallowUnknownFields().Decode(&content)
	if mistake, ok := errors.AsType[*toml.DecodeError](err); ok {
		// Its own account quotes the lines around, in which a URL may have a password.
		message, key := strings.TrimPrefix(mistake.Error(), "toml: "), strings.Join(mistake.Key(), ".")
		if _, ok := errors.AsType[*toml.StrictMissingError](err); ok {
			message = key + " is not a setting"
		} else if strings.HasPrefix(message, "cannot ") { // the rest is about Go's types
			message = "this is the wrong kind of value; text goes in quotes, a list in [ ], and each route under [[route]]"
		}
		row, column := mistake.Position()
		return nil, fmt.Errorf("%s:%d:%d: %s", path, row, column, message)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	} else if len(content.Routes) == 0 {
		return nil, fmt.Errorf("%s: it has no [[route]]", path)
	}
	return content.Routes, nil
}

func (t routeTable) route(folder string) (r Route, err error) {
	r = Route{
		Pattern: Pattern{t.Dataset, t.Countries, t.Formats},
		Input:   t.Input, Params: map[string]string{}, RejectWarnings: t.RejectWarnings,
		Options: []edit.RunOption{edit.ParameterSet(t.ParameterSet), edit.MaxFindings(t.MaxFindings)},
		Report:  report.Options{Lang: t.Lang, RuleLanguage: report.RuleLanguage(t.Definitions...)},
	}
	for name, value := range t.Params {
		values := texts(value)
		if len(values) != 1 {
			return r, fmt.Errorf("the parameter %s takes one value", name)
		}
		r.Params[name] = values[0]
	}
	for input, options := range t.Layout {
		for option, value := range options {
			r.Options = append(r.Options, edit.Layout(input, option, texts(value)...))
		}
	}
	for name, path := range t.Inputs {
		if err := cmp.Or(checkPlaceholders(path), checkExists(folder, path)); err != nil {
			return r, fmt.Errorf("input %s: %w", name, err)
		}
	}
	r.Inputs = func(_ context.Context, file Name) (edit.Inputs, error) {
		inputs := edit.Inputs{}
		for name, path := range t.Inputs {
			inputs[name] = edit.Path(within(folder, file.Expand(path)))
		}
		return inputs, nil
	}

	if len(t.Definitions) == 0 {
		return r, errors.New(`it needs definitions, as in definitions = ["rules.edit"]`)
	}
	sources := []edit.Source{edit.Choose(t.Program)}
	for _, path := range t.Definitions {
		sources = append(sources, edit.File(within(folder, path)))
	}
	r.Program, err = edit.Compile(sources...)
	return r, err
}

// texts returns a value, or each in a list, as it would be typed on the command line.
func texts(value any) (all []string) {
	list, ok := value.([]any)
	if !ok {
		return []string{fmt.Sprint(value)}
	}
	for _, item := range list {
		all = append(all, fmt.Sprint(item))
	}
	return all
}

func within(folder, path string) string {
	if remote.IsURL(path) || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// checkExists looks for an input, if its path names one local file.
func checkExists(folder, path string) error {
	if remote.IsURL(path) || strings.ContainsAny(path, "{*?[#") {
		return nil
	}
	_, err := os.Stat(within(folder, path))
	return err
}
