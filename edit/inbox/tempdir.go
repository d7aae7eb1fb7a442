package inbox

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// NewTempDir makes a folder for edit.TempDir and Options.TempDir, in the system's temporary one. A killed
// process leaves it behind, perhaps with data, so it is named for the watched folder. The caller removes it.
func NewTempDir(watched string) (string, error) {
	watched, err := filepath.Abs(watched)
	if err != nil {
		return "", err
	}
	host, _ := os.Hostname() // containers may share a temporary folder, and have different inboxes at one path
	return os.MkdirTemp("", fmt.Sprintf("edit-watch-%.8x-", sha256.Sum256([]byte(host+watched))))
}

// removeEarlier removes the other folders that NewTempDir made for an inbox. Whoever has its lock knows that they are unused.
func removeEarlier(own string) {
	parent, name := filepath.Split(own)
	prefix := strings.TrimRight(name, "0123456789")
	if !strings.HasPrefix(prefix, "edit-watch-") {
		return
	}
	names, _ := folders(parent)
	for _, other := range names {
		if other != name && strings.HasPrefix(other, prefix) {
			_ = os.RemoveAll(filepath.Join(parent, other)) // it may be another user's
		}
	}
}
