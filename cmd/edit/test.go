package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/edittest"
)

func testCommand() *cobra.Command {
	var suite edittest.Suite
	cmd := &cobra.Command{
		Use:     "test [PATH...]",
		Short:   "Run the tests of rules in files or folders",
		Example: "  edit test tests\n  edit test rules.edit tests --update",
		RunE: func(cmd *cobra.Command, paths []string) error {
			tests, err := findTests(&suite, paths)
			if err != nil {
				return err
			}
			if suite.Engine, err = edit.Open(); err != nil {
				return err
			}
			defer suite.Engine.Close()

			out, failed := cmd.OutOrStdout(), 0
			for _, test := range tests {
				outcome := suite.File(cmd.Context(), test)
				if err := cmd.Context().Err(); err != nil {
					return err
				}
				for _, failure := range outcome.Failures {
					fmt.Fprintln(out, strings.TrimSpace(failure.Error()))
				}
				if failed += min(len(outcome.Failures), 1); outcome.Updated {
					fmt.Fprintln(out, "Updated", test)
				}
			}
			for i, rule := range suite.NeverFailed() {
				if i == 0 {
					fmt.Fprintln(out, "No test makes these rules fail:")
				}
				fmt.Fprintf(out, "    %s (%s, %s)\n", rule.Name, rule.Program, rule.Step)
			}
			if fmt.Fprintf(out, "%d passed, %d failed\n", len(tests)-failed, failed); failed > 0 {
				return exitError(exitFailed)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&suite.Update, "update", false, "rewrite what the tests expect to what they get")
	return cmd
}

// findTests returns the tests at some paths, and gives the suite the definition files among those.
func findTests(suite *edittest.Suite, paths []string) (tests []string, err error) {
	for _, path := range paths {
		if edit.IsDefinition(path) {
			suite.Sources = append(suite.Sources, edit.File(path))
			continue
		}
		found, err := edittest.Find(path)
		if err != nil {
			return nil, err
		}
		tests = append(tests, found...)
	}
	if tests == nil {
		return edittest.Find(".")
	}
	return tests, nil
}
