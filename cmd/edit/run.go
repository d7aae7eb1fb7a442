package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit"
	_ "github.com/editgo/edit-go/edit/postgres" // for --engine
	"github.com/editgo/edit-go/edit/report"
	_ "github.com/editgo/edit-go/edit/spark"
)

type runFlags struct {
	program    programFlag
	parameters parameterFlags
	files      fileFlags
	reports    reportFlags

	inputs, layouts      []string
	out, failOn, memory  string
	cache, engine        string
	maxFindings, threads int
	all                  bool
	split                bool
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
	f.files.addTo(cmd)
	f.reports.addTo(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.inputs, "input", nil, "give an input its file: `NAME=PATH`, where - is standard input; or, with --engine, table:SCHEMA.NAME or parquet:PATH")
	flags.StringVar(&f.engine, "engine", "", "run in the PostgreSQL or Spark at this `URL`: postgres://… or sc://…")
	flags.StringArrayVar(&f.layouts, "layout", nil, "override a layout: `NAME.OPTION=VALUE`, as in data.encoding=windows-1252")
	flags.StringVar(&f.out, "out", "", "write each result, and summary.json, to `DIR`; or, with --engine, leave them as new tables: table:SCHEMA or table:SCHEMA.PREFIX")
	flags.BoolVar(&f.split, "split", false, "with --out, also write the records with no Error finding as NAME.valid, and the others as NAME.invalid")
	flags.BoolVar(&f.all, "all", false, "also give the temporary results of a VTL script")
	flags.StringVar(&f.failOn, "fail-on", "error", "the least `SEVERITY` that gives exit status 1: error or warning")
	flags.IntVar(&f.maxFindings, "max-findings", 0, "keep only the first `N` findings of each rule, or all for 0; counts stay exact")
	flags.StringVar(&f.memory, "memory", "", "use about this `SIZE` of memory, such as 1GB, and temporary files for the rest")
	flags.StringVar(&f.cache, "cache", "", "keep the results of PERSIST in `DIR`, not in the user's cache folder")
	flags.IntVar(&f.threads, "threads", 0, "use `N` threads, not one for each core")
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, files []string) error {
	failOnWarning := strings.EqualFold(f.failOn, "warning")
	if !failOnWarning && !strings.EqualFold(f.failOn, "error") {
		return fmt.Errorf("--fail-on takes error or warning, not %q", f.failOn)
	}
	if f.files.form != "" && f.out == "" {
		return errors.New("--to needs --out, the place to write to")
	}
	if f.split && f.out == "" {
		return errors.New("--split needs --out, to say where the files go")
	}
	if strings.HasPrefix(f.out, "table:") && (f.engine == "" || f.files.form != "") {
		return errors.New("--out table:… needs --engine, and takes no --to")
	}
	inputs, err := parseInputs(f.inputs, cmd.InOrStdin())
	if err != nil {
		return err
	}
	wording, err := f.reports.options(files, f.inputs)
	if err != nil {
		return err
	}
	options, err := f.runOptions()
	if err != nil {
		return err
	}
	engine, err := f.open()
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
	res, err = engine.Run(cmd.Context(), prog, inputs, append(options, edit.Split(f.split), edit.OnProgress(bar.show))...)
	if bar.clear(); err != nil {
		return err
	}
	wording.Title, wording.FailOnWarning = prog.Schema().Name, failOnWarning
	if f.out != "" {
		if err := f.write(cmd.Context(), res); err != nil {
			return err
		}
	} else if len(res.Rules()) == 0 { // the datasets are then all that the program is run for
		if err := report.Datasets(cmd.OutOrStdout(), res, wording); err != nil {
			return err
		}
	}
	if err := report.WriteFiles(cmd.Context(), res, wording, f.reports.paths...); err != nil {
		return err
	}
	if err := report.Terminal(cmd.OutOrStdout(), res, wording); err != nil {
		return err
	}
	if status := res.Status(); status == edit.Failed || status == edit.Warnings && failOnWarning {
		return exitError(exitFailed)
	}
	return nil
}

func (f *runFlags) write(ctx context.Context, res *edit.Result) error {
	prefix, asTables := strings.CutPrefix(f.out, "table:")
	if !asTables {
		return res.WriteDir(ctx, f.out, f.files.writeOptions()...)
	}
	if !strings.Contains(prefix, ".") {
		prefix += "."
	}
	return res.WriteTables(ctx, prefix)
}

func (f *runFlags) open(options ...edit.Option) (*edit.Engine, error) {
	options = append(options, edit.Threads(f.threads), edit.Server(f.engine))
	if f.memory != "" {
		bytes, err := humanize.ParseBytes(f.memory)
		if err != nil || int64(bytes) <= 0 {
			return nil, fmt.Errorf("--memory takes a size such as 500MB or 2GB, not %q", f.memory)
		}
		options = append(options, edit.Memory(int64(bytes)))
	}
	return edit.Open(options...)
}

func (f *runFlags) runOptions() ([]edit.RunOption, error) {
	options, err := f.parameters.options()
	if err != nil {
		return nil, err
	}
	if f.all {
		options = append(options, edit.All())
	}
	// An option that is given again, as MISSING may be, gains a value.
	values := map[string][]string{}
	for _, layout := range f.layouts {
		key, value, ok := strings.Cut(layout, "=")
		dot := strings.LastIndexByte(key, '.')
		if !ok || dot < 0 {
			return nil, fmt.Errorf("--layout takes NAME.OPTION=VALUE, not %q", layout)
		}
		values[key] = append(values[key], value)
		options = append(options, edit.Layout(key[:dot], key[dot+1:], values[key]...))
	}
	return append(options, edit.MaxFindings(f.maxFindings), edit.MaxUnpacked(int64(f.files.maxUnpacked)), edit.Cache(f.cache)), nil
}

func parseInputs(pairs []string, stdin io.Reader) (edit.Inputs, error) {
	inputs := edit.Inputs{}
	for _, pair := range pairs {
		name, path, _ := strings.Cut(pair, "=")
		_, twice := inputs[name]
		switch {
		case path == "":
			return nil, fmt.Errorf("--input takes NAME=PATH, not %q", pair)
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
