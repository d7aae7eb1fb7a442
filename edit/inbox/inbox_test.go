package inbox_test

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/inbox"
)

const (
	rules = `
FORMAT obs { FIELDS { GEO { TYPE STRING; } TIME { TYPE NUMBER; } VALUE { TYPE NUMBER; } } }
PROGRAM sts {
  INPUT obs data;
  PARAMETER COUNTRY STRING; PARAMETER YEAR NUMBER; PARAMETER PERIOD NUMBER;
  STEPS { VALIDATION checks { INPUT data; ERROR errors; RULES {
    RECORD envelope { CONDITION GEO = COUNTRY AND TIME = YEAR * 100 + PERIOD; ERRMSG "Not what the name says"; }
    RECORD positive { CONDITION VALUE > 0; ERRMSG "Not positive"; }
    RECORD small { CONDITION VALUE < 1000; ERRMSG "Large" SEVERITY "Warning"; }
  } } }
}`
	april = "STS_EMPL_M_LT_2008_0004.csv"
	good  = "GEO,TIME,VALUE\nLT,200804,1\n"
	bad   = good + "LT,200804,-1\n"
	large = good + "LT,200804,5000\n"
)

// A fixture is a folder and what is needed to watch it. It keeps the feedback that it gets.
type fixture struct {
	*testing.T
	dir     string
	engine  *edit.Engine
	route   inbox.Route
	options inbox.Options

	mu      sync.Mutex
	sent    []inbox.Verdict
	reports []string
}

func setUp(t *testing.T) *fixture {
	t.Parallel()
	prog, err := edit.Compile(edit.Text("sts.edit", rules))
	require.NoError(t, err)
	f := &fixture{T: t, dir: t.TempDir(), route: inbox.Route{Pattern: inbox.Pattern{Dataset: "STS_*"}, Program: prog}}
	f.engine, err = edit.Open(edit.Threads(1))
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, f.engine.Close()) })
	f.options = inbox.Options{Feedback: f, Settle: time.Millisecond, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
	return f
}

func (f *fixture) Send(_ context.Context, v inbox.Verdict, report *io.SectionReader) error {
	text, err := io.ReadAll(report)
	f.mu.Lock()
	defer f.mu.Unlock()
	f.sent, f.reports = append(f.sent, v), append(f.reports, string(text))
	return err
}

func (f *fixture) open() *inbox.Inbox {
	in, err := inbox.Open(f.dir, f.engine, []inbox.Route{f.route}, f.options)
	require.NoError(f, err)
	f.Cleanup(func() { assert.NoError(f, in.Close()) })
	return in
}

// drain returns all the verdicts that there are afterwards.
func (f *fixture) drain() []inbox.Verdict {
	in := f.open()
	require.NoError(f, in.Drain(f.Context()))
	require.NoError(f, in.Close())
	return f.verdicts()
}

// only drains the inbox, which must then have one verdict.
func (f *fixture) only() inbox.Verdict {
	verdicts := f.drain()
	require.Len(f, verdicts, 1)
	return verdicts[0]
}

func (f *fixture) verdicts() []inbox.Verdict {
	verdicts, err := inbox.Verdicts(f.dir)
	require.NoError(f, err)
	return verdicts
}

func (f *fixture) path(names ...string) string {
	return filepath.Join(append([]string{f.dir}, names...)...)
}

func (f *fixture) put(name, content string) {
	require.NoError(f, os.WriteFile(f.path(name), []byte(content), 0o666))
}

func (f *fixture) read(names ...string) string {
	text, err := os.ReadFile(f.path(names...))
	require.NoError(f, err)
	return string(text)
}

func (f *fixture) list(names ...string) (found []string) {
	entries, err := os.ReadDir(f.path(names...))
	require.NoError(f, err)
	for _, entry := range entries {
		found = append(found, entry.Name())
	}
	return found
}

func TestEachFileGoesToTheFolderOfItsOutcome(t *testing.T) {
	f := setUp(t)
	files := map[string]struct {
		content string
		outcome inbox.Outcome
		says    string
	}{
		april:                               {good, inbox.Accepted, "passed(positive)"},
		"STS_EMPL_M_LT_2008_0004_V0002.csv": {bad, inbox.Rejected, "Not positive"},
		"STS_EMPL_M_LT_2008_0004_[a]#.csv":  {large, inbox.Accepted, "Large"},
		"STS_EMPL_M_LV_2008_0004.csv":       {good, inbox.Rejected, "Not what the name says"},
		"STS_EMPL_M_LT_2009_0004.csv":       {good, inbox.Rejected, "Not what the name says"},
		"STS_EMPL_M_LT_2008_0010.csv":       {good, inbox.Rejected, "Not what the name says"},
		"STS_EMPL_M_LT_2008_0004.xlsx":      {"PK\x03\x04 cut off", inbox.Failed, "input data (STS_EMPL_M_LT_2008_0004.xlsx): "},
		"STS_EMPL_M_LT_2008_0005.csv":       {"", inbox.Failed, "empty"},
		"BOP_FDI_A_FR_2009_0000.GES":        {good, inbox.Failed, "no route takes the dataset BOP_FDI_A from FR"},
		inbox.VerdictFile:                   {good, inbox.Failed, "the name is not DOMAIN_"},
	}
	for name, file := range files {
		f.put(name, file.content)
	}
	verdicts := f.drain()
	require.Len(t, verdicts, len(files))
	require.Equal(t, verdicts, f.sent)
	for i, v := range verdicts {
		want := files[v.File]
		assert.Equal(t, want.outcome, v.Outcome, v.File)
		assert.Equal(t, want.content, f.read(v.Folder(), "data", v.File))
		assert.Equal(t, fmt.Sprintf("%x", sha256.Sum256([]byte(want.content))), v.SHA256)
		assert.Equal(t, f.read(v.Folder(), "report.json"), f.reports[i])
		assert.Contains(t, f.reports[i], want.says)
		assert.NotContains(t, f.reports[i], f.dir)
		if v.Outcome == inbox.Failed {
			assert.Equal(t, []string{"data", "reason.txt", "report.json", "verdict.json"}, f.list(v.Folder()))
			assert.Contains(t, f.read(v.Folder(), "reason.txt"), want.says)
		} else {
			assert.Equal(t, []string{"data", "report.html", "report.json", "verdict.json"}, f.list(v.Folder()))
			assert.Contains(t, f.read(v.Folder(), "report.html"), v.File)
		}
	}
	assert.Equal(t, []string{".inbox", "accepted", "failed", "rejected"}, f.list())
	assert.Equal(t, verdicts, f.drain(), "nothing is validated again")
	assert.Len(t, f.sent, len(files), "or sent again")
}

func TestRoutesChangeWhileItWatches(t *testing.T) {
	f := setUp(t)
	in := f.open()
	ctx, cancel := context.WithCancel(t.Context())
	var watching sync.WaitGroup
	watching.Go(func() { in.Watch(ctx) })
	defer watching.Wait()
	defer cancel()
	send := func() inbox.Outcome {
		before := len(f.verdicts())
		f.put(".draft", large)
		require.NoError(t, os.Rename(f.path(".draft"), f.path(april)))
		require.Eventually(t, func() bool { return len(f.verdicts()) > before }, time.Minute, time.Millisecond)
		return f.verdicts()[before].Outcome
	}
	assert.Equal(t, inbox.Accepted, send())

	strict := f.route
	strict.RejectWarnings = true
	require.NoError(t, in.SetRoutes([]inbox.Route{strict, f.route}))
	assert.Equal(t, inbox.Rejected, send())

	require.EqualError(t, in.SetRoutes([]inbox.Route{f.route, {}}), "route 2: it has no program")
	assert.Equal(t, inbox.Rejected, send())

	require.NoError(t, in.SetRoutes(nil))
	assert.Equal(t, inbox.Failed, send())
}

func TestParamsReplaceThoseOfTheName(t *testing.T) {
	f := setUp(t)
	f.route.Params = map[string]string{"period": "{VERSION}"}
	f.put("STS_EMPL_M_LT_2008_0011_V0004.csv", good)
	assert.Equal(t, edit.Passed, f.only().Status)
}

// needStored gives the route a second input, whose file is not there.
func (f *fixture) needStored() (path string) {
	path = filepath.Join(f.TempDir(), "confidential.csv")
	var err error
	f.route.Program, err = edit.Compile(edit.Text("sts.edit", strings.Replace(rules, "INPUT obs data;", "INPUT obs data; INPUT obs stored;", 1)))
	require.NoError(f, err)
	f.route.Inputs = func(context.Context, inbox.Name) (edit.Inputs, error) {
		return edit.Inputs{"stored": edit.Path(path)}, nil
	}
	return path
}

func TestFileWaitsForAnotherInput(t *testing.T) {
	f := setUp(t)
	stored := f.needStored()
	f.put(april, good)
	for range 7 { // more than the attempts that may be cut short
		in := f.open()
		require.ErrorContains(t, in.Drain(t.Context()), "left for the next time")
		require.NoError(t, in.Close())
	}
	assert.Empty(t, f.sent)
	require.NoError(t, os.WriteFile(stored, []byte(good), 0o666))
	assert.Equal(t, inbox.Accepted, f.only().Outcome)
}

func TestTroubleWithTheDiskIsNotTheSendersFault(t *testing.T) {
	f := setUp(t)
	temp := t.TempDir()
	engine, err := edit.Open(edit.TempDir(temp))
	require.NoError(t, err)
	defer engine.Close()
	require.NoError(t, os.RemoveAll(temp))
	var packed bytes.Buffer // an archive in another is copied to the temporary folder
	outer := gzip.NewWriter(&packed)
	inner := zip.NewWriter(outer)
	require.NoError(t, errors.Join(inner.AddFS(fstest.MapFS{"a.csv": {Data: []byte(good)}}), inner.Close(), outer.Close()))
	f.put(april, packed.String())
	in, err := inbox.Open(f.dir, engine, []inbox.Route{f.route}, f.options)
	require.NoError(t, err)
	require.ErrorContains(t, in.Drain(t.Context()), "left for the next time")
	require.NoError(t, in.Close())
	assert.Equal(t, inbox.Accepted, f.only().Outcome)
}

func TestPausedRouteLeavesItsFiles(t *testing.T) {
	f := setUp(t)
	working := f.route
	f.route = inbox.Route{Pattern: working.Pattern, Paused: true}
	f.put(april, good)
	f.put("notes.txt", good)
	assert.Equal(t, "notes.txt", f.only().File)
	assert.FileExists(t, f.path(april))
	f.route = working
	assert.Equal(t, inbox.Accepted, f.drain()[1].Outcome)

	require.NoError(t, os.CopyFS(f.path("accepted", "copy"), os.DirFS(f.path(f.sent[1].Folder()))))
	latest, err := inbox.Latest(f.dir, 1)
	require.NoError(t, err)
	assert.Equal(t, f.sent[1:], latest, "a copy of its folder is passed over")
}

func TestSenderIsNotToldOfOtherInputs(t *testing.T) {
	f := setUp(t)
	f.needStored()
	f.options.Patience = time.Nanosecond
	f.put(april, good)
	assert.Contains(t, f.read(f.only().Folder(), "reason.txt"), "confidential.csv")
	assert.Contains(t, f.reports[0], "the program could not be run")
	assert.NotContains(t, f.reports[0], "confidential")
}

func TestTimeout(t *testing.T) {
	f := setUp(t)
	f.options.Timeout = time.Millisecond
	stuck := 0
	f.options.Stuck = func() { stuck++ }
	f.route.Inputs = func(ctx context.Context, file inbox.Name) (edit.Inputs, error) {
		if file.Country == "LV" {
			ctx = t.Context() // it takes no notice of the limit
		}
		<-ctx.Done()
		return nil, ctx.Err()
	}
	f.put(april, good)
	f.put("STS_EMPL_M_LV_2008_0004.csv", good)
	verdicts := f.drain()
	require.Len(t, verdicts, 2)
	for _, v := range verdicts {
		assert.Equal(t, "its validation took more than 1ms", v.Reason)
	}
	assert.Equal(t, 1, stuck)
}

func TestOneWatcherAtATime(t *testing.T) {
	f := setUp(t)
	first := f.open()
	_, err := inbox.Open(f.dir, f.engine, nil, f.options)
	require.ErrorIs(t, err, inbox.ErrBusy)
	require.NoError(t, first.Close())
	f.open()
}
