package main

import (
	"errors"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/importers/s3" // for s3:// URLs
)

// fileFlags says how files are read and written.
type fileFlags struct {
	form        string
	header      map[string]string
	maxUnpacked byteSize
}

func (f *fileFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.form, "to", "", "write results in this `FORM`: "+strings.Join(edit.Forms(), ", "))
	flags.StringToStringVar(&f.header, "header", nil, "fill in the header of a message that --to writes: `NAME=VALUE`, as in sender=FR2")
	f.maxUnpacked = edit.DefaultMaxUnpacked
	flags.Var(&f.maxUnpacked, "max-unpacked", "refuse an input whose archives unpack to more than this `SIZE`")
	cmd.PreRunE = func(*cobra.Command, []string) error { // a mistake should not wait for the end of a long run
		return edit.CheckWrite(f.writeOptions()...)
	}
}

func (f *fileFlags) writeOptions() []edit.WriteOption {
	options := []edit.WriteOption{edit.To(f.form)}
	for name, value := range f.header {
		options = append(options, edit.Header(name, value))
	}
	return options
}

// A byteSize is a flag such as 2GB.
type byteSize int64

func (s *byteSize) String() string { return humanize.Bytes(uint64(*s)) }
func (s *byteSize) Type() string   { return "size" }

func (s *byteSize) Set(text string) error {
	bytes, err := humanize.ParseBytes(text)
	if *s = byteSize(bytes); err != nil || *s <= 0 {
		return errors.New("it takes a size such as 500MB or 2GB")
	}
	return nil
}
