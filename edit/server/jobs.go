package server

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
	"github.com/editgo/edit-go/edit/server/internal/store"
	"github.com/editgo/edit-go/edit/server/internal/worker"
)

type job struct {
	ID int64 `json:"id"`
	jobRequest
	State   state               `json:"state"`
	Status  edit.Status         `json:"status,omitempty" doc:"The verdict, once it is done."`
	Error   string              `json:"error,omitempty" doc:"Why it could not run."`
	Results []worker.ResultFile `json:"results,omitempty"`
	By      string              `json:"by"`
	Queued  time.Time           `json:"queued"`
	Started time.Time           `json:"started,omitzero"`
	Ended   time.Time           `json:"ended,omitzero"`
}

type jobRequest struct {
	programRef
	arguments
	Form    form         `json:"form,omitempty" doc:"That of the results: csv by default."`
	Reports []reportKind `json:"reports,omitzero" doc:"The reports to write: by default html. json is the ESS report, and xml is JUnit."`
	Lang    string       `json:"lang,omitempty" doc:"The language of the reports; by default that of the request."`
	Split   bool         `json:"split,omitempty" doc:"Also give the valid and the invalid records."`
}

// A reportKind is the extension of a report.
type reportKind string

// Enum lists the kinds.
func (reportKind) Enum() []string { return []string{"html", "xlsx", "json", "xml"} }

type state string

const (
	queued    state = "queued"
	running   state = "running"
	done      state = "done"
	broken    state = "error"
	cancelled state = "cancelled"
)

// Enum lists the states.
func (state) Enum() []string {
	return []string{string(queued), string(running), string(done), string(broken), string(cancelled)}
}

// HasEnded reports whether a job in this state will not change again.
func (s state) HasEnded() bool { return s != queued && s != running }

func (r *jobRequest) complete(c *call) error {
	if r.Lang = cmp.Or(r.Lang, c.words.Lang); !slices.Contains(report.Languages(), r.Lang) {
		return notOneOf(r.Lang, report.Languages())
	}
	if r.Reports == nil {
		r.Reports = []reportKind{"html"}
	}
	for _, kind := range r.Reports {
		if !slices.Contains(kind.Enum(), string(kind)) {
			return notOneOf(string(kind), kind.Enum())
		}
	}
	return r.Form.check()
}

// A jobView is a job with what is not stored in its record.
type jobView struct {
	job
	Progress *progress      `json:"progress,omitempty" doc:"While it is running."`
	Summary  worker.Summary `json:"summary,omitempty" doc:"Once it is done."`
}

type progress struct {
	Stage string `json:"stage" doc:"'reading NAME' in bytes, 'checking' in statements, or 'writing'."`
	Done  int64  `json:"done"`
	Total int64  `json:"total" doc:"0 if it is not known."`
}

type waiting struct {
	Wait int64 `json:"wait,omitempty" doc:"Answer only when the job has ended, or after this many seconds, at most 300."`
}

func (w waiting) duration() (time.Duration, error) {
	seconds, err := within("wait", w.Wait, 0, 300)
	return time.Duration(seconds) * time.Second, err
}

type newJob struct {
	jobRequest
	waiting
}

func (s *Server) createJob(c *call, in newJob) (jobView, error) {
	wait, err := in.duration()
	if err := cmp.Or(err, in.complete(c)); err != nil {
		return jobView{}, err
	}
	if err := s.claim(c.scope(), 1); err != nil { // a full domain is spared the run
		return jobView{}, err
	}
	id, err := s.queue.add(c.scope(), job{jobRequest: in.jobRequest, By: c.user.Name})
	if err != nil {
		return jobView{}, err
	}
	return s.awaitJob(c, id, wait)
}

// jobID returns that in the path, or 0, which no job has.
func (c *call) jobID() int64 {
	id, _ := strconv.ParseInt(c.PathValue("id"), 10, 64)
	return id
}

func needJob(tx *store.Tx, in scope, id int64) (job, error) {
	j, ok := in.jobs().Get(tx, store.Key(id))
	if !ok {
		return j, refuse(http.StatusNotFound, "There is no such job.")
	}
	return j, nil
}

func (s *Server) findJob(in scope, id int64) (job, error) {
	return read(s, func(tx *store.Tx) (job, error) { return needJob(tx, in, id) })
}

func (s *Server) getJob(c *call, in waiting) (jobView, error) {
	wait, err := in.duration()
	if err != nil {
		return jobView{}, err
	}
	return s.awaitJob(c, c.jobID(), wait)
}

func (s *Server) awaitJob(c *call, id int64, wait time.Duration) (v jobView, err error) {
	ctx, cancel := context.WithTimeout(c.Context(), wait)
	defer cancel()
	for {
		oneEnded := s.queue.nextEnd()
		if v.job, err = s.findJob(c.scope(), id); err != nil || v.State.HasEnded() || ctx.Err() != nil {
			break
		}
		select {
		case <-oneEnded:
		case <-ctx.Done():
		}
	}
	switch v.State {
	case running:
		v.Progress = s.queue.progress(jobKey{c.scope(), id})
	case done:
		v.Summary, err = os.ReadFile(s.resultPath(c.scope(), id, worker.SummaryFile))
	}
	return v, err
}

type jobWindow struct {
	Before int64 `json:"before,omitempty" doc:"Give only jobs with a lower ID."`
	Limit  int64 `json:"limit,omitempty" doc:"How many to give: 50 by default, and at most 1000."`
}

const defaultJobs = 50

func (s *Server) listJobs(c *call, in jobWindow) ([]job, error) {
	limit, err := within("limit", in.Limit, defaultJobs, 1000)
	if err != nil {
		return nil, err
	}
	return read(s, func(tx *store.Tx) ([]job, error) {
		jobs := []job{}
		for _, j := range c.scope().jobs().Before(tx, store.Key(cmp.Or(in.Before, math.MaxInt64))) {
			if jobs = append(jobs, j); int64(len(jobs)) == limit {
				break
			}
		}
		return jobs, nil
	})
}

// mayEnd refuses a user who would cancel or delete another's job.
func (c *call) mayEnd(j job) error {
	if j.By != c.user.Name {
		return c.require(asProgrammer)
	}
	return nil
}

func (s *Server) cancelJob(c *call, _ none) (job, error) {
	j, err := s.findJob(c.scope(), c.jobID())
	if err := cmp.Or(err, c.mayEnd(j)); err != nil {
		return job{}, err
	}
	return s.queue.cancel(jobKey{c.scope(), j.ID})
}

func (s *Server) deleteJob(c *call, _ none) (none, error) {
	err := s.db.Update(func(tx *store.Tx) error {
		j, err := needJob(tx, c.scope(), c.jobID())
		if err = cmp.Or(err, c.mayEnd(j)); err == nil && !j.State.HasEnded() {
			return stillRunning(j.ID)
		}
		c.scope().jobs().Delete(tx, store.Key(j.ID))
		return err
	})
	if err != nil {
		return none{}, err
	}
	return none{}, os.RemoveAll(s.jobDir(c.scope(), c.jobID()))
}

// dropOldJobs deletes those that have been kept for long enough.
func (s *Server) dropOldJobs(at time.Time) error {
	if s.config.KeepJobs <= 0 {
		return nil
	}
	var folders []string
	err := s.db.Update(func(tx *store.Tx) error {
		for _, d := range domains.List(tx) {
			d.Name.jobs().DeleteFunc(tx, func(j job) bool {
				isOld := j.State.HasEnded() && at.Sub(j.Ended) > s.config.KeepJobs
				if isOld {
					folders = append(folders, s.jobDir(d.Name, j.ID))
				}
				return isOld
			})
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, folder := range folders {
		err = errors.Join(err, os.RemoveAll(folder))
	}
	return err
}

func stillRunning(id int64) error {
	return refuse(http.StatusConflict, "Job %d has not ended. Cancel it first.", id)
}

func (s *Server) downloadReport(c *call, _ none) (download, error) {
	j, err := s.findJob(c.scope(), c.jobID())
	kind := c.PathValue("kind")
	if j.State != done || !slices.Contains(j.Reports, reportKind(kind)) {
		return download{}, cmp.Or(err, notFound(kind))
	}
	name := "job-" + strconv.FormatInt(j.ID, 10) + "." + kind
	return download{path: filepath.Join(s.jobDir(c.scope(), j.ID), worker.ReportStem+kind), name: name, page: kind == "html"}, nil
}

func (s *Server) resultPath(in scope, id int64, file string) string {
	return filepath.Join(s.jobDir(in, id), worker.ResultsDir, file)
}

func (s *Server) downloadResult(c *call, in exactness) (download, error) {
	j, err := s.findJob(c.scope(), c.jobID())
	i := slices.IndexFunc(j.Results, func(r worker.ResultFile) bool { return r.Name == c.name() })
	if i < 0 {
		return download{}, cmp.Or(err, notFound(c.name()))
	}
	file := j.Results[i].File
	return download{path: s.resultPath(c.scope(), j.ID, file), name: file, defused: filepath.Ext(file) == ".csv" && !in.Exact}, nil
}

type keeping struct {
	Dataset string `json:"dataset" doc:"The name of the new dataset."`
	placing
}

// keepResult makes a dataset of a job's result.
func (s *Server) keepResult(c *call, in keeping) (dataset, error) {
	result, err := s.downloadResult(c, exactness{})
	if err != nil {
		return dataset{}, err
	}
	file, err := os.Open(result.path)
	if err != nil {
		return dataset{}, err
	}
	defer file.Close()
	d := dataset{Name: in.Dataset, File: result.name}
	if filepath.Ext(result.name) == ".csv" {
		d.Layout = layout{"separator": ",", "decimal": ".", "header": "yes"}
	}
	return s.addDataset(c, d, in.placing, file)
}
