package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
)

var interfaceNames = []string{"cli", "go", "python", "http"}

// A sample is what one run cost. The peak of memory, in bytes, is that of the whole process.
type sample struct {
	wall, cpu time.Duration
	peak      int64
}

// A runner does one side's job each time that it is run. A run ends early if its context does.
type runner interface {
	run(ctx context.Context) (sample, error)
	close()
}

// product returns what runs a job through an interface.
func (b *bench) product(ctx context.Context, through, dir string, j job.Job) (runner, error) {
	text, _ := json.Marshal(j) // it is plain data
	switch through {
	case "go":
		api, err := b.build(ctx, apiPackage)
		if err != nil {
			return nil, err
		}
		return startWorker(dir, api, string(text))
	case "python":
		script, err := b.buildPython(ctx)
		if err != nil {
			return nil, err
		}
		return startWorker(dir, b.python, script, string(text))
	}
	binary, err := b.command(ctx)
	if err == nil && through == "http" {
		return startServer(ctx, binary, dir, j)
	}
	return commandLine(binary, dir, j), err
}

// handSQL returns what runs a script: a process each time beside the command, and else an open database.
func (b *bench) handSQL(ctx context.Context, through, dir, script string) (runner, error) {
	handsql, err := b.build(ctx, handsqlPackage)
	if err != nil || through == "cli" {
		return &process{dir: dir, args: []string{handsql, script}}, err
	}
	return startWorker(dir, handsql, "-serve", script)
}

func commandLine(binary, dir string, j job.Job) *process {
	args := append([]string{binary, "run", "--out", j.Out, "--cache", j.Cache}, j.Definitions...)
	for name, path := range j.Inputs {
		args = append(args, "--input", name+"="+path)
	}
	for name, value := range j.Header {
		args = append(args, "--header", name+"="+value)
	}
	for flag, value := range map[string]string{"--to": j.To, "--report": j.Report} {
		if value != "" {
			args = append(args, flag, value)
		}
	}
	if j.Split {
		args = append(args, "--split")
	}
	if j.Memory > 0 {
		args = append(args, "--memory", strconv.FormatInt(j.Memory, 10))
	}
	return &process{dir: dir, args: args, verdict: 1}
}

// A process is started for each run.
type process struct {
	dir  string
	args []string
	// verdict is an exit status that is no error, since it says that the data failed.
	verdict int
}

func (p *process) run(ctx context.Context) (sample, error) {
	var complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, p.args[0], p.args[1:]...)
	cmd.Dir, cmd.Stderr, cmd.Env = p.dir, &complaint, environment(p.dir)
	start := time.Now()
	err := cmd.Run()
	wall, state := time.Since(start), cmd.ProcessState
	if err != nil && state.ExitCode() != p.verdict {
		return sample{}, fmt.Errorf("%w: %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	return sample{wall, state.UserTime() + state.SystemTime(), peakOfEnded(state)}, nil
}

func (p *process) close() {}

// A worker is a process that stays, and does its job when asked as in [job.Serve].
type worker struct {
	cmd       *exec.Cmd
	asks      io.Writer
	answers   *bufio.Reader
	complaint bytes.Buffer
}

func startWorker(dir, name string, args ...string) (runner, error) {
	w := &worker{cmd: exec.Command(name, args...)}
	w.cmd.Dir, w.cmd.Stderr, w.cmd.Env = dir, &w.complaint, environment(dir)
	asks, inErr := w.cmd.StdinPipe()
	answers, outErr := w.cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	w.asks, w.answers = asks, bufio.NewReader(answers)
	return w, w.cmd.Start()
}

func (w *worker) run(ctx context.Context) (sample, error) {
	defer context.AfterFunc(ctx, func() { _ = w.cmd.Process.Kill() })()
	return measure(w.cmd.Process.Pid, func() error {
		fmt.Fprintln(w.asks) // if it has ended, so has its output
		answer, err := w.answers.ReadString('\n')
		if err != nil {
			return fmt.Errorf("%w: %s", errors.Join(w.cmd.Wait(), err), bytes.TrimSpace(w.complaint.Bytes()))
		}
		if answer = strings.TrimSpace(answer); answer != "" {
			return errors.New(answer)
		}
		return nil
	})
}

func (w *worker) close() {
	_ = w.cmd.Process.Kill()
	_ = w.cmd.Wait()
}

// measure returns what a running process and its children spend while do waits for them.
func measure(pid int, do func() error) (sample, error) {
	before, start := usageOfRunning(pid), time.Now()
	err := do()
	wall, after := time.Since(start), usageOfRunning(pid)
	return sample{wall, after.cpu - before.cpu, after.peak}, err
}
