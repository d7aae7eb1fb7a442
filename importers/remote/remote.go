// Package remote reads and writes files by URL. It knows http and https, and
// other schemes register themselves, as database/sql drivers do.
package remote

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"sync"
)

// A Store keeps the files of one URL scheme.
type Store interface {
	// Get returns the content of a file and its size, or -1.
	Get(ctx context.Context, url string) (content io.ReadCloser, size int64, err error)
	// Put replaces a file, once all its content has arrived.
	Put(ctx context.Context, url string, content *io.SectionReader) error
	// Glob returns the files that a URL stands for, in order.
	Glob(ctx context.Context, url string) ([]string, error)
}

var stores sync.Map // by scheme

// Register makes a store serve the URLs that start with scheme://.
func Register(scheme string, store Store) { stores.Store(scheme, store) }

// One letter is a drive, not a scheme.
var schemePattern = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+]+://`)

// IsURL reports whether a name is a URL rather than a path.
func IsURL(name string) bool { return schemePattern.MatchString(name) }

// StoreOf returns the store that serves a URL.
func StoreOf(url string) (Store, error) {
	scheme, _, _ := strings.Cut(url, "://")
	store, ok := stores.Load(strings.ToLower(scheme))
	switch {
	case ok:
		return store.(Store), nil
	case strings.EqualFold(scheme, "s3"):
		return nil, fmt.Errorf("%s:// needs the program to import the package importers/s3", scheme)
	}
	return nil, fmt.Errorf("%s:// is no kind of URL that can be read or written", scheme)
}

// Join returns the URL of a file in a folder.
func Join(folder, name string) string {
	if u, err := url.Parse(folder); err == nil && strings.HasPrefix(u.Scheme, "http") {
		return u.JoinPath(url.PathEscape(name)).String()
	}
	return strings.TrimSuffix(folder, "/") + "/" + name
}

// Redacted returns a name for a message: a URL loses its user, password and query, which may be secret.
func Redacted(name string) string {
	if !IsURL(name) {
		return name
	}
	scheme, rest, _ := strings.Cut(name, "://")
	if host, _, _ := strings.Cut(rest, "/"); strings.Contains(host, "@") {
		rest = rest[strings.LastIndexByte(host, '@')+1:]
	}
	if before, _, ok := strings.Cut(rest, "?"); ok && !strings.EqualFold(scheme, "s3") {
		rest = before + "?…"
	}
	return scheme + "://" + rest
}
