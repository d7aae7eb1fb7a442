//go:build unix

package inbox

import (
	"errors"
	"os"
	"syscall"
)

func syncFolder(path string) error { return syncFile(path) }

func syncFile(path string) error {
	file, err := os.Open(path)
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
