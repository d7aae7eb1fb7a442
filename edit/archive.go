package edit

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// DefaultMaxUnpacked is the limit that MaxUnpacked changes.
const DefaultMaxUnpacked = 20_000_000_000

// maxDepth is how many archives a file may be in.
const maxDepth = 3

const (
	gzipMark = "\x1f\x8b"
	zipMark  = "PK\x03\x04"
)

// MaxUnpacked refuses an input whose .gz, .zip and .xlsx files together unpack to more than so many bytes.
func MaxUnpacked(bytes int64) RunOption { return func(c *runConfig) { c.maxUnpacked = bytes } }

// unpack reads the files in an archive, and reports whether f is one. A workbook is not.
func (r *reading) unpack(ctx context.Context, f *dataFile, start []byte) (bool, error) {
	isGzip := bytes.HasPrefix(start, []byte(gzipMark))
	switch {
	case !isGzip && !bytes.HasPrefix(start, []byte(zipMark)):
		return false, nil
	case f.depth == maxDepth:
		return true, fmt.Errorf("archives in archives are over the limit of %d deep", maxDepth)
	case isGzip:
		content, err := gzip.NewReader(f.Reader)
		if err != nil {
			return true, damaged("gzipped", err)
		}
		return true, r.file(ctx, r.newFile(ctx, unpacker{content, "gzipped", r.count}, f.name, f.depth+1))
	}

	whole, err := f.whole()
	if err != nil {
		return true, err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name is used as a path
		return true, damaged(".zip or .xlsx", err)
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	has := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(member *zip.File) bool { return member.Name == name })
	}
	switch {
	case has("META-INF/manifest.xml") && has("content.xml"), has("xl/workbook.bin"):
		return true, errors.New("it is an .ods or .xlsb workbook; save it as .xlsx")
	case has("[Content_Types].xml"):
		return false, r.reserve(archive.File)
	}
	return true, r.unzip(ctx, f, archive.File)
}

func (r *reading) unzip(ctx context.Context, f *dataFile, members []*zip.File) error {
	members = slices.DeleteFunc(members, func(member *zip.File) bool {
		byPath, _ := path.Match(r.member, member.Name) // a malformed glob matches nothing
		byName, _ := path.Match(cmp.Or(r.member, "*"), path.Base(member.Name))
		return member.Mode().IsDir() || isHidden(path.Base(member.Name)) || !byPath && !byName && r.member != member.Name
	})
	if len(members) == 0 {
		return errors.New(strings.TrimSpace("the archive has no file " + r.member))
	}
	if err := r.reserve(members); err != nil {
		return err
	}
	slices.SortFunc(members, func(a, b *zip.File) int { return cmp.Compare(a.Name, b.Name) })
	for _, member := range members {
		if err := r.zipped(ctx, f, member); err != nil {
			if len(members) > 1 {
				err = fmt.Errorf("%w (to read only some files of an archive, name them as in data.zip#*.csv)", err)
			}
			return inFile(member.Name, err)
		}
	}
	return nil
}

func (r *reading) zipped(ctx context.Context, f *dataFile, member *zip.File) error {
	if member.Flags&1 != 0 {
		return errors.New("it is locked with a password")
	}
	content, err := member.Open()
	if err != nil {
		return damaged("zipped", err)
	}
	defer content.Close()
	reserved := func(int64) error { return nil }
	return r.file(ctx, r.newFile(ctx, unpacker{content, "zipped", reserved}, path.Join(f.name, member.Name), f.depth+1))
}

// reserve counts the sizes that a zip archive declares, past which it yields nothing.
func (r *reading) reserve(members []*zip.File) error {
	for _, member := range members {
		if err := r.count(int64(min(member.UncompressedSize64, 1<<62))); err != nil {
			return err
		}
	}
	return nil
}

func (r *reading) count(unpacked int64) error {
	if r.unpacked += unpacked; r.unpacked > r.maxUnpacked {
		return fmt.Errorf("it unpacks to more than the limit of %s; if that is right, raise it with --max-unpacked or MaxUnpacked",
			humanize.Bytes(uint64(r.maxUnpacked)))
	}
	return nil
}

// An unpacker counts what comes out of an archive, and says what an error in it means.
type unpacker struct {
	io.Reader
	kind  string
	count func(int64) error
}

func (u unpacker) Read(p []byte) (int, error) {
	n, err := u.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(u.kind, err)
	}
	return n, cmp.Or(u.count(int64(n)), err)
}

func damaged(kind string, err error) error {
	return fmt.Errorf("the %s file is cut off or damaged: %w", kind, err)
}
