package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
)

// formFlags says in which form results are written.
type formFlags struct {
	name   string
	header map[string]string
}

func (f *formFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.name, "to", "", "write results in this `FORM`: "+strings.Join(edit.Forms(), ", "))
	flags.StringToStringVar(&f.header, "header", nil, "fill in the header of a message that --to writes: `NAME=VALUE`, as in sender=FR2")
	flags.Lookup("header").DefValue = ""
	cmd.PreRunE = func(*cobra.Command, []string) error { // a mistake should not wait for the end of a long run
		return edit.CheckWrite(f.options()...)
	}
}

func (f *formFlags) options() []edit.WriteOption {
	options := []edit.WriteOption{edit.To(f.name)}
	for name, value := range f.header {
		options = append(options, edit.Header(name, value))
	}
	return options
}
