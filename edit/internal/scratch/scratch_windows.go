package scratch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
	"golang.org/x/sys/windows"
)

// lockFiles is how many files in a folder are its lock.
const lockFiles = 1

// lockOf locks a file in the folder, since Windows cannot lock that.
func lockOf(folder string) *flock.Flock { return flock.New(filepath.Join(folder, "lock")) }

// removeLocked relies on this: an open file cannot be removed. So the lock's goes last,
// and stays if the folder is new and its owner is waiting for the lock.
func removeLocked(folder string, lock *flock.Flock) error {
	_, _ = os.RemoveAll(folder), lock.Close()
	_ = os.Remove(lock.Path())
	if err := os.Remove(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func user() string { return os.Getenv("USERDOMAIN") + `\` + os.Getenv("USERNAME") }

// isOwn goes by the user in the name. Each has a temporary folder that no other can write to.
func isOwn(fs.FileInfo) bool { return true }

func createFleeting(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
