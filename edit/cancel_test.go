package edit_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/report"
	"github.com/editgo/edit-go/format"
)

// requireCancels starts some work that would not end by itself, and cancels it.
func requireCancels(t *testing.T, work func(ctx context.Context) error) {
	t.Helper()
	const wait = 200 * time.Millisecond
	start, done := time.Now(), make(chan error, 1)
	ctx, cancel := context.WithTimeout(t.Context(), wait)
	defer cancel()
	go func() { done <- work(ctx) }()
	select {
	case err := <-done:
		require.ErrorIs(t, err, context.DeadlineExceeded)
		t.Logf("it returned %v after the cancel", (time.Since(start) - wait).Round(time.Millisecond))
	case <-time.After(patience):
		t.Fatal("the cancel did not end it")
	}
}

// endless is a text that repeats for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func namedPipe(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "pipe")
	if err := exec.Command("mkfifo", path).Run(); err != nil || runtime.GOOS == "windows" {
		t.Skip("no mkfifo")
	}
	return path
}

func TestCancelWhileAnInputNeverEnds(t *testing.T) {
	inputs := map[string]func(*testing.T) edit.Input{
		"silent reader": func(t *testing.T) edit.Input {
			r, w := io.Pipe()
			t.Cleanup(func() { _ = w.Close() })
			return edit.Reader(r)
		},
		"endless rows": func(*testing.T) edit.Input {
			return edit.Reader(io.MultiReader(strings.NewReader(firmFile), &endless{text: "1,a,1,1\n"}))
		},
		"endless comments": func(*testing.T) edit.Input {
			return edit.Reader(io.MultiReader(strings.NewReader("<GenericData><DataSet>"), &endless{text: "<!-- -->"}))
		},
		"pipe with no writer": func(t *testing.T) edit.Input { return edit.Path(namedPipe(t)) },
		"silent pipe": func(t *testing.T) edit.Input {
			path := namedPipe(t)
			w, err := os.OpenFile(path, os.O_RDWR, 0)
			require.NoError(t, err)
			t.Cleanup(func() { _ = w.Close() })
			return edit.Path(path)
		},
	}
	e, prog := watchedEngine(t), rules(t, firmFormat, firmRules)
	for name, input := range inputs {
		t.Run(name, func(t *testing.T) {
			run, query, infer := input(t), input(t), input(t)
			requireCancels(t, func(ctx context.Context) error { return failure(e.Run(ctx, prog, edit.Inputs{"d": run})) })
			requireCancels(t, func(ctx context.Context) error {
				return failure(e.Query(ctx, "SELECT 1 FROM d", edit.Inputs{"d": query}))
			})
			requireCancels(t, func(ctx context.Context) error { return failure(edit.Infer(ctx, "d", infer, format.Layout{})) })
		})
	}
}

func failure[T any](_ T, err error) error { return err }

func TestCancelDuringAStatement(t *testing.T) {
	e := watchedEngine(t)
	requireCancels(t, func(ctx context.Context) error {
		const endlessJoin = "SELECT sum(a.ID * b.ID - c.ID * d.ID) FROM d a, d b, d c, d"
		return failure(e.Query(ctx, endlessJoin, edit.Inputs{"d": csv(numbered(2000))}))
	})
}

func TestCancelDuringAScript(t *testing.T) {
	e, prog := watchedEngine(t), rules(t, firmFormat, `SCRIPT s { FIELD NAME; SOURCE "loop.js"; }`, edit.Text("loop.js", "for (;;) {}"))
	requireCancels(t, func(ctx context.Context) error {
		return failure(e.Run(ctx, prog, edit.Inputs{"d": csv(numbered(5000))}))
	})
}

func TestCancelAfterTheRun(t *testing.T) {
	running, endRun := context.WithCancel(t.Context())
	res, err := engine.Run(running, rules(t, firmFormat, firmRules), edit.Inputs{"d": csv(numbered(5000))}, edit.Split(true))
	endRun()
	require.NoError(t, err)
	defer res.Close()
	assert.Len(t, collect(t, res.Findings()), 5000, "the run's context has no say")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	view := res.WithContext(ctx)
	for _, err = range view.Findings() {
		cancel()
	}
	require.ErrorIs(t, err, context.Canceled)
	require.ErrorIs(t, failure(count(view.Dataset("d.invalid").Rows())), context.Canceled)
	for _, form := range []report.Form{report.HTML, report.Workbook, report.ESS, report.JUnit} {
		require.ErrorIs(t, form(ctx, io.Discard, res, report.Options{}), context.Canceled)
	}
	assert.Len(t, collect(t, res.Dataset("d.invalid").Rows()), 5000, "the result is still good")
}

// A fuse is a context that is cancelled when it has been looked at so many times.
type fuse struct {
	context.Context
	cancel func()
	looks  atomic.Int64
}

func (f *fuse) Err() error {
	f.Done()
	return f.Context.Err()
}

func (f *fuse) Done() <-chan struct{} {
	if f.looks.Add(-1) < 0 {
		f.cancel()
	}
	return f.Context.Done()
}

func TestAResultOutlastsACancelAtAnyStep(t *testing.T) {
	prog := rules(t, firmFormat, `RECORD far { CONDITION NOT hidirogluBerthelot(ID * ID * ID, limit: 1); } RECORD low { CONDITION ID > 2; }`)
	options := report.Options{Time: time.Now()}
	test := func(t *testing.T, e *edit.Engine) {
		whole, cut := runOn(t, e, prog, csv(numbered(20))), runOn(t, e, prog, csv(numbered(20)))
		var want, got strings.Builder
		require.NoError(t, report.HTML(t.Context(), &want, whole, options))
		for looks := int64(0); ; looks += 1 + looks/8 {
			f := &fuse{}
			f.Context, f.cancel = context.WithCancel(t.Context())
			f.looks.Store(looks)
			got.Reset()
			err := report.HTML(f, &got, cut, options)
			if f.cancel(); err == nil {
				break
			}
			require.ErrorIs(t, err, context.Canceled)
			require.Equal(t, collect(t, whole.Findings()), collect(t, cut.Findings()))
		}
		assert.Contains(t, got.String(), "<svg")
		assert.Equal(t, want.String(), got.String())
	}
	t.Run("side by side", func(t *testing.T) { test(t, watchedEngine(t)) })
	t.Run("in turn", func(t *testing.T) {
		e, err := edit.Open(edit.Threads(1))
		require.NoError(t, err)
		t.Cleanup(func() { _ = e.Close() })
		test(t, e)
	})
	onServers(t, func(t *testing.T, server server) { test(t, server.Engine) })
}
