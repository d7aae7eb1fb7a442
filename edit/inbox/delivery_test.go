package inbox_test

import (
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/txtar"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
)

func TestResumesVersion1AfterEachStep(t *testing.T) {
	f := setUp(t)
	archive, err := txtar.ParseFile("testdata/version-1.txtar")
	require.NoError(t, err)
	files, err := txtar.FS(archive)
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(f.dir, files))

	var folders, sent []string
	for _, v := range f.drain() {
		folders = append(folders, string(v.Outcome)+"/"+v.ID)
		assert.Equal(t, good, f.read(v.Folder(), "data", april))
	}
	assert.Equal(t, []string{
		"accepted/1-taken", "accepted/2-half-reported", "rejected/3-judged", "rejected/4-half-queued",
		"rejected/5-published", "rejected/6-sent", "failed/7-kills-the-process",
	}, folders)
	for i, v := range f.sent {
		sent = append(sent, v.ID[:1])
		assert.Equal(t, f.read(v.Folder(), "report.json"), f.reports[i])
	}
	assert.Equal(t, []string{"1", "2", "3", "4", "5", "7"}, sent)
	assert.Equal(t, []string{"data", "report.html", "report.json", "verdict.json"}, f.list("accepted", "2-half-reported"))
	assert.Contains(t, f.read("failed", "7-kills-the-process", "reason.txt"), "cut short 5 times")
	assert.Empty(t, f.list(".inbox", "work"))
	assert.Empty(t, f.list(".inbox", "outbox"))
}

func TestLaterVersionIsLeftAlone(t *testing.T) {
	f := setUp(t)
	f.drain()
	f.put(".inbox/version", "2\n")
	_, err := inbox.Open(f.dir, f.engine, nil, f.options)
	assert.ErrorContains(t, err, `its state has version "2"`)
}

func TestStoppingIsNoVerdictAndNoAttempt(t *testing.T) {
	f := setUp(t)
	f.put(april, good)
	for range 6 {
		ctx, stop := context.WithCancel(t.Context())
		f.route.Inputs = func(context.Context, inbox.Name) (edit.Inputs, error) {
			stop()
			return nil, context.Canceled
		}
		in := f.open()
		in.Watch(ctx)
		require.NoError(t, in.Close())
	}
	f.route.Inputs = nil
	assert.Equal(t, inbox.Accepted, f.only().Outcome)
}

func TestFeedbackWaitsUntilTheFileIsInPlace(t *testing.T) {
	f := setUp(t)
	in := f.open()
	require.NoError(t, os.Remove(f.path("accepted")))
	f.route.Inputs = func(context.Context, inbox.Name) (edit.Inputs, error) {
		f.put("accepted", "in the way")
		return nil, nil
	}
	require.NoError(t, in.SetRoutes([]inbox.Route{f.route}))
	f.put(april, good)
	require.ErrorContains(t, in.Drain(t.Context()), "left for the next time")
	assert.Len(t, f.list(".inbox", "outbox"), 1)
	assert.Empty(t, f.sent)

	require.NoError(t, in.Close())
	require.NoError(t, os.Remove(f.path("accepted")))
	v := f.only()
	assert.Equal(t, []inbox.Verdict{v}, f.sent)
}
