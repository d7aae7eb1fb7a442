//go:build unix

package scratch

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"syscall"

	"github.com/gofrs/flock"
)

// lockFiles is how many files in a folder are its lock.
const lockFiles = 0

// lockOf locks the folder itself, which also keeps systemd from clearing it when it is old.
func lockOf(folder string) *flock.Flock {
	return flock.New(folder, flock.SetFlag(os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW))
}

func removeLocked(folder string, lock *flock.Flock) error {
	return errors.Join(os.RemoveAll(folder), lock.Close())
}

func user() string { return strconv.Itoa(os.Geteuid()) }

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Geteuid() }

func createFleeting(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		_ = os.Remove(path) // or it goes with its folder
	}
	return file, err
}
