package compile

import (
	"bytes"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/importers/jsonschema"
	"github.com/editgo/edit-go/importers/sdmx/structure"
	"github.com/editgo/edit-go/importers/xmlrules"
	"github.com/editgo/edit-go/program"
)

// The extensions of definitions that are translated. A .json file may also be VTL's.
const (
	xmlExtension  = ".xml"
	jsonExtension = ".json"
	ediExtension  = ".edi"
	gesExtension  = ".ges"
)

// An imported definition is in the EDIT language, and knows where it came from.
type imported struct {
	*edittext.Translation
	origin *program.Source
}

// imports gathers the outside definitions among some files.
type imports struct {
	translated []imported
	// structures has those of all the SDMX messages, the first of which is message.
	structures structure.Set
	message    *program.Source
}

// Imports translates SDMX structure messages, JSON Schemas and rules in XML.
func Imports(files []File) (translations []*edittext.Translation, err error) {
	var im imports
	reporter := new(program.Reporter)
	others, err := im.take(files, reporter)
	switch {
	case err != nil:
		return nil, err
	case reporter.Failed():
		return nil, reporter.Err()
	case others != nil:
		return nil, fmt.Errorf("%s is no SDMX structure message, JSON Schema or file of rules in XML", others[0].Name)
	}
	if err := im.translateStructures(); err != nil {
		return nil, err
	}
	if im.structures.HasTransformations() {
		sources, err := im.vtlSources()
		if err != nil {
			return nil, err
		}
		for _, source := range sources {
			im.translated[len(im.translated)-1].Attach(stem(source.Name)+filepath.Ext(source.Name), []byte(source.Text))
		}
	}
	for _, i := range im.translated {
		translations = append(translations, i.Translation)
	}
	return translations, nil
}

// take reads the outside definitions among files, and returns the other files.
func (im *imports) take(files []File, reporter *program.Reporter) (others []File, err error) {
	for _, file := range files {
		taken := false
		switch strings.ToLower(filepath.Ext(file.Name)) {
		case xmlExtension:
			taken, err = true, im.takeXML(file)
		case ediExtension, gesExtension:
			taken, err = true, im.takeGESMES(file)
		case jsonExtension:
			taken, err = im.takeJSON(file, files, reporter)
		}
		if err != nil {
			return nil, err
		}
		if !taken {
			others = append(others, file)
		}
	}
	return others, nil
}

func (im *imports) takeXML(file File) error {
	data, err := readAll(file) // XML names its own encoding
	if err != nil {
		return unreadable(file, err)
	}
	source := &program.Source{Name: file.Name, Text: lineEnds.Replace(string(data))}
	if xmlrules.Is(data) {
		translation, err := xmlrules.EDIT(stem(file.Name), data)
		return im.add(source, translation, err)
	}
	return im.addMessage(source, data, im.structures.Read)
}

func (im *imports) takeGESMES(file File) error {
	data, err := readAll(file) // GESMES names its own encoding
	if err != nil {
		return unreadable(file, err)
	}
	return im.addMessage(&program.Source{Name: file.Name}, data, im.structures.ReadGESMES)
}

func (im *imports) addMessage(source *program.Source, data []byte, read func(io.Reader) error) error {
	if im.message == nil {
		im.message = source
	}
	if err := read(bytes.NewReader(data)); err != nil {
		return fmt.Errorf("%s: %w", source.Name, err)
	}
	return nil
}

func (im *imports) takeJSON(file File, given []File, reporter *program.Reporter) (taken bool, err error) {
	source, err := read(file, reporter)
	switch {
	case err != nil:
		return false, err
	case structure.IsJSON(source.Text):
		return false, fmt.Errorf("%s: SDMX structures in JSON are not read; give them as SDMX-ML", file.Name)
	case !jsonschema.Is(source.Text):
		return false, nil
	}
	translation, err := jsonschema.EDIT(stem(file.Name), source.Text, func(path string) (string, error) {
		referred, err := referrer(file, given, reporter)(path)
		if err != nil {
			return "", err
		}
		return referred.Text, nil
	})
	return true, im.add(source, translation, err)
}

// stem returns a plain name for what a file defines: city for city.schema.json.
func stem(file string) string {
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	return edittext.Identifier(name)
}

func (im *imports) add(origin *program.Source, translation *edittext.Translation, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", origin.Name, err)
	}
	im.translated = append(im.translated, imported{translation, origin})
	return nil
}

// translateStructures makes one translation of all the SDMX messages together.
func (im *imports) translateStructures() error {
	if im.message == nil {
		return nil
	}
	translation, err := im.structures.EDIT(stem(im.message.Name))
	return im.add(im.message, translation, err)
}

// vtlSources returns the SDMX messages as VTL's structures and, if they have one, a script.
func (im *imports) vtlSources() ([]*program.Source, error) {
	structures, err := im.structures.VTLStructures()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", im.message.Name, err)
	}
	sources := []*program.Source{{Name: im.message.Name + jsonExtension, Text: string(structures)}}
	if script := im.structures.VTLScript(); script != "" {
		sources = append(sources, &program.Source{Name: im.message.Name + vtlExtension, Text: lineEnds.Replace(script)})
	}
	return sources, nil
}

// addTo adds the translations to the user's own definitions. SDMX messages serve the languages that those are in.
func (im *imports) addTo(d *definitions) error {
	if im.message != nil && (d.sources[vtlExtension] != nil || im.structures.HasTransformations()) {
		sources, err := im.vtlSources()
		if err != nil {
			return err
		}
		if d.sources[vtlExtension] = append(d.sources[vtlExtension], sources...); d.sources[editExtension] == nil && im.translated == nil {
			return nil
		}
	}
	if err := im.translateStructures(); err != nil {
		return err
	}
	for _, i := range im.translated {
		d.sources[editExtension] = append(d.sources[editExtension], i.source(i.Definitions(), i.Origin))
		if programs := i.DefaultPrograms(); programs != "" {
			d.defaults = append(d.defaults, i.source(programs, func(int) int { return 0 }))
		}
	}
	return nil
}

// source returns some text of an import, whose mistakes are shown in the file that it came from where they can be.
func (i imported) source(text string, originalLine func(offset int) int) *program.Source {
	return &program.Source{
		Name: i.origin.Name + " (as EDIT)", Text: text,
		Refer: func(name string) (*program.Source, error) {
			return &program.Source{Name: name, Text: string(i.Files[name])}, nil
		},
		Origin: func(at program.Span) program.Span {
			line, lines := originalLine(at.Start), slices.Collect(strings.Lines(i.origin.Text))
			if line == 0 || line > len(lines) {
				return at
			}
			start := len(strings.Join(lines[:line-1], ""))
			if within := strings.Index(lines[line-1], at.Text()); within >= 0 && at.End-at.Start > 1 {
				return program.Span{Source: i.origin, Start: start + within, End: start + within + at.End - at.Start}
			}
			start += len(lines[line-1]) - len(strings.TrimLeft(lines[line-1], " \t"))
			return program.Span{Source: i.origin, Start: start, End: start + len(strings.TrimSpace(lines[line-1]))}
		},
	}
}
