package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/sqlgen"
)

func sqlCommand() *cobra.Command {
	var program programFlag
	var parameters parameterFlags
	var dialect string
	names := sqlgen.DialectNames()
	cmd := &cobra.Command{
		Use:   "sql FILE...",
		Short: "Print the SQL that a program comes down to",
		Args:  needsFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			chosen := sqlgen.DialectNamed(dialect)
			if chosen == nil {
				return fmt.Errorf("--dialect takes %s, not %q", strings.Join(names, " or "), dialect)
			}
			options, err := parameters.options()
			if err != nil {
				return err
			}
			prog, err := program.compile(files)
			if err != nil {
				return err
			}
			sql, err := prog.SQL(chosen, options...)
			if err != nil {
				return err
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), sql)
			return err
		},
	}
	program.addTo(cmd)
	parameters.addTo(cmd)
	cmd.Flags().StringVar(&dialect, "dialect", names[0], "the `ENGINE` to write for: "+strings.Join(names, ", "))
	return cmd
}
