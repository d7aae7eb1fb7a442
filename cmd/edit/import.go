package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/importers/edittext"
	"github.com/editgo/edit-go/importers/sdmx"
	"github.com/editgo/edit-go/importers/sdmx/registry"
)

type importFlags struct {
	registry  registry.Client
	out, kind string
	force     bool
}

func importCommand() *cobra.Command {
	var f importFlags
	cmd := &cobra.Command{
		Use:   "import (FILE... | sdmx:AGENCY:ID(VERSION) --registry URL)",
		Short: "Translate SDMX structures, a JSON Schema or rules in XML into EDIT text",
		Example: "  edit import dsd.xml --out rules\n" +
			"  edit import 'sdmx:ECB:EXR(1.0)' --registry https://registry.example/rest --out rules",
		Args: needsFiles,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", ".", "write the text, and a CSV file for each code list, to `DIR`")
	flags.BoolVar(&f.force, "force", false, "replace files that are there")
	flags.StringVar(&f.registry.URL, "registry", "", "the `URL` of an SDMX REST service")
	flags.StringVar(&f.kind, "type", "", "the `TYPE` to fetch: dataflow, datastructure or codelist; the first that there is, if not given")
	flags.IntVar(&f.registry.API, "api", 0, "the `VERSION` of the REST API, 1 or 2; both are tried if not given")
	flags.DurationVar(&f.registry.Timeout, "timeout", 2*time.Minute, "how long one request may take")
	return cmd
}

func (f *importFlags) run(cmd *cobra.Command, args []string) error {
	translations, err := f.translate(cmd.Context(), args)
	if err != nil {
		return err
	}
	paths, err := edittext.Save(f.out, translations, f.force)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w, with other content; nothing was written (see --force and --out)", err)
	} else if err != nil {
		return err
	}
	_, err = fmt.Fprintln(cmd.OutOrStdout(), strings.Join(paths, "\n"))
	return err
}

func (f *importFlags) translate(ctx context.Context, args []string) ([]*edittext.Translation, error) {
	name, isArtefact := strings.CutPrefix(args[0], "sdmx:")
	if !isArtefact && f.registry.URL == "" {
		return edit.Import(definitionFiles(args)...)
	}
	if !isArtefact || f.registry.URL == "" || len(args) > 1 {
		return nil, errors.New("to fetch a structure, give one sdmx:AGENCY:ID(VERSION) and --registry URL")
	}
	reference, err := sdmx.ParseReference(name)
	if err != nil {
		return nil, err
	}
	set, err := f.registry.Fetch(ctx, f.kind, reference)
	if err != nil {
		return nil, err
	}
	translation, err := set.EDIT(edittext.Identifier(reference.ID))
	return []*edittext.Translation{translation}, err
}
