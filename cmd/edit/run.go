package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

type runFlags struct {
	program    programFlag
	parameters parameterFlags
	inputs     inputFlags
	engine     engineFlags
	form       formFlags
	reports    reportFlags

	out, failOn, cache string
	maxFindings        int
	all, split         bool
}

func runCommand() *cobra.Command {
	var f runFlags
	cmd := &cobra.Command{
		Use:     "run FILE... --input NAME=PATH...",
		Short:   "Run a program on data",
		Example: "  edit run survey.edit --input firms=firms.csv --param YEAR=2024 --out results",
		Args:    needsFiles,
		RunE:    f.run,
	}
	f.program.addTo(cmd)
	f.parameters.addTo(cmd)
	f.inputs.addTo(cmd)
	f.engine.addTo(cmd)
	f.form.addTo(cmd)
	f.reports.addTo(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.engine.server, "engine", "", "run in the PostgreSQL or Spark at this `URL`, postgres://… or sc://…, where an input may be table:SCHEMA.NAME or parquet:PATH")
	flags.StringVar(&f.out, "out", "", "write each result, and summary.json, to `DIR`; or, with --engine, leave them as new tables: table:SCHEMA or table:SCHEMA.PREFIX")
	flags.BoolVar(&f.split, "split", false, "with --out, also write the records with no Error finding as NAME.valid, and the others as NAME.invalid")
	flags.BoolVar(&f.all, "all", false, "also give the temporary results of a VTL script")
	flags.StringVar(&f.failOn, "fail-on", "error", "the least `SEVERITY` that gives exit status 1: error or warning")
	flags.IntVar(&f.maxFindings, "max-findings", 0, "keep only the first `N` findings of each rule, or all for 0; counts stay exact")
	flags.StringVar(&f.cache, "cache", "", "keep the results of PERSIST in `DIR`, not in the user's cache folder")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, files []string) error {
	failOnWarning := strings.EqualFold(f.failOn, "warning")
	if !failOnWarning && !strings.EqualFold(f.failOn, "error") {
		return fmt.Errorf("--fail-on takes error or warning, not %q", f.failOn)
	}
	if f.form.name != "" && f.out == "" {
		return errors.New("--to needs --out, the place to write to")
	}
	if f.split && f.out == "" {
		return errors.New("--split needs --out, to say where the files go")
	}
	if strings.HasPrefix(f.out, "table:") && (f.engine.server == "" || f.form.name != "") {
		return errors.New("--out table:… needs --engine, and takes no --to")
	}
	inputs, options, err := f.inputs.parse(cmd.InOrStdin())
	if err != nil {
		return err
	}
	wording, err := f.reports.options(expanded(files), f.inputs.pairs)
	if err != nil {
		return err
	}
	others, err := f.options()
	if err != nil {
		return err
	}
	engine, err := f.engine.open()
	if err != nil {
		return err
	}
	var res *edit.Result
	defer func() {
		if res != nil {
			if engine.Abandon() {
				return
			}
			_ = res.Close()
		}
		_ = engine.Close()
	}()
	prog, err := f.program.compile(files)
	if err != nil {
		return err
	}

	bar := newProgressBar()
	res, err = engine.Run(cmd.Context(), prog, inputs, slices.Concat(options, others, []edit.RunOption{edit.OnProgress(bar.show)})...)
	if bar.clear(); err != nil {
		return err
	}
	wording.Title, wording.FailOnWarning = prog.Schema().Name, failOnWarning
	prefix, asTables := strings.CutPrefix(f.out, "table:")
	if f.out != "" && !asTables {
		if err := res.WriteDir(cmd.Context(), f.out, f.form.options()...); err != nil {
			return err
		}
	} else if f.out == "" && len(res.Rules()) == 0 { // the datasets are then all that the program is run for
		if err := report.Datasets(cmd.OutOrStdout(), res.WithContext(cmd.Context()), wording); err != nil {
			return err
		}
	}
	if err := report.WriteFiles(cmd.Context(), res, wording, f.reports.paths...); err != nil {
		return err
	}
	if asTables { // after the reports, which show records: the run then loses its snapshot of the inputs
		if err := writeTables(cmd.Context(), res, prefix); err != nil {
			return err
		}
	}
	if err := report.Terminal(cmd.OutOrStdout(), res.WithContext(cmd.Context()), wording); err != nil {
		return err
	}
	if status := res.Status(); status == edit.Failed || status == edit.Warnings && failOnWarning {
		return exitError(exitFailed)
	}
	return nil
}

func writeTables(ctx context.Context, res *edit.Result, prefix string) error {
	if !strings.Contains(prefix, ".") {
		prefix += "."
	}
	return res.WriteTables(ctx, prefix)
}

func (f *runFlags) options() ([]edit.RunOption, error) {
	options, err := f.parameters.options()
	if f.all {
		options = append(options, edit.All())
	}
	return append(options, edit.MaxFindings(f.maxFindings), edit.Cache(f.cache), edit.Split(f.split)), err
}
