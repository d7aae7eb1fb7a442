package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/importers/s3" // for s3:// URLs
)

// inputFlags says where the data is, and how its files are read.
type inputFlags struct {
	pairs, layouts []string
	maxUnpacked    byteSize
}

func (f *inputFlags) addTo(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.pairs, "input", nil, "give an input its file: `NAME=PATH`, where - is standard input")
	flags.StringArrayVar(&f.layouts, "layout", nil, "override a layout: `NAME.OPTION=VALUE`, as in data.encoding=windows-1252")
	f.maxUnpacked = edit.DefaultMaxUnpacked
	flags.Var(&f.maxUnpacked, "max-unpacked", "refuse an input whose archives unpack to more than this `SIZE`")
}

func (f *inputFlags) parse(stdin io.Reader) (edit.Inputs, []edit.RunOption, error) {
	options := []edit.RunOption{edit.MaxUnpacked(int64(f.maxUnpacked))}
	// An option that is given again, as MISSING may be, gains a value.
	values := map[string][]string{}
	for _, layout := range f.layouts {
		key, value, ok := strings.Cut(layout, "=")
		dot := strings.LastIndexByte(key, '.')
		if !ok || dot < 0 {
			return nil, nil, fmt.Errorf("--layout takes NAME.OPTION=VALUE, not %q", layout)
		}
		values[key] = append(values[key], value)
		options = append(options, edit.Layout(key[:dot], key[dot+1:], values[key]...))
	}
	inputs, err := parseInputs(f.pairs, stdin)
	return inputs, options, err
}

func parseInputs(pairs []string, stdin io.Reader) (edit.Inputs, error) {
	inputs := edit.Inputs{}
	for _, pair := range pairs {
		name, path, _ := strings.Cut(pair, "=")
		_, twice := inputs[name]
		switch {
		case path == "":
			return nil, fmt.Errorf("--input takes NAME=PATH, not %q; edit check lists the names", pair)
		case twice:
			return nil, fmt.Errorf("input %s is given twice", name)
		case strings.HasPrefix(path, "table:"):
			inputs[name] = edit.Table(strings.TrimPrefix(path, "table:"))
		case strings.HasPrefix(path, "parquet:"):
			inputs[name] = edit.Parquet(strings.TrimPrefix(path, "parquet:"))
		case path != "-":
			inputs[name] = edit.Path(path)
		case stdin == nil:
			return nil, errors.New("only one input can come from standard input")
		default:
			inputs[name], stdin = edit.Reader(stdin), nil
		}
	}
	return inputs, nil
}
