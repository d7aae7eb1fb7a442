// Package durable changes files so that the change has reached the disk on return.
// A power cut then cannot keep a later step and lose an earlier one.
package durable

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// Sync writes out a file, or the list of a folder, where the system can.
func Sync(path string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" {
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return err // it has no way to do so, and journals its folders
		}
		mode = os.O_WRONLY // it needs the right to write
	}
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	defer file.Close()
	// Some shares cannot sync a folder.
	if err := file.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

// Publish gives a draft, which is a file or a folder, its name once all of it is on disk.
func Publish(draft, path string) error {
	if err := filepath.WalkDir(draft, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, Sync(path)) }); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return Sync(filepath.Dir(path))
}
