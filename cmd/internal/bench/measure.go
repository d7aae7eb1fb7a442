package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/editgo/edit-go/cmd/internal/bench/job"
)

var errTimeout = errors.New("timed out")

// A bench takes figures.
type bench struct {
	settings
	root  string
	built map[string]error
}

// A figure is a case, timed through one interface at one size.
type figure struct {
	*benchCase
	through        string
	size           int
	edit, sql, old side
	err            error
	// again is the command that repeats it, if its files are kept.
	again string
}

// A side is one way of doing a case's job.
type side struct {
	runner
	// dir is its working folder, and the results go to out in that.
	dir     string
	samples []sample
	err     error
}

func (s *side) out() string { return filepath.Join(s.dir, "out") }

// environment puts the temporary files of a process in its folder, so that none outlast one that is killed.
func environment(dir string) []string { return append(os.Environ(), "TMPDIR="+dir, "TMP="+dir) }

// take times a figure's sides in turns, and checks that they did the same job.
func (b *bench) take(ctx context.Context, f *figure) error {
	d, err := b.makeData(ctx, f.benchCase, f.rows(f.size))
	if err != nil {
		return err
	}
	dir := filepath.Join(b.dir, "last", f.name)
	if !b.keep {
		if dir, err = os.MkdirTemp(b.dir, "run"); err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	sides, err := b.start(ctx, f, d, dir)
	for _, s := range sides {
		defer s.close()
	}
	if err != nil || b.prepare {
		return err
	}
	repeats := b.repeats
	if f.job.Service {
		repeats *= 20
	}
	for round, start := 0, time.Now(); ; round++ {
		for i := range sides {
			b.runOnce(ctx, sides[(i+round)%len(sides)])
		}
		if err := errors.Join(f.edit.err, f.sql.err); err != nil {
			return err
		}
		spent := time.Since(start) > b.patience
		if round == 0 && (f.warm || f.through != "cli" || !spent) { // it warmed the caches, and waited for a worker to start
			for _, s := range sides {
				s.samples = nil
			}
		} else if spent || round >= repeats {
			return b.compare(ctx, f.edit.out(), f.sql.out(), f.beside != "")
		}
	}
}

// start writes the files of a case to dir, and returns its sides, ready to run.
func (b *bench) start(ctx context.Context, f *figure, d *data, dir string) (sides []*side, err error) {
	f.edit.dir, f.sql.dir, f.old.dir = filepath.Join(dir, "edit"), filepath.Join(dir, "sql"), filepath.Join(dir, "old")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(f.edit.out(), 0o777), os.MkdirAll(f.sql.out(), 0o777), os.MkdirAll(f.old.out(), 0o777)); err != nil {
		return nil, err
	}
	texts, j := f.definitions(d.shapes), f.job
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		j.Definitions = append(j.Definitions, filepath.Join(dir, name))
	}
	texts["hand.sql"] = f.files["hand.sql"]
	for name, text := range texts {
		if text, err = expand(text, d.values); err == nil {
			err = os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666)
		}
		if err != nil {
			return nil, err
		}
	}
	if j.Inputs, j.Out, j.Cache = d.paths, "out", "cache"; f.size >= large {
		j.Memory = b.memory
	}
	if b.keep {
		f.again = again(f.edit.dir, j)
	}

	if f.sql.runner, err = b.handSQL(ctx, f.through, f.sql.out(), filepath.Join(dir, "hand.sql")); err != nil {
		return nil, err
	}
	sides = append(sides, &f.sql)
	if f.edit.runner, err = b.product(ctx, f.through, f.edit.dir, j); err != nil {
		return sides, err
	}
	sides = append(sides, &f.edit)
	if b.old != "" && f.through == "cli" {
		f.old.runner = commandLine(b.old, f.old.dir, j)
		sides = append(sides, &f.old)
	}
	return sides, nil
}

// again returns a command that runs a job by hand, as for a profile.
func again(dir string, j job.Job) string {
	return fmt.Sprintf("cd %s && %s", dir, strings.Join(commandLine("edit", dir, j).args, " "))
}

func (b *bench) runOnce(ctx context.Context, s *side) {
	if s.err != nil {
		return
	}
	// Replacing a large file costs more than writing a new one.
	written, _ := os.ReadDir(s.out())
	for _, entry := range written {
		_ = os.RemoveAll(filepath.Join(s.out(), entry.Name()))
	}
	ctx, cancel := context.WithTimeoutCause(ctx, b.timeout, errTimeout)
	defer cancel()
	cost, err := s.run(ctx)
	if err == nil {
		s.samples = append(s.samples, cost)
		return
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	s.samples, s.err = nil, fmt.Errorf("%s: %w", filepath.Base(s.dir), err)
}

// median returns the median times of a side, and its greatest peak.
func (s *side) median() (m sample) {
	var walls, cpus []time.Duration
	for _, x := range s.samples {
		walls, cpus, m.peak = append(walls, x.wall), append(cpus, x.cpu), max(m.peak, x.peak)
	}
	if n := len(s.samples); n > 0 {
		slices.Sort(walls)
		slices.Sort(cpus)
		m.wall, m.cpu = (walls[(n-1)/2]+walls[n/2])/2, (cpus[(n-1)/2]+cpus[n/2])/2
	}
	return m
}
