package inbox

import (
	"cmp"
	"os"
)

// syncFolder does nothing, since Windows does not sync a folder that os opens.
func syncFolder(string) error { return nil }

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0) // Sync needs the right to write
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
}
