package main

import (
	"os"
	"os/exec"
	"testing"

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
