// Package cache keeps relations as Parquet files from one run to the next.
//
// An entry is NAME.parquet and NAME.json, which describes it and has a checksum
// of both. Each is moved into place whole. A reader works on a copy that it has
// checked, so whatever other runs do, it gets a whole entry or none.
package cache

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/editgo/edit-go/format"
)

// A Folder holds entries.
type Folder string

// A Description is what is known of an entry.
type Description struct {
	// Layout, Code and Inputs are hashes of what it was made from.
	Layout, Code, Inputs string
	Lifetime             time.Duration
	Rows                 int64
	Columns              []Column
}

// A Column is the type of one column of an entry.
type Column struct {
	Kind  uint8
	Exact bool
	Scale int
	Bound float64
}

// ColumnOf describes a column of type t.
func ColumnOf(t format.Type) Column {
	return Column{uint8(t.Kind), t.IsExact(), t.Scale(), min(t.Bound(), math.MaxFloat64)} // JSON has no infinity
}

// Type is the reverse of ColumnOf.
func (c Column) Type() format.Type {
	switch kind := format.Kind(c.Kind); {
	case c.Exact:
		return format.Exact(kind, c.Bound, c.Scale)
	case kind.Numeric():
		return format.Approximate(kind, c.Bound)
	default:
		return format.Type{Kind: kind}
	}
}

type manifest struct {
	Description
	Checksum string
}

// Hash returns a short text that stands for all that r holds.
func Hash(r io.Reader) (string, error) {
	h := xxh3.New()
	_, err := io.CopyBuffer(h, struct{ io.Reader }{r}, make([]byte, 256<<10)) // a file would not use the buffer
	return fmt.Sprintf("%x", h.Sum128().Bytes()), err
}

// HashText is Hash for a text.
func HashText(text string) string { return fmt.Sprintf("%x", xxh3.HashString128(text).Bytes()) }

var (
	unsafeCharacters = regexp.MustCompile(`[^a-z0-9]+`)
	ourFiles         = regexp.MustCompile(`^[a-z0-9_]*-[0-9a-f]{16}\.(json|\d+\.part)$`)
)

// stem returns the path of an entry's files, less their extensions.
func (f Folder) stem(name string) string {
	return filepath.Join(string(f), fmt.Sprintf("%.60s-%.16s", unsafeCharacters.ReplaceAllString(name, "_"), HashText(name)))
}

func readManifest(path string) (m manifest, err error) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

// copyAndSum copies the rows of an entry, and returns its checksum.
func copyAndSum(to io.Writer, rows io.Reader, d Description) (string, error) {
	return Hash(io.MultiReader(strings.NewReader(fmt.Sprint(d)), io.TeeReader(rows, to)))
}

// ErrDamaged is the error for an entry whose files are not as they were written.
var ErrDamaged = errors.New("its kept copy was damaged")

// Get copies the rows of an entry to a file, unless stale gives a reason not to
// use it. The error is fs.ErrNotExist if there is no entry.
func (f Folder) Get(name string, to io.Writer, stale func(d Description, age time.Duration) error) (Description, error) {
	rows, err := os.Open(f.stem(name) + ".parquet")
	if err != nil {
		return Description{}, err
	}
	defer rows.Close()
	info, statErr := rows.Stat()
	m, err := readManifest(f.stem(name) + ".json")
	if err != nil || statErr != nil {
		return Description{}, ErrDamaged
	}
	if err := stale(m.Description, time.Since(info.ModTime())); err != nil {
		return Description{}, err
	}
	if sum, err := copyAndSum(to, rows, m.Description); err != nil || sum != m.Checksum {
		return Description{}, ErrDamaged
	}
	return m.Description, nil
}

// Put keeps the content of a Parquet file as an entry, and removes the entries that have expired.
func (f Folder) Put(name string, rows io.Reader, d Description) error {
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	f.sweep()
	m := manifest{Description: d}
	err := replace(f.stem(name), ".parquet", func(w io.Writer) (err error) {
		m.Checksum, err = copyAndSum(w, rows, d)
		return err
	})
	if err != nil {
		return err
	}
	return replace(f.stem(name), ".json", func(w io.Writer) error { return json.NewEncoder(w).Encode(m) })
}

func replace(stem, extension string, write func(io.Writer) error) error {
	draft, err := os.CreateTemp(filepath.Dir(stem), filepath.Base(stem)+".*.part")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // it is gone if it was moved
	if err := errors.Join(write(draft), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), stem+extension)
}

// sweep removes expired entries, and drafts that a stopped run has left. What it cannot remove stays for the next time.
func (f Folder) sweep() {
	const draftLifetime = 24 * time.Hour
	files, _ := os.ReadDir(string(f))
	for _, file := range files {
		info, err := file.Info()
		if err != nil || !ourFiles.MatchString(file.Name()) {
			continue
		}
		path := filepath.Join(string(f), file.Name())
		stem, isManifest := strings.CutSuffix(path, ".json")
		if !isManifest && time.Since(info.ModTime()) > draftLifetime {
			_ = os.Remove(path)
		} else if m, err := readManifest(path); isManifest && err == nil && time.Since(info.ModTime()) > m.Lifetime {
			_, _ = os.Remove(stem+".parquet"), os.Remove(path)
		}
	}
}
