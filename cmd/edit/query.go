package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

type queryFlags struct {
	inputs inputFlags
	engine engineFlags
	form   formFlags
	out    string
}

func queryCommand() *cobra.Command {
	var f queryFlags
	cmd := &cobra.Command{
		Use:   "query SELECT [FILE...] --input NAME=PATH...",
		Short: "Run one SELECT on data files",
		Long: "Run one SELECT on data files, and print its rows as CSV.\n\n" +
			"An input takes the format of its name in the definition files. With none, its types are inferred.",
		Example: `  edit query "SELECT COUNTRY, count(*) AS N FROM firms GROUP BY COUNTRY" --input firms=firms.csv`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return fmt.Errorf("give a SELECT in quotes: edit %s", cmd.Use)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.query(cmd, args[0], args[1:]) },
	}
	f.inputs.addTo(cmd)
	f.engine.addTo(cmd)
	f.form.addTo(cmd)
	cmd.Flags().StringVar(&f.out, "out", "", "write the rows to this `PATH`: a file if it has an extension, and otherwise a folder")
	return cmd
}

func (f *queryFlags) query(cmd *cobra.Command, sql string, files []string) error {
	inputs, options, err := f.inputs.parse(cmd.InOrStdin())
	if err != nil {
		return err
	}
	options = append(options, edit.Definitions(definitionFiles(files)...))
	engine, err := f.engine.open()
	if err != nil {
		return err
	}
	defer engine.Close()
	res, err := engine.Query(cmd.Context(), sql, inputs, options...)
	if err != nil {
		return err
	}
	defer res.Close()
	switch rows, form := res.Dataset(edit.QueryResult), f.form.options(); {
	case f.out == "":
		err = rows.Write(cmd.Context(), cmd.OutOrStdout(), form...)
	case filepath.Ext(f.out) != "":
		err = rows.WriteFile(cmd.Context(), f.out, form...)
	default:
		err = res.WriteDir(cmd.Context(), f.out, form...)
	}
	if err != nil || res.Status() != edit.Failed && res.Notes() == nil {
		return err
	}
	// Standard output has only the rows.
	if err := report.Terminal(cmd.ErrOrStderr(), res, report.Options{}); err != nil || res.Status() != edit.Failed {
		return err
	}
	return exitError(exitFailed)
}
