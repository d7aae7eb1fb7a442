// Package scratch keeps temporary files, which may hold confidential records, from outlasting their process.
package scratch

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"
)

// File returns a new file in a folder. It goes when it is closed, or the process ends in any way.
func File(dir string) (*os.File, error) { return createFleeting(filepath.Join(dir, rand.Text())) }

// A Folder is for the files that need a name. It is locked while it is in use,
// so one that can be locked is that of a process that was killed.
type Folder struct {
	Path string
	lock *flock.Flock

	sweeping sync.WaitGroup
	hurry    atomic.Bool
}

// NewFolder makes a private folder in another, by default the system's temporary one.
// It also starts to remove those that this user's killed processes left there.
func NewFolder(parent string) (*Folder, error) {
	host, _ := os.Hostname() // a lock may not show on another machine that shares the folder
	prefix := fmt.Sprintf("edit-%.8x-", sha256.Sum256([]byte(host+"\n"+user())))
	for {
		path, err := os.MkdirTemp(parent, prefix)
		if err != nil {
			return nil, err
		}
		f := &Folder{Path: path, lock: lockOf(path)}
		// If the file system has no locks, no sweep gets one either. Only a failure to open the lock matters.
		failure, unopened := errors.AsType[*fs.PathError](f.lock.Lock())
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			_ = f.lock.Close() // another sweep came before the lock
			continue
		} else if unopened {
			return nil, errors.Join(failure, f.Remove())
		}
		f.sweeping.Go(func() { f.sweep(prefix) })
		return f, nil
	}
}

// sweep removes the abandoned folders beside f. What fails is left for the next.
func (f *Folder) sweep(prefix string) {
	parent, err := os.Open(filepath.Dir(f.Path))
	if err != nil {
		return
	}
	defer parent.Close()
	const batch = 2000 // names, which take about a millisecond
	for more := true; more; {
		names, err := parent.Readdirnames(batch)
		for _, name := range names {
			if strings.HasPrefix(name, prefix) && name != filepath.Base(f.Path) {
				removeIfAbandoned(filepath.Join(parent.Name(), name))
			}
		}
		more = err == nil && !f.hurry.Load()
	}
}

func removeIfAbandoned(path string) {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() || !isOwn(info) {
		return
	}
	lock := lockOf(path)
	if locked, _ := lock.TryLock(); locked {
		_ = removeLocked(path, lock)
	}
}

// RemoveIfEmpty removes f if it has no files, and reports whether it did.
func (f *Folder) RemoveIfEmpty() bool {
	files, err := os.ReadDir(f.Path)
	return err == nil && len(files) == lockFiles && f.Remove() == nil
}

// Remove removes f and its files. A sweep of a crowded folder is cut short.
func (f *Folder) Remove() error {
	f.hurry.Store(true)
	f.sweeping.Wait()
	return removeLocked(f.Path, f.lock)
}
