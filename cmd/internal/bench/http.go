package main

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
)

type object = map[string]any

// A server is edit serve on a free port of this machine, with a job's definitions saved in a domain.
// A run uploads the inputs, queues the job and downloads its results; that of a service is one request.
type server struct {
	cmd        *exec.Cmd
	client     http.Client
	url, out   string
	definition string
	job        job.Job
}

const domain = "/domains/bench"

func startServer(ctx context.Context, binary, dir string, j job.Job) (runner, error) {
	s := &server{job: j, out: filepath.Join(dir, j.Out)}
	s.cmd = exec.Command(binary, "serve", "--listen", "127.0.0.1:0", "--max-upload", "100GB", "--memory", strconv.FormatInt(cmp.Or(j.Memory, 100e9), 10))
	s.cmd.Dir, s.cmd.Env = dir, environment(dir)
	s.client.Jar, _ = cookiejar.New(nil) // it never fails
	printed, err := s.cmd.StdoutPipe()
	if err == nil {
		err = s.cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	if err := s.setUp(ctx, printed); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *server) setUp(ctx context.Context, printed io.Reader) error {
	var link []string
	invitation := regexp.MustCompile(`(http://\S+)/setup\?secret=(\S+)`)
	for lines := bufio.NewScanner(printed); link == nil; link = invitation.FindStringSubmatch(lines.Text()) {
		if !lines.Scan() {
			return errors.New("edit serve printed no link")
		}
	}
	s.url = link[1] + "/api/v1"
	err := errors.Join(
		s.exchange(ctx, "POST", "/setup", object{"secret": link[2], "name": "bench", "password": link[2]}, nil),
		s.exchange(ctx, "POST", "/domains", object{"name": "bench"}, nil))
	// The program is called p, and uses the other definitions.
	var uses []string
	save := func(path string, uses []string) {
		text, readErr := os.ReadFile(path)
		err = cmp.Or(err, readErr, s.exchange(ctx, "PUT", domain+"/definitions/"+filepath.Base(path), object{"text": string(text), "uses": uses}, nil))
	}
	program := ""
	for _, path := range s.job.Definitions {
		if name := filepath.Base(path); name == "p"+filepath.Ext(name) {
			program, s.definition = path, name
		} else {
			save(path, nil)
			uses = append(uses, name)
		}
	}
	save(program, uses)
	return err
}

func (s *server) run(ctx context.Context) (sample, error) {
	return measure(s.cmd.Process.Pid, func() error {
		if s.job.Service {
			return s.validate(ctx)
		}
		return s.runJob(ctx)
	})
}

func (s *server) runJob(ctx context.Context) error {
	inputs := map[string]string{}
	for name, path := range s.job.Inputs {
		if err := s.upload(ctx, "PUT", domain+"/datasets/"+name+"?replace=true", path, nil); err != nil {
			return err
		}
		inputs[name] = name
	}
	var done struct {
		ID           int
		State, Error string
		Results      []struct{ Name, File string }
	}
	request := object{"definition": s.definition, "inputs": inputs, "form": cmp.Or(s.job.To, "csv"), "reports": []string{}, "wait": 300}
	if err := s.exchange(ctx, "POST", domain+"/jobs", request, &done); err != nil {
		return err
	}
	if done.State != "done" {
		return fmt.Errorf("the job's state is %s: %s", done.State, done.Error)
	}
	for _, result := range done.Results {
		file, err := os.Create(filepath.Join(s.out, filepath.Base(result.File)))
		if err != nil {
			return err
		}
		err = s.send(ctx, "GET", fmt.Sprintf("%s/jobs/%d/results/%s?exact=true", domain, done.ID, result.Name), nil, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) validate(ctx context.Context) error {
	var verdict struct{ Findings []job.Finding }
	for _, path := range s.job.Inputs {
		if err := s.upload(ctx, "POST", domain+"/definitions/"+s.definition+"/validate?findings=1000", path, &verdict); err != nil {
			return err
		}
	}
	return job.WriteFindings(s.out, verdict.Findings)
}

func (s *server) upload(ctx context.Context, method, path, from string, answer any) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.send(ctx, method, path, file, answer)
}

func (s *server) exchange(ctx context.Context, method, path string, body object, answer any) error {
	text, _ := json.Marshal(body) // it is plain data
	return s.send(ctx, method, path, bytes.NewReader(text), answer)
}

// send copies the answer to a writer, and decodes it into anything else.
func (s *server) send(ctx context.Context, method, path string, body io.Reader, answer any) error {
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, body)
	if err != nil {
		return err
	}
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		complaint, _ := io.ReadAll(response.Body)
		return fmt.Errorf("%s %s: %s: %s", method, path, response.Status, complaint)
	}
	if w, ok := answer.(io.Writer); ok {
		_, err = io.Copy(w, response.Body)
		return err
	}
	return json.NewDecoder(response.Body).Decode(&answer)
}

func (s *server) close() {
	if s.cmd.Process.Signal(os.Interrupt) != nil { // as on Windows
		_ = s.cmd.Process.Kill()
	}
	_ = s.cmd.Wait()
}
