package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
)

func needsFiles(cmd *cobra.Command, files []string) error {
	if len(files) == 0 {
		return fmt.Errorf("name a definition file: edit %s", cmd.Use)
	}
	return nil
}

// programFlag chooses among the programs in the definition files.
type programFlag struct{ name string }

func (f *programFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.name, "program", "", "the `NAME` of the program, if the files define several")
}

func (f *programFlag) compile(files []string) (*edit.Program, error) {
	prog, err := edit.Compile(append(definitionFiles(files), edit.Choose(f.name))...)
	if errors.Is(err, edit.ErrNoProgram) {
		err = fmt.Errorf("%w (see --program)", err)
	}
	return prog, err
}

// parameterFlags gives a program's parameters their values.
type parameterFlags struct {
	values []string
	set    string
}

func (f *parameterFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.values, "param", nil, "give a parameter a value: `NAME=VALUE`")
	cmd.Flags().StringVar(&f.set, "parameter-set", "", "take the other parameters from the set of this `NAME`, not from the first")
}

func (f *parameterFlags) options() ([]edit.RunOption, error) {
	options := []edit.RunOption{edit.ParameterSet(f.set)}
	for _, pair := range f.values {
		name, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("--param takes NAME=VALUE, not %q", pair)
		}
		options = append(options, edit.Param(name, value))
	}
	return options, nil
}

// A byteSize is a flag such as 2GB.
type byteSize int64

func (s *byteSize) Type() string { return "size" }

func (s *byteSize) String() string {
	if *s == 0 {
		return "" // the help then shows no default
	}
	return humanize.Bytes(uint64(*s))
}

func (s *byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if *s = byteSize(bytes); err != nil || *s <= 0 {
		return errors.New("it takes a size such as 500MB or 2GB")
	}
	return nil
}
