package edittext

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Save writes translations and their tables to a folder, and returns the paths.
// People build on these files, so unless replace is set it writes nothing if one is there with other content.
func Save(dir string, translations []*Translation, replace bool) (paths []string, err error) {
	files := map[string][]byte{}
	for _, t := range translations {
		path := filepath.Join(dir, t.Name+".edit")
		if files[path] != nil {
			return nil, fmt.Errorf("two definitions would both be %s; rename one", path)
		}
		files[path] = []byte(t.Text())
		for name, content := range t.Files {
			files[filepath.Join(dir, name)] = content
		}
	}
	paths = slices.Sorted(maps.Keys(files))
	for _, path := range paths {
		if old, err := os.ReadFile(path); !replace && !errors.Is(err, fs.ErrNotExist) && !slices.Equal(old, files[path]) {
			return nil, fmt.Errorf("%s: %w", path, fs.ErrExist)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	for _, path := range paths {
		if err := os.WriteFile(path, files[path], 0o666); err != nil {
			return nil, err
		}
	}
	return paths, nil
}
