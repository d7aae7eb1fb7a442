package main

import (
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClosedPipeLeavesNoFile(t *testing.T) {
	reader, writer, err := os.Pipe()
	require.NoError(t, err)
	require.NoError(t, reader.Close())
	defer writer.Close()

	const example = "../../examples/survey/"
	temp := t.TempDir()
	cmd := exec.Command("edit", "run", example+"survey.edit", "--input", "firms="+example+"firms.csv", "--input", "units="+example+"units.csv")
	cmd.Stdout, cmd.Env = writer, append(os.Environ(), "TMPDIR="+temp, "TMP="+temp)
	require.Error(t, cmd.Run())
	assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
	left, err := os.ReadDir(temp)
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestClosedTerminalLeavesNoFile(t *testing.T) {
	if runtime.GOOS == "windows" || signal.Ignored(syscall.SIGHUP) {
		t.Skip("a process cannot be hung up on here")
	}
	temp := t.TempDir()
	isEmpty := func() bool {
		left, err := os.ReadDir(temp)
		return err == nil && len(left) == 0
	}
	cmd := exec.CommandContext(t.Context(), "edit", "query", "SELECT * FROM d", "--input", "d=-")
	cmd.Env = append(os.Environ(), "TMPDIR="+temp)
	_, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	require.Eventually(t, func() bool { return !isEmpty() }, time.Minute, time.Millisecond)
	require.NoError(t, cmd.Process.Signal(syscall.SIGHUP))
	require.Error(t, cmd.Wait())
	assert.Equal(t, exitCannotRun, cmd.ProcessState.ExitCode())
	assert.True(t, isEmpty())
}
