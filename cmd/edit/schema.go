package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/jsonschema"
)

func schemaCommand() *cobra.Command {
	var name string
	var example bool
	cmd := &cobra.Command{
		Use:   "schema FILE...",
		Short: "Print the JSON Schema of a format",
		Args:  needsFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			formats, err := edit.Formats(definitionFiles(files)...)
			if err != nil {
				return err
			}
			f, err := chooseFormat(formats, name)
			if err != nil {
				return err
			}
			write := jsonschema.Write
			if example {
				write = jsonschema.Example
			}
			text, err := write(f)
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&name, "format", "", "the `NAME` of the format, if not the first")
	cmd.Flags().BoolVar(&example, "example", false, "print a valid record, and not the schema")
	return cmd
}

func chooseFormat(formats []*format.Format, name string) (*format.Format, error) {
	var names []string
	for _, f := range formats {
		if names = append(names, f.Name); name == "" || strings.EqualFold(f.Name, name) {
			return f, nil
		}
	}
	if names == nil {
		return nil, errors.New("the files define no format")
	}
	return nil, fmt.Errorf("there is no format %q; there are %s", name, strings.Join(names, ", "))
}
