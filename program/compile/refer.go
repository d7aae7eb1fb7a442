package compile

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/program"
)

const scriptExtension = ".js"

// referrer returns the Refer of a file's source.
func referrer(from File, given []File, reporter *program.Reporter) func(string) (*program.Source, error) {
	return func(name string) (*program.Source, error) {
		file, err := referred(from, given, path.Clean(name))
		if err != nil {
			return nil, err
		}
		return read(file, reporter)
	}
}

// referred finds the file that another names: among those that were given, and otherwise in its folder.
func referred(from File, given []File, name string) (File, error) {
	beside := filepath.Join(filepath.Dir(from.Name), filepath.FromSlash(name))
	if i := slices.IndexFunc(given, func(f File) bool { return filepath.Clean(f.Name) == beside }); i >= 0 {
		return given[i], nil
	}
	namesakes := slices.DeleteFunc(slices.Clone(given), func(f File) bool {
		return !strings.HasSuffix("/"+filepath.ToSlash(f.Name), "/"+name)
	})
	switch {
	case len(namesakes) == 1:
		return namesakes[0], nil
	case len(namesakes) > 1:
		return File{}, fmt.Errorf("%s could be %s or %s", name, namesakes[0].Name, namesakes[1].Name)
	case from.Folder == nil:
		return File{}, fmt.Errorf("%s is not among the definition files", name)
	case !fs.ValidPath(name):
		return File{}, fmt.Errorf("%s is outside the folder of %s, so it must be given as a definition file", name, from.Name)
	}
	return File{Name: beside, Open: func() (io.ReadCloser, error) { return from.Folder.Open(name) }}, nil
}
