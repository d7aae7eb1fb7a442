package edit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/editgo/edit-go/edit/internal/load"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/remote"
)

// A reading takes the files of one input to the loader.
type reading struct {
	*run
	input *boundInput
	parts *load.Parts
	// member is a glob for the files to take from a zip archive, or empty for all.
	member string
	// unpacked is how many bytes have come out of archives, and done how many have been read of total.
	unpacked, done, total int64
}

// read loads any input but a table.
func (r *run) read(ctx context.Context, in *boundInput) (_ *load.Loaded, err error) {
	reading := &reading{run: r, input: in, parts: load.NewParts(in.Format, r.space, r.engine.threads)}
	switch source := in.source; {
	case source.values != nil:
		var reader importers.Reader
		if reader, err = source.values(); err == nil {
			err = reading.parts.Add(ctx, "", reader)
		}
	case source.stream != nil:
		err = reading.stream(ctx, source.stream, "")
	default:
		err = reading.files(ctx, source.path)
	}
	if err != nil {
		return nil, err
	}
	return reading.parts.Join()
}

// files reads all that a path, URL or glob stands for.
func (r *reading) files(ctx context.Context, pattern string) error {
	if at := strings.LastIndexByte(pattern, '#'); at >= 0 && !exists(pattern) && strings.EqualFold(filepath.Ext(pattern[:at]), ".zip") {
		pattern, r.member = pattern[:at], pattern[at+1:]
	}
	paths, err := glob(ctx, pattern)
	if err != nil {
		return err
	}
	for _, path := range paths {
		name := ""
		if path != pattern {
			name = remote.Redacted(path)
		}
		if err := r.path(ctx, path, name); err != nil {
			return inFile(name, err)
		}
	}
	return nil
}

// inFile says which of an input's files an error is about.
func inFile(name string, err error) error {
	if name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func glob(ctx context.Context, pattern string) (paths []string, err error) {
	switch {
	case remote.IsURL(pattern):
		var store remote.Store
		if store, err = remote.StoreOf(pattern); err == nil {
			paths, err = store.Glob(ctx, pattern)
		}
	case exists(pattern) || !strings.ContainsAny(pattern, "*?["):
		return []string{pattern}, nil
	default:
		paths, err = filepath.Glob(pattern)
		paths = slices.DeleteFunc(paths, func(path string) bool {
			info, err := os.Stat(path)
			return err == nil && info.IsDir() || isHidden(filepath.Base(path)) && !isHidden(filepath.Base(pattern))
		})
	}
	if err == nil && len(paths) == 0 {
		err = errors.New("no file matches it")
	}
	return paths, err
}

// isHidden reports whether a file is one that its owner does not see, such as Excel's lock.
func isHidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") }

func (r *reading) path(ctx context.Context, path, name string) error {
	var content io.ReadCloser
	if remote.IsURL(path) {
		store, err := remote.StoreOf(path)
		if err != nil {
			return err
		}
		var size int64
		if content, size, err = store.Get(ctx, path); err != nil {
			return err
		}
		r.urls, r.total = append(r.urls, path), r.total+max(size, 0)
	} else {
		var err error
		if content, err = os.Open(path); err != nil {
			return withoutPath(err)
		}
	}
	defer content.Close()
	return r.stream(ctx, content, name)
}

func (r *reading) stream(ctx context.Context, content io.Reader, name string) error {
	f := r.newFile(meter{content, r}, name, 0)
	if local, ok := content.(*os.File); ok {
		info, err := local.Stat()
		if err != nil {
			return err
		} else if info.IsDir() {
			return errors.New("it is a folder, not a file")
		}
		r.remember(info)
		if at, err := local.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
			f.section = io.NewSectionReader(local, at, info.Size()-at)
		}
	}
	return r.file(ctx, f)
}

func (r *reading) remember(info fs.FileInfo) {
	r.Result.files, r.total = append(r.Result.files, info), r.total+info.Size()
}

// file reads a file or, if it is an archive, the files in it.
func (r *reading) file(ctx context.Context, f *dataFile) error {
	defer f.close()
	first, err := f.Peek(startSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	start := startOf(first)
	if unpacked, err := r.unpack(ctx, f, start); unpacked || err != nil {
		return err
	}
	i := slices.IndexFunc(fileFormats, func(kind fileFormat) bool { return kind.is(start, r.input.Format) })
	reader, err := fileFormats[i].open(f, r.input.Format)
	if err != nil {
		return err
	}
	if closer, ok := reader.(io.Closer); ok {
		defer closer.Close()
	}
	return r.parts.Add(ctx, f.name, reader)
}

// A meter reports how much has been read.
type meter struct {
	io.Reader
	*reading
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	m.progress(Progress{"reading " + m.input.Name, m.done, m.total})
	return n, err
}
