package inbox

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A stamp changes when its file is written to.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path) // on Windows, a folder's listing lags behind its files
	if err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}, nil
}

// An arrival is a file that has no verdict yet.
type arrival struct {
	path string
	// id is that of its delivery, once it has been taken.
	id    string
	stamp stamp
	// since is when it was first seen with this stamp. It is by our clock: a share has
	// its own, and a copy may keep the time of its original.
	since time.Time
	// stuck is set if its run has been left running.
	stuck bool
}

// isWhole reports whether the file is still as it was seen, and nothing is known to be writing it.
func (a *arrival) isWhole() bool {
	now, err := stampOf(a.path)
	return err == nil && now == a.stamp && (!now.mode.IsRegular() || !hasWriter(a.path))
}

// partialEndings are those that programs give a file until they have written it.
var partialEndings = []string{".part", ".filepart", ".partial", ".tmp", ".temp", ".crdownload", "~"}

func isIgnored(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "thumbs.db" || name == "desktop.ini" ||
		slices.ContainsFunc(partialEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// isPlaceholder reports whether a file only keeps the name for a partial one.
func (a *arrival) isPlaceholder() bool {
	return a.stamp.size == 0 && slices.ContainsFunc(partialEndings, func(ending string) bool {
		_, err := os.Lstat(a.path + ending)
		return err == nil
	})
}

// arrivals returns the files that senders have put in a folder, oldest first.
func arrivals(dir string) (found []*arrival, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() || isIgnored(entry.Name()) {
			continue
		}
		a := &arrival{path: filepath.Join(dir, entry.Name())}
		var gone error
		if a.stamp, gone = stampOf(a.path); gone == nil && !a.isPlaceholder() {
			found = append(found, a)
		}
	}
	slices.SortStableFunc(found, func(a, b *arrival) int { return cmp.Compare(a.stamp.modified, b.stamp.modified) })
	return found, err
}
