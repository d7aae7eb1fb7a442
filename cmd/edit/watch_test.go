package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
)

// A receiver refuses every fifth post, and keeps the others by their keys.
type receiver struct {
	mu    sync.Mutex
	posts int
	got   map[string][]string
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	body, err := io.ReadAll(request.Body)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.posts++; err != nil || r.posts%5 == 0 {
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	key := request.Header.Get("Idempotency-Key")
	r.got[key] = append(r.got[key], request.Header.Get("Edit-File")+" "+request.Header.Get("Edit-Outcome")+" "+string(body))
}

// delivery returns the i-th file to send, and what must become of it.
func delivery(i int) (name, content string, outcome inbox.Outcome) {
	name = fmt.Sprintf("STS_EMPL_N_LT_2008_%04d.csv", i)
	switch i % 4 {
	case 0:
		return name, fmt.Sprintf("N\n%d\n", i+1), inbox.Rejected
	case 1:
		return strings.Replace(name, "STS", "BOP", 1), fmt.Sprintf("N\n%d\n", i), inbox.Failed
	}
	return name, fmt.Sprintf("N\n%d\n", i), inbox.Accepted
}

func TestWatchLosesNothingWhenKilled(t *testing.T) {
	files := 40
	if os.Getenv("EDIT_TEST_FULL") != "" {
		files = 200
	}
	home := t.TempDir()
	dir := filepath.Join(home, "in")
	write := func(path, content string) error { return os.WriteFile(path, []byte(content), 0o666) }
	require.NoError(t, cmp.Or(
		os.Mkdir(dir, 0o777),
		write(filepath.Join(home, "routes.toml"), "[[route]]\ndataset = 'STS_*'\ndefinitions = ['sts.edit']"),
		write(filepath.Join(home, "sts.edit"), `FORMAT f { FIELDS { N { TYPE NUMBER; } } }
			PROGRAM p { INPUT f data; PARAMETER PERIOD NUMBER; STEPS { VALIDATION v { INPUT data; ERROR errors;
			RULES { RECORD named { CONDITION N = PERIOD; ERRMSG "Another period"; } } } } }`)))
	feedback := &receiver{got: map[string][]string{}}
	server := httptest.NewServer(feedback)
	defer server.Close()

	var log bytes.Buffer
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(log.String())
		}
	})
	env := append(os.Environ(), "TMPDIR="+home, "TMP="+home, feedbackVariable+"="+strings.Replace(server.URL, "//", "//me:secret@", 1))
	start := func() (kill func()) {
		cmd := exec.Command("edit", "watch", "in", "--routes", "routes.toml", "--settle", "2ms", "--threads", "1")
		cmd.Dir, cmd.Env, cmd.Stderr = home, env, &log
		require.NoError(t, cmd.Start())
		kill = sync.OnceFunc(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
		t.Cleanup(kill)
		return kill
	}
	count := func(folders ...string) (n int) {
		for _, folder := range folders {
			entries, _ := os.ReadDir(filepath.Join(dir, folder))
			n += len(entries)
		}
		return n
	}
	decided := func() int { return count("accepted", "rejected", "failed") }
	await := func(done func() bool) { require.Eventually(t, done, time.Minute, time.Millisecond) }

	random := rand.New(rand.NewPCG(1, 2))
	kills, inWork, inOutbox := 0, 0, 0
	for sent := 0; decided() < files; kills++ {
		before, began := decided(), time.Now()
		kill := start()
		for ; sent < min(before+10, files); sent++ {
			name, content, _ := delivery(sent)
			path := filepath.Join(dir, name)
			require.NoError(t, cmp.Or(write(path+".part", content), os.Rename(path+".part", path)))
		}
		// Most kills follow some progress, or one file would be taken for the cause of them all.
		if kills%5 > 0 {
			goal := min(before+1+random.IntN(6), files)
			await(func() bool { return decided() >= goal })
		}
		time.Sleep(time.Duration(random.Float64() * float64(min(time.Since(began), 100*time.Millisecond)) / 3))
		kill()
		inWork, inOutbox = inWork+min(count(".inbox/work"), 1), inOutbox+min(count(".inbox/outbox"), 1)
	}
	kill := start()
	await(func() bool { return count(".inbox/work", ".inbox/outbox") == 0 })
	kill()
	server.Close()
	if files == 200 { // fewer kills may all miss
		assert.Positive(t, inWork, "kills with a file under way")
		assert.Positive(t, inOutbox, "kills with feedback under way")
	}
	last := exec.Command("edit", "watch", "in", "--routes", "routes.toml", "--once")
	last.Dir, last.Env = home, env
	require.NoError(t, last.Run())
	left, _ := filepath.Glob(filepath.Join(home, "edit-*"))
	assert.Empty(t, left, "the temporary folders of the killed")

	verdicts, err := inbox.Verdicts(dir)
	require.NoError(t, err)
	byFile := map[string]inbox.Verdict{}
	for _, v := range verdicts {
		byFile[v.File] = v
	}
	require.Len(t, byFile, files)
	require.Equal(t, files, decided())
	assert.Len(t, feedback.got, files)
	assert.Equal(t, 4, count("."), "only the state and the outcomes are left")
	assert.NotContains(t, log.String(), "secret")
	repeats := 0
	for i := range files {
		name, content, outcome := delivery(i)
		v := byFile[name]
		assert.Equal(t, outcome, v.Outcome, "%s: %s", name, v.Reason)
		kept, err := os.ReadFile(filepath.Join(dir, v.Folder(), inbox.DataFolder, name))
		require.NoError(t, err)
		assert.Equal(t, content, string(kept))
		report, err := os.ReadFile(filepath.Join(dir, v.Folder(), inbox.ESSFile))
		require.NoError(t, err)
		posts := feedback.got[strconv.Quote(v.ID)]
		require.NotEmpty(t, posts, name)
		for _, post := range posts {
			assert.Equal(t, fmt.Sprintf("%s %s %s", name, outcome, report), post)
		}
		repeats += len(posts) - 1
	}
	t.Logf("%d kills: %d with a file under way, %d with feedback; %d posts were repeated", kills, inWork, inOutbox, repeats)
}
