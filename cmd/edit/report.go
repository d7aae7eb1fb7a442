package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/editgo/edit-go/edit/report"
	"github.com/editgo/edit-go/importers/remote"
)

// reportFlags says which reports a run writes, and in which language.
type reportFlags struct {
	paths []string
	lang  string
}

func (f *reportFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.paths, "report", nil, "write a report to `FILE`: .html, .xlsx, .json (ESS) or .xml (JUnit)")
	cmd.Flags().StringVar(&f.lang, "lang", "en", "the `LANGUAGE` of the reports and the summary: "+strings.Join(report.Languages(), ", "))
}

// options returns those for a run of some definition files, which no report may replace, on some --input flags.
func (f *reportFlags) options(definitions, inputs []string) (report.Options, error) {
	o := report.Options{Lang: f.lang, RuleLanguage: report.RuleLanguage(definitions...)}
	for _, file := range definitions {
		if i := slices.IndexFunc(f.paths, func(path string) bool { return sameFile(path, file) }); i >= 0 {
			return o, fmt.Errorf("cannot write %s: it has definitions of this run; write to another place", f.paths[i])
		}
	}
	for _, pair := range inputs {
		// A report is sent to others, so it names no folder and no secret of a URL.
		if _, path, _ := strings.Cut(pair, "="); path != "-" {
			path, _, _ = strings.Cut(remote.Redacted(path), "?")
			o.Sources = append(o.Sources, filepath.Base(path))
		}
	}
	return o, report.Check(o, f.paths...)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
