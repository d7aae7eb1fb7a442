package inbox

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/editgo/edit-go/edit/internal/durable"
)

// What these functions change has reached the disk when they return.

// writeFile writes a file whole or not at all.
func writeFile(path string, write func(io.Writer) error) error {
	draft, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	w := bufio.NewWriter(draft)
	if err := cmp.Or(write(w), w.Flush(), draft.Close()); err != nil {
		return err
	}
	return durable.Publish(draft.Name(), path)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}

func move(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return cmp.Or(durable.Sync(filepath.Dir(to)), durable.Sync(filepath.Dir(from)))
}

// makeFolder makes a folder if there is none, but not its parent, which may be a share that is away.
func makeFolder(path string) error {
	err := os.Mkdir(path, 0o777)
	if err == nil {
		return durable.Sync(filepath.Dir(path))
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return nil
	}
	return err
}

// folders returns the sorted names of the folders in one that need not exist.
func folders(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names, err
}
