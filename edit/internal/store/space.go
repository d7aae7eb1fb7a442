package store

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/editgo/edit-go/edit/internal/scratch"
)

// A Budget is the memory that the tables of all runs on one engine may share.
type Budget struct {
	total int64
	left  atomic.Int64
	dir   string
}

// NewBudget returns a budget of so many bytes. What does not fit goes to files in dir.
func NewBudget(bytes int64, dir string) *Budget {
	b := &Budget{total: bytes, dir: dir}
	b.left.Store(bytes)
	return b
}

// Used returns how much of it is taken.
func (b *Budget) Used() int64 { return b.total - b.left.Load() }

// A Space holds the data of one run's tables. It is safe for concurrent use.
type Space struct {
	budget *Budget
	held   atomic.Int64

	mu   sync.Mutex
	file *os.File
	size int64
	err  error
}

// NewSpace returns an empty space, which must be closed.
func (b *Budget) NewSpace() *Space { return &Space{budget: b} }

// A blob is some bytes, in memory or at an offset in the file of a space.
type blob struct {
	memory []byte
	offset int64
}

// keep takes over data. Failure to write it shows in Err.
func (s *Space) keep(data []byte) blob {
	size := int64(len(data))
	if s.budget.left.Add(-size) >= 0 {
		s.held.Add(size)
		return blob{memory: data}
	}
	s.budget.left.Add(size)

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.file == nil && s.err == nil {
		s.file, s.err = scratch.File(s.budget.dir)
	}
	b := blob{offset: s.size}
	if s.err == nil {
		_, s.err = s.file.WriteAt(data, s.size)
		s.size += size
	}
	return b
}

// read returns the bytes of b from start to end, in buffer if they are not in memory. Failure shows in Err.
func (s *Space) read(b blob, start, end int, buffer *[]byte) []byte {
	if b.memory != nil || start == end {
		return b.memory[start:end]
	}
	*buffer = resize(*buffer, end-start)
	if _, err := s.file.ReadAt(*buffer, b.offset+int64(start)); err != nil {
		clear(*buffer)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.err = err
	}
	return *buffer
}

// Err returns the first failure to write or read the space's file.
func (s *Space) Err() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil {
		return fmt.Errorf("cannot use the temporary folder: %w", s.err)
	}
	return nil
}

// Close gives back the memory and removes the file.
func (s *Space) Close() error {
	s.budget.left.Add(s.held.Swap(0))
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}

func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
