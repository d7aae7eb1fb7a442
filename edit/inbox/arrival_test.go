package inbox_test

import (
	"context"
	"os"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
)

func TestPartialFilesWaitForTheirName(t *testing.T) {
	f := setUp(t)
	for _, name := range []string{april + ".part", april + ".FILEPART", "." + april + ".x7Gq2a", "~$" + april, "Thumbs.db"} {
		f.put(name, bad)
	}
	f.put(april, "") // as a browser keeps the name of a download
	require.NoError(t, os.Mkdir(f.path("STS_EMPL_M_LT_2008_0005"), 0o777))
	assert.Empty(t, f.drain())

	require.NoError(t, os.Rename(f.path(april+".part"), f.path(april)))
	assert.Equal(t, inbox.Rejected, f.only().Outcome)
}

func TestFileSettlesByOurClock(t *testing.T) {
	f := setUp(t)
	f.options.Settle = time.Hour
	f.put(april, good)
	require.NoError(t, os.Chtimes(f.path(april), time.Time{}, time.Now().AddDate(-1, 0, 0)))
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	f.open().Watch(ctx)
	assert.FileExists(t, f.path(april))
}

func TestStalledCopyIsNotTaken(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		t.Skip("this system does not tell whether a file is open for writing")
	}
	f := setUp(t)
	file, err := os.Create(f.path(april))
	require.NoError(t, err)
	_, err = file.WriteString(good)
	require.NoError(t, err)
	assert.Empty(t, f.drain())

	_, err = file.WriteString(bad[len(good):])
	require.NoError(t, err)
	require.NoError(t, file.Close())
	assert.Equal(t, inbox.Rejected, f.only().Outcome)
}

func TestFileThatGrowsWhileItIsValidatedIsValidatedWhole(t *testing.T) {
	f := setUp(t)
	grow := sync.OnceFunc(func() {
		path := f.path(".inbox", "work", f.list(".inbox", "work")[0], "data", april)
		assert.NoError(t, os.WriteFile(path, []byte(bad), 0o666))
	})
	f.route.Options = []edit.RunOption{edit.OnProgress(func(p edit.Progress) {
		if p.Stage == "checking" {
			grow()
		}
	})}
	f.put(april, good)
	assert.Empty(t, f.drain())
	assert.Equal(t, inbox.Rejected, f.only().Outcome)
}

func TestSameNameSentAgainGetsItsOwnVerdict(t *testing.T) {
	f := setUp(t)
	resend := sync.OnceFunc(func() { f.put(april, good) })
	f.route.Inputs = func(context.Context, inbox.Name) (edit.Inputs, error) {
		resend()
		return nil, nil
	}
	f.put(april, bad)
	f.drain()
	f.drain()
	f.put(april, good)
	verdicts := f.drain()
	require.Len(t, verdicts, 3)
	for i, content := range []string{bad, good, good} {
		assert.Equal(t, content, f.read(verdicts[i].Folder(), "data", april))
	}
	assert.Equal(t, inbox.Rejected, verdicts[0].Outcome)
	assert.NotEqual(t, verdicts[1].ID, verdicts[2].ID)
	assert.Equal(t, verdicts, f.sent)
}

func TestLinkIsNotFollowed(t *testing.T) {
	f := setUp(t)
	f.put(".other", good)
	if err := os.Symlink(f.path(".other"), f.path(april)); err != nil {
		t.Skip("this user cannot make links:", err)
	}
	v := f.only()
	assert.Equal(t, "it is not an ordinary file", v.Reason)
	assert.Empty(t, v.SHA256)
}
