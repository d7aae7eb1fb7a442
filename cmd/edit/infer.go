package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers/edittext"
)

func inferCommand() *cobra.Command {
	var name string
	var options []string
	cmd := &cobra.Command{
		Use:     "infer FILE",
		Short:   "Draft a format from a data file",
		Example: "  edit infer firms.csv > firms.edit",
		Args:    needsOne("data file"),
		RunE: func(cmd *cobra.Command, files []string) error {
			layout, err := parseLayout(options)
			if err != nil {
				return err
			}
			stem, _, _ := strings.Cut(filepath.Base(files[0]), ".")
			input := edit.Path(files[0])
			if files[0] == "-" {
				stem, input = "data", edit.Reader(cmd.InOrStdin())
			}
			f, err := edit.Infer(cmd.Context(), cmp.Or(name, edittext.Identifier(stem)), input, layout)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), edittext.Format(f))
			return err
		},
	}
	cmd.Flags().StringVar(&name, "name", "", "the `NAME` of the format, if not that of the file")
	cmd.Flags().StringArrayVar(&options, "layout", nil, "settle the layout: `OPTION=VALUE`, as in encoding=windows-1252")
	return cmd
}

func needsOne(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("name one %s: edit %s", what, cmd.Use)
		}
		return nil
	}
}

func parseLayout(pairs []string) (layout format.Layout, err error) {
	values := map[string][]string{}
	for _, pair := range pairs {
		option, value, ok := strings.Cut(pair, "=")
		if !ok {
			return layout, fmt.Errorf("--layout takes OPTION=VALUE, not %q", pair)
		}
		values[option] = append(values[option], value)
		if err := layout.Set(option, values[option]...); err != nil {
			return layout, err
		}
	}
	return layout, nil
}
