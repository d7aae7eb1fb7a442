package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/editgo/edit-go/edit/internal/durable"
	"github.com/editgo/edit-go/edit/server/internal/store"
)

// The state folder has edit.db, tmp, and for each domain:
//
//	domains/NAME/files/ID   the content of a dataset or definition, which never changes
//	domains/NAME/jobs/N     the results and reports of a job
//	domains/NAME/cache      what PERSIST keeps
//	domains/NAME/inbox
//
// A file is on disk before any record names it.

func (s *Server) tempDir() string { return filepath.Join(s.config.Dir, "tmp") }

func (s *Server) tempPath() string { return filepath.Join(s.tempDir(), rand.Text()) }

func (s *Server) path(in scope, parts ...string) string {
	return filepath.Join(append([]string{s.config.Dir, "domains", string(in)}, parts...)...)
}

func (s *Server) filePath(in scope, id string) string { return s.path(in, "files", id) }

func (s *Server) jobDir(in scope, id int64) string {
	return s.path(in, "jobs", strconv.FormatInt(id, 10))
}

func (s *Server) makeFolders(in scope) error {
	return cmp.Or(os.MkdirAll(s.path(in, "files"), 0o700), os.MkdirAll(s.path(in, "jobs"), 0o700), os.MkdirAll(s.path(in, "inbox"), 0o700),
		durable.Sync(s.path(in)), durable.Sync(s.path("")), durable.Sync(s.config.Dir))
}

// spool copies content to a temporary file, which the caller removes.
func (s *Server) spool(content io.Reader) (path string, size int64, err error) {
	file, err := os.OpenFile(s.tempPath(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", 0, err
	}
	size, err = io.Copy(file, content)
	if err = cmp.Or(err, file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return file.Name(), size, err
}

// keep stores content under a new ID.
func (s *Server) keep(in scope, content io.Reader) (id string, size int64, err error) {
	draft, size, err := s.spool(content)
	if err != nil {
		return "", 0, err
	}
	defer os.Remove(draft)
	id = rand.Text()
	return id, size, s.publish(in, draft, s.filePath(in, id))
}

// publish moves a file or folder to its place in a domain, where it will outlast a power cut.
func (s *Server) publish(in scope, draft, place string) error {
	if err := s.claim(in, sizeOf(draft)); err != nil {
		return err
	}
	return durable.Publish(draft, place)
}

// keepHouse removes old sessions, old jobs and unused files until ctx ends.
func (s *Server) keepHouse(ctx context.Context) {
	unusedSince := map[string]time.Time{}
	for ticks := time.Tick(time.Minute); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			s.tidy(unusedSince)
		}
	}
}

func (s *Server) tidy(unusedSince map[string]time.Time) {
	s.space.forget()
	if err := errors.Join(s.sweep(unusedSince), s.dropExpired(), s.dropOldJobs(time.Now())); err != nil {
		s.config.Log.Error("cannot tidy up", "error", err)
	}
}

// sweep removes the files that no record and no job needs. A request may still be
// reading one, so they must have been unused for a while, unless unusedSince is nil.
func (s *Server) sweep(unusedSince map[string]time.Time) error {
	unused, err := read(s, s.unusedFiles)
	if err != nil {
		return err
	}
	maps.DeleteFunc(unusedSince, func(path string, _ time.Time) bool { return !unused[path] })
	for path := range unused {
		if since, seen := unusedSince[path]; unusedSince != nil && !seen {
			unusedSince[path] = time.Now()
		} else if time.Since(since) > s.longestRequest() {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func (s *Server) unusedFiles(tx *store.Tx) (map[string]bool, error) {
	unused := map[string]bool{}
	for _, d := range domains.All(tx) {
		files, err := os.ReadDir(s.path(d.Name, "files"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for _, file := range files {
			unused[s.filePath(d.Name, file.Name())] = true
		}
		for _, data := range d.Name.datasets().All(tx) {
			delete(unused, s.filePath(d.Name, data.Revision))
		}
		for _, text := range d.Name.definitions().All(tx) {
			delete(unused, s.filePath(d.Name, text.Revision))
		}
	}
	for _, t := range tickets.All(tx) {
		for _, id := range t.Order.files() {
			delete(unused, s.filePath(t.Domain, id))
		}
	}
	return unused, nil
}
