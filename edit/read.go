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
	"github.com/editgo/edit-go/format"
	"github.com/editgo/edit-go/importers"
	"github.com/editgo/edit-go/importers/remote"
)

// A reading opens the files of one input, one after another.
type reading struct {
	format *format.Format
	// use takes the cells of each file. Its name is empty if it is the only one.
	use         func(ctx context.Context, name string, reader importers.Reader) error
	progress    func(done, total int64)
	tempDir     string
	maxUnpacked int64

	// member is a glob for the files to take from a zip archive, or empty for all.
	member string
	// unpacked is how many bytes have come out of archives, and done how many have been read of total.
	unpacked, done, total int64
	// local and urls are the files that have been read.
	local []fs.FileInfo
	urls  []string
}

// read loads any input but a table.
func (r *run) read(ctx context.Context, in *boundInput) (*load.Loaded, error) {
	parts := load.NewParts(in.Format, r.space, r.engine.threads)
	add := func(ctx context.Context, name string, reader importers.Reader) error {
		err := parts.Add(ctx, name, reader)
		if deleter, ok := reader.(importers.Deleter); ok && deleter.Deletions() > 0 {
			r.withDeletions = in.Name
		}
		return err
	}
	reading := &reading{
		format: in.Format, use: add, tempDir: r.tempDir, maxUnpacked: r.maxUnpacked,
		progress: func(done, total int64) { r.progress(Progress{"reading " + in.Name, done, total}) },
	}
	if err := reading.input(ctx, in.source); err != nil {
		return nil, err
	}
	r.files, r.urls = append(r.files, reading.local...), append(r.urls, reading.urls...)
	return parts.Join()
}

func (r *reading) input(ctx context.Context, in Input) (err error) {
	defer func() {
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx) // a reader may have taken it for damage
		}
	}()
	switch {
	case in.values != nil:
		reader, err := in.values()
		if err != nil {
			return err
		}
		return r.use(ctx, "", reader)
	case in.stream != nil:
		return r.stream(ctx, in.stream, "")
	}
	return r.files(ctx, in.path)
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
			return err == nil && info.IsDir()
		})
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return isHidden(filepath.Base(path)) && !isHidden(filepath.Base(pattern)) })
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
		if content, err = open(ctx, path); err != nil {
			return err
		}
	}
	defer content.Close()
	return r.stream(ctx, content, name)
}

func (r *reading) stream(ctx context.Context, content io.Reader, name string) error {
	f := r.newFile(ctx, meter{cancellable(ctx, content), r}, name, 0)
	if local, ok := content.(*os.File); ok {
		info, err := local.Stat()
		if err != nil {
			return err
		} else if info.IsDir() {
			return errors.New("it is a folder, not a file")
		}
		r.local, r.total = append(r.local, info), r.total+info.Size()
		if at, err := local.Seek(0, io.SeekCurrent); err == nil && info.Mode().IsRegular() {
			f.section = cancellableSection(ctx, local, at, info.Size()-at)
		}
	}
	return r.file(ctx, f)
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
	i := slices.IndexFunc(fileFormats, func(kind fileFormat) bool { return kind.is(start, r.format) })
	reader, err := fileFormats[i].open(f, r.format)
	if err != nil {
		return err
	}
	if closer, ok := reader.(io.Closer); ok {
		defer closer.Close()
	}
	return r.use(ctx, f.name, reader)
}

// A meter reports how much has been read.
type meter struct {
	io.Reader
	*reading
}

func (m meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.done += int64(n)
	m.progress(m.done, m.total)
	return n, err
}
