package scratch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
)

const parentVariable = "EDIT_TEST_SCRATCH_PARENT"

// TestMain, in a process that a test starts, fills a folder and waits to be killed.
func TestMain(m *testing.M) {
	parent := os.Getenv(parentVariable)
	if parent == "" {
		m.Run()
		return
	}
	f, err := NewFolder(parent)
	if err != nil || os.WriteFile(filepath.Join(f.Path, "named"), []byte("secret"), 0o600) != nil {
		os.Exit(1)
	}
	defer runtime.KeepAlive(f) // or its lock is collected
	file, err := File(f.Path)
	if err != nil {
		panic(err)
	}
	defer file.Close()
	fmt.Println(f.Path)
	_, _ = io.ReadAll(os.Stdin)
}

func startOwner(t *testing.T, parent string) (path string, kill func()) {
	cmd := exec.Command(os.Args[0])
	cmd.Env = append(os.Environ(), parentVariable+"="+parent)
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	output, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	t.Cleanup(kill)
	lines := bufio.NewScanner(output)
	require.True(t, lines.Scan())
	return lines.Text(), kill
}

func sweep(t *testing.T, parent string) {
	f, err := NewFolder(parent)
	require.NoError(t, err)
	require.True(t, f.RemoveIfEmpty())
	assert.NoDirExists(t, f.Path)
}

func TestAFolderGoesOnceItsProcessIsKilled(t *testing.T) {
	parent := t.TempDir()
	path, kill := startOwner(t, parent)
	sweep(t, parent)
	assert.FileExists(t, filepath.Join(path, "named"))

	kill()
	left, err := os.ReadDir(path)
	require.NoError(t, err)
	assert.Len(t, left, lockFiles+1, "what File made is gone at once")
	sweep(t, parent)
	assert.NoDirExists(t, path)
}

func TestWhatIsNotOursStays(t *testing.T) {
	parent, elsewhere := t.TempDir(), t.TempDir()
	dead, kill := startOwner(t, parent)
	kill()
	kept := []string{filepath.Join(elsewhere, "a"), filepath.Join(parent, "edit-123", "a"), filepath.Join(parent, "edit-0123456789abcdef-1", "a"), dead + "1"}
	foreign := filepath.Join(dead+"2", "a")
	for _, path := range append(kept, foreign) {
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, nil, 0o600))
	}
	// Not every user may do these.
	if os.Chown(filepath.Dir(foreign), os.Geteuid()+1, -1) == nil {
		kept = append(kept, foreign)
	}
	if os.Symlink(elsewhere, dead+"3") == nil && os.Symlink(elsewhere, filepath.Join(dead, "link")) == nil {
		kept = append(kept, filepath.Join(dead+"3", "a"))
	}
	sweep(t, parent)
	assert.NoDirExists(t, dead)
	for _, path := range kept {
		assert.FileExists(t, path)
	}
}

func TestFoldersMadeAtOnceSpareOneAnother(t *testing.T) {
	parent := t.TempDir()
	var owners errgroup.Group
	owners.SetLimit(8)
	for range 800 {
		owners.Go(func() error {
			f, err := NewFolder(parent)
			if err != nil {
				return err
			}
			path := filepath.Join(f.Path, "named")
			err = os.WriteFile(path, nil, 0o600)
			f.sweeping.Wait()
			assert.False(t, f.RemoveIfEmpty())
			assert.FileExists(t, path)
			return errors.Join(err, f.Remove())
		})
	}
	require.NoError(t, owners.Wait())
	left, err := os.ReadDir(parent)
	require.NoError(t, err)
	assert.Empty(t, left)
}
