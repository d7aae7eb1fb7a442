package main

import (
	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/sqlgen"
)

// addCompletions offers the values of the flags that have only a few, in every command that has them.
func addCompletions(root *cobra.Command) {
	choices := map[string][]string{"fail-on": {"error", "warning"}, "to": edit.Forms(), "lang": {"en", "fr", "de"}, "dialect": sqlgen.DialectNames()}
	for _, cmd := range root.Commands() {
		for flag, values := range choices {
			if cmd.Flags().Lookup(flag) != nil {
				cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
			}
		}
	}
}
