// Package report shows the result of a run to people and to other programs: on a
// terminal, as a page or a workbook, and as JUnit or an ESS validation report.
package report

import (
	"context"
	"fmt"
	"io"
	"path"
	"strings"
	"time"

	"github.com/editgo/edit-go/edit"
)

// Options says how a report is worded. The zero value gives one in English.
type Options struct {
	// Lang is one of Languages.
	Lang string
	// Title names what was run, and Sources what it was run on.
	Title   string
	Sources []string
	// Time is when it was run; by default, now.
	Time time.Time
	// RuleLanguage is what the rules are written in; by default, EDIT.
	RuleLanguage string
	// FailOnWarning makes a rule with warnings a failure in JUnit.
	FailOnWarning bool
}

func (o Options) time() time.Time {
	if o.Time.IsZero() {
		return time.Now()
	}
	return o.Time
}

// A Form writes one kind of report. HTML, Workbook, ESS and JUnit are forms.
type Form func(ctx context.Context, w io.Writer, res *edit.Result, o Options) error

func formOf(file string) (Form, error) {
	switch strings.ToLower(path.Ext(file)) {
	case ".html", ".htm":
		return HTML, nil
	case ".xlsx":
		return Workbook, nil
	case ".json":
		return ESS, nil
	case ".xml":
		return JUnit, nil
	}
	return nil, fmt.Errorf("the name of a report ends in .html, .xlsx, .json or .xml, not in %q", path.Ext(file))
}

// RuleLanguage returns the Options.RuleLanguage of a program, from the names of its definition files.
func RuleLanguage(definitions ...string) (language string) {
	for _, file := range definitions {
		if ext := strings.ToUpper(path.Ext(file)); ext == ".VTL" || ext == ".ECL" {
			language = ext[1:]
		}
	}
	return language
}

// Check returns the mistake, if any, that WriteFiles would find in its options and
// extensions, so that it need not wait for the end of a run.
func Check(o Options, paths ...string) error {
	for _, file := range paths {
		if _, err := formOf(file); err != nil {
			return err
		}
	}
	_, err := newWords(o.Lang)
	return err
}

// WriteFiles writes a report to each path, in the form that its extension names.
// No file is replaced until all are whole, and never an input of the run.
func WriteFiles(ctx context.Context, res *edit.Result, o Options, paths ...string) error {
	o.Time = o.time()
	files := map[string]func(io.Writer) error{}
	for _, file := range paths {
		form, err := formOf(file)
		if err != nil {
			return err
		}
		files[file] = func(w io.Writer) error { return form(ctx, w, res, o) }
	}
	return res.WriteFiles(ctx, files)
}
