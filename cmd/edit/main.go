// Command edit checks, cleans and aggregates statistical data.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	_ "time/tzdata" // Windows and slim containers have no zones for Parquet's timestamps

	"github.com/spf13/cobra"

	_ "github.com/editgo/edit-go/cmd/edit/internal/lategc" // for a quick start
	"github.com/editgo/edit-go/edit"
)

// The exit statuses.
const (
	exitPassed    = 0
	exitFailed    = 1
	exitCannotRun = 2
)

// An exitError ends the command with a status, when all has been said.
type exitError int

func (e exitError) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() { os.Exit(execute()) }

func execute() int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A closed pipe must be an error, or it would end the process with its temporary files still there.
	signal.Ignore(syscall.SIGPIPE)

	cmd, err := rootCommand().ExecuteContextC(ctx)
	if err == nil {
		return exitPassed
	}
	if status, ok := errors.AsType[exitError](err); ok {
		return int(status)
	}
	switch _, hasMistakes := errors.AsType[edit.Diagnostics](err); {
	case hasMistakes:
		fmt.Fprintln(os.Stderr, err)
	case errors.Is(err, syscall.EPIPE): // the reader has had enough
	case cmd.Flags().Lookup("layout") != nil:
		fmt.Fprintln(os.Stderr, "edit:", withLayoutFlags(err))
	default:
		fmt.Fprintln(os.Stderr, "edit:", err)
	}
	return exitCannotRun
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "edit",
		Short: "Check, clean and aggregate statistical data",
		Long: "Check, clean and aggregate statistical data.\n\n" +
			"The exit status is 0 if the data passed, 1 if it failed, and 2 if the command could not run.",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		checkCommand(), runCommand(), testCommand(), sqlCommand(), queryCommand(), watchCommand(),
		inferCommand(), importCommand(), schemaCommand(), serveCommand(), versionCommand())
	addCompletions(root)
	return root
}
