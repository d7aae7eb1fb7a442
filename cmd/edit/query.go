package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

func queryCommand() *cobra.Command {
	var f runFlags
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
	f.files.addTo(cmd)
	flags, ofRun := cmd.Flags(), runCommand().Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, ofRun.Lookup("input").Usage)
	flags.StringArrayVar(&f.layouts, "layout", nil, ofRun.Lookup("layout").Usage)
	flags.StringVar(&f.memory, "memory", "", ofRun.Lookup("memory").Usage)
	flags.IntVar(&f.threads, "threads", 0, ofRun.Lookup("threads").Usage)
	flags.StringVar(&f.out, "out", "", "write the rows to this `PATH`: a file if it has an extension, and otherwise a folder")
	return cmd
}

func (f *runFlags) query(cmd *cobra.Command, sql string, files []string) error {
	inputs, err := parseInputs(f.inputs, cmd.InOrStdin())
	if err != nil {
		return err
	}
	options, err := f.runOptions()
	if err != nil {
		return err
	}
	for _, file := range files {
		options = append(options, edit.Definitions(edit.File(file)))
	}
	engine, err := f.open()
	if err != nil {
		return err
	}
	defer engine.Close()
	res, err := engine.Query(cmd.Context(), sql, inputs, options...)
	if err != nil {
		return err
	}
	defer res.Close()
	switch rows, form := res.Dataset(edit.QueryResult), f.files.writeOptions(); {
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
