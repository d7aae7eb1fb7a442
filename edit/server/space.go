package server

import (
	"io/fs"
	"net/http"
	"path/filepath"
	"sync"

	"github.com/dustin/go-humanize"
)

// space has, by domain, the bytes that were last measured and those added since.
// It never counts down, so it measures afresh before it refuses.
type space struct {
	mu   sync.Mutex
	used map[scope]int64
}

// claim counts some bytes against a domain's limit, if they fit.
func (s *Server) claim(in scope, bytes int64) error {
	s.space.mu.Lock()
	defer s.space.mu.Unlock()
	used, known := s.space.used[in]
	if !known || used+bytes > s.config.Limits.Storage {
		used = sizeOf(s.path(in, "files")) + sizeOf(s.path(in, "jobs")) + sizeOf(s.path(in, "cache"))
	}
	if s.space.used[in] = used; used+bytes > s.config.Limits.Storage {
		return refuse(http.StatusInsufficientStorage, "The domain would be over its limit of %s. Delete jobs, or datasets, whose space is free a few minutes later.",
			humanize.Bytes(uint64(s.config.Limits.Storage)))
	}
	s.space.used[in] += bytes
	return nil
}

// sizeOf returns the bytes in a file or below a folder, less those that go meanwhile.
func sizeOf(path string) (bytes int64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += info.Size()
		}
		return nil
	})
	return bytes
}

// forget has each domain measured again, since workers add to its cache without a claim.
func (s *space) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used = map[scope]int64{}
}
