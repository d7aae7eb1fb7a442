package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
)

func checkCommand() *cobra.Command {
	var program programFlag
	var asJSON, asGraph bool
	cmd := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find the mistakes in definitions, with no data",
		Args:  needsFiles,
		RunE: func(cmd *cobra.Command, files []string) error {
			var answer any = map[string]any{"diagnostics": edit.Diagnostics{}}
			var status error
			prog, err := program.compile(files)
			diagnostics, hasMistakes := errors.AsType[edit.Diagnostics](err)
			switch {
			case hasMistakes && asJSON:
				answer, status = map[string]any{"diagnostics": diagnostics}, exitError(exitCannotRun)
			case err == nil && asGraph:
				_, err := fmt.Fprint(cmd.OutOrStdout(), prog.Mermaid())
				return err
			case err == nil:
				answer = prog.Summary()
			case asGraph || !errors.Is(err, edit.ErrNoProgram):
				return err
			}
			if !asJSON {
				_, err := fmt.Fprintln(cmd.OutOrStdout(), "No mistakes found."+needs(prog))
				return err
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			if err := encoder.Encode(answer); err != nil {
				return err
			}
			return status
		},
	}
	program.addTo(cmd)
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the program's rules and results, or the mistakes, as JSON")
	cmd.Flags().BoolVar(&asGraph, "graph", false, "print what is computed from what, as a Mermaid flowchart")
	cmd.MarkFlagsMutuallyExclusive("json", "graph")
	return cmd
}

// needs says what a run of a program takes, if there is one. An imported program has no text to read that in.
func needs(prog *edit.Program) (text string) {
	if prog == nil {
		return ""
	}
	var inputs, parameters []string
	for _, input := range prog.Schema().Inputs {
		inputs = append(inputs, input.Name)
	}
	for _, parameter := range prog.Schema().Parameters {
		parameters = append(parameters, parameter.Name)
	}
	if inputs != nil {
		text += "\nInputs: " + strings.Join(inputs, ", ")
	}
	if parameters != nil {
		text += "\nParameters: " + strings.Join(parameters, ", ")
	}
	return text
}
