// Command api compiles a program, opens an engine, and runs the one on the other as often as it is asked: api JOB.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"log"
	"os"
	"strings"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
)

func main() {
	log.SetFlags(0)
	if err := serve(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func serve(ctx context.Context) error {
	var j job.Job
	if err := json.Unmarshal([]byte(os.Args[1]), &j); err != nil {
		return err
	}
	sources := []edit.Source{
		edit.Func("plausible", func(x float64) bool { return x < 900_000 }),
		edit.Func("suffixed", strings.HasSuffix),
		edit.Func("within", func(x, low, high float64) bool { return low <= x && x <= high }),
	}
	for _, path := range j.Definitions {
		sources = append(sources, edit.File(path))
	}
	prog, err := edit.Compile(sources...)
	if err != nil {
		return err
	}
	var options []edit.Option
	if j.Memory > 0 {
		options = append(options, edit.Memory(j.Memory))
	}
	engine, err := edit.Open(options...)
	if err != nil {
		return err
	}
	defer engine.Close()

	bodies := map[string][]byte{}
	if j.Service {
		for name, path := range j.Inputs {
			if bodies[name], err = os.ReadFile(path); err != nil {
				return err
			}
		}
	}
	job.Serve(func() error {
		inputs := edit.Inputs{}
		for name, path := range j.Inputs {
			if inputs[name] = edit.Path(path); j.Service {
				inputs[name] = edit.Reader(bytes.NewReader(bodies[name]))
			}
		}
		res, err := engine.Run(ctx, prog, inputs, edit.Split(j.Split), edit.Cache(j.Cache))
		if err != nil {
			return err
		}
		defer res.Close()
		if j.Service {
			return writeFindings(res, j.Out)
		}
		return writeResults(ctx, res, j)
	})
	return nil
}

func writeResults(ctx context.Context, res *edit.Result, j job.Job) error {
	var options []edit.WriteOption
	if j.To != "" {
		options = append(options, edit.To(j.To))
	}
	for name, value := range j.Header {
		options = append(options, edit.Header(name, value))
	}
	if err := res.WriteDir(ctx, j.Out, options...); err != nil || j.Report == "" {
		return err
	}
	return report.WriteFiles(ctx, res, report.Options{}, j.Report)
}

func writeFindings(res *edit.Result, dir string) error {
	var findings []job.Finding
	for f, err := range res.Findings() {
		if err != nil {
			return err
		}
		findings = append(findings, job.Finding{
			Dataset: f.Dataset, Rule: f.Rule, Severity: f.Severity.String(), Message: f.Message, Row: f.Row, Keys: f.Keys, Values: f.Values, Unknown: f.Unknown,
		})
	}
	return job.WriteFindings(dir, findings)
}
