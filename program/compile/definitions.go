package compile

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/format"
	fn "github.com/editgo/edit-go/functions"
	"github.com/editgo/edit-go/program"
	"github.com/editgo/edit-go/program/script"
)

// definitions is the text of some files, each in a language that has a front end.
type definitions struct {
	// sources has them by extension.
	sources map[string][]*program.Source
	// defaults has, in EDIT, the programs that only run an imported format.
	defaults []*program.Source
}

// gather reads files, and translates those that need it.
func gather(files []File, reporter *program.Reporter) (*definitions, error) {
	var im imports
	others, err := im.take(files, reporter)
	if err != nil {
		return nil, err
	}
	d := &definitions{sources: map[string][]*program.Source{}}
	for _, file := range others {
		extension := strings.ToLower(filepath.Ext(file.Name))
		if extension == scriptExtension {
			continue // it is read when a definition refers to it
		}
		if extension = cmp.Or(companions[extension], extension); frontEnds[extension] == nil {
			return nil, fmt.Errorf("%s: the name of a definition file ends in %s", file.Name, strings.Join(extensions(), ", "))
		}
		source, err := read(file, reporter)
		if err != nil {
			return nil, err
		}
		source.Refer = referrer(file, files, reporter)
		d.sources[extension] = append(d.sources[extension], source)
	}
	if err := im.addTo(d); err != nil {
		return nil, err
	}
	return d, reporter.Err()
}

func extensions() []string {
	all := slices.Concat(slices.Collect(maps.Keys(frontEnds)), slices.Collect(maps.Keys(companions)), []string{scriptExtension, xmlExtension, ediExtension, gesExtension})
	slices.Sort(all)
	return all
}

// programs returns those that the user wrote. Only if the wanted one is not among them do the defaults count too.
func (d *definitions) programs(wanted string, host []*fn.Function, reporter *program.Reporter) (programs []*program.Program) {
	for _, extension := range slices.Sorted(maps.Keys(d.sources)) {
		programs = append(programs, frontEnds[extension](d.sources[extension], host, reporter)...)
	}
	isWanted := func(p *program.Program) bool { return wanted == "" || strings.EqualFold(p.Name, wanted) }
	if d.defaults == nil || reporter.Failed() || slices.ContainsFunc(programs, isWanted) {
		return programs
	}
	d.sources[editExtension], d.defaults = append(d.sources[editExtension], d.defaults...), nil
	return d.programs(wanted, host, reporter)
}

// Formats returns the formats that files define, in EDIT or by import. It does not analyse their programs.
func Formats(files []File) ([]*format.Format, error) {
	reporter := new(program.Reporter)
	d, err := gather(files, reporter)
	if err != nil {
		return nil, err
	}
	formats := script.Formats(d.sources[editExtension], reporter)
	return formats, reporter.Err()
}
