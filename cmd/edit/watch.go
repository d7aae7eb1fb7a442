package main

import (
	"cmp"
	"errors"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit/inbox"
)

// feedbackVariable keeps a URL with a password out of the list of processes.
const feedbackVariable = "EDIT_FEEDBACK_URL"

type watchFlags struct {
	engine           engineFlags
	options          inbox.Options
	routes, feedback string
	once             bool
}

func watchCommand() *cobra.Command {
	var f watchFlags
	cmd := &cobra.Command{
		Use:   "watch DIR --routes FILE",
		Short: "Validate the files that arrive in a folder",
		Long: "Validate the files that arrive in a folder, each with the program that its EDAMIS name selects.\n\n" +
			"A file goes with its reports to accepted, rejected or failed, in that folder.",
		Example: "  edit watch incoming --routes routes.toml --feedback https://example.org/reports",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 || f.routes == "" {
				return errors.New("name one folder and its routes: edit " + cmd.Use)
			}
			return nil
		},
		RunE: f.watch,
	}
	f.engine.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.routes, "routes", "", "the TOML `FILE` that says which program takes which files")
	flags.StringVar(&f.feedback, "feedback", "", "post each ESS report to this `URL`; by default, to $"+feedbackVariable)
	flags.DurationVar(&f.options.Settle, "settle", inbox.DefaultSettle, "take a file once it has not changed for this `TIME`")
	flags.DurationVar(&f.options.Timeout, "timeout", 0, "fail a file whose validation takes longer than this `TIME`, such as 10m")
	flags.DurationVar(&f.options.Patience, "patience", inbox.DefaultPatience, "keep trying a file for this `TIME` while another input cannot be read")
	flags.BoolVar(&f.once, "once", false, "deal with the files and the feedback that are there, and end")
	return cmd
}

func (f *watchFlags) watch(cmd *cobra.Command, args []string) (err error) {
	if f.options.Settle <= 0 || f.options.Patience <= 0 {
		return errors.New("--settle and --patience take a time above zero, such as 5s")
	}
	if sameFile(filepath.Dir(f.routes), args[0]) {
		return errors.New("the routes file is in the folder to watch, whose files are all moved; keep it and the definitions elsewhere")
	}
	f.options.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
	if address := cmp.Or(f.feedback, os.Getenv(feedbackVariable)); address != "" {
		if f.options.Feedback, err = inbox.Post(address, nil); err != nil {
			return err
		}
	}
	engine, err := f.engine.open()
	if err != nil {
		return err
	}
	defer engine.Close()
	routes, err := inbox.ReadRoutes(cmd.Context(), f.routes, engine)
	if err != nil {
		return err
	}
	in, err := inbox.Open(args[0], engine, routes, f.options)
	if err != nil {
		return err
	}
	defer in.Close()
	if f.once {
		return in.Drain(cmd.Context())
	}
	f.options.Log.Info("watching", "folder", args[0], "routes", len(routes), "settle", f.options.Settle, "feedback", f.options.Feedback != nil)
	in.Watch(cmd.Context())
	return nil
}
