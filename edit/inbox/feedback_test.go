package inbox_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/editgo/edit-go/edit/inbox"
)

func TestPost(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved":
			http.Redirect(w, r, "/login", http.StatusFound)
		case "/busy":
			http.Error(w, r.URL.String(), http.StatusServiceUnavailable)
		case "/secret/hang-up":
			panic(http.ErrAbortHandler)
		case "/secret":
			user, password, _ := r.BasicAuth()
			body, _ := io.ReadAll(r.Body)
			assert.Equal(t, []string{"POST", "me", "secret", "[]"}, []string{r.Method, user, password, string(body)})
			assert.Subset(t, r.Header, http.Header{
				"Content-Type": {"application/json"}, "Idempotency-Key": {`"id-1"`},
				"Edit-File": {"%C3%A9t%C3%A9%0D%0A.csv"}, "Edit-Outcome": {"failed"},
			})
			w.WriteHeader(http.StatusAccepted)
		}
	}))
	defer server.Close()
	post := func(path string) error {
		feedback, err := inbox.Post(strings.Replace(server.URL, "//", "//me:secret@", 1)+path+"?token=secret", nil)
		require.NoError(t, err)
		v := inbox.Verdict{ID: "id-1", File: "été\r\n.csv", Outcome: inbox.Failed}
		return feedback.Send(t.Context(), v, io.NewSectionReader(strings.NewReader("[]"), 0, 2))
	}
	require.NoError(t, post("/secret"))
	require.EqualError(t, post("/moved"), "the receiver answered 302 Found")
	require.EqualError(t, post("/busy"), "the receiver answered 503 Service Unavailable")
	err := post("/secret/hang-up")
	require.Error(t, err)
	assert.NotContains(t, err.Error(), "secret")
}

func TestPostRefusesWhatIsNoURL(t *testing.T) {
	for _, address := range []string{"me:secret@host/path", "https://me:secret/1@host", "ftp://me:secret@host", "https:///secret"} {
		_, err := inbox.Post(address, nil)
		require.Error(t, err, address)
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestRefusedFeedbackIsKeptAndHoldsUpNoOther(t *testing.T) {
	f := setUp(t)
	f.options.Feedback = inbox.FeedbackFunc(func(ctx context.Context, v inbox.Verdict, report *io.SectionReader) error {
		if v.File == april {
			return errors.New("not now")
		}
		return f.Send(ctx, v, report)
	})
	f.put(april, bad)
	f.put("later.csv", good)
	in := f.open()
	require.ErrorContains(t, in.Drain(t.Context()), "left for the next time")
	require.NoError(t, in.Close())
	require.Len(t, f.sent, 1)

	require.NoError(t, os.RemoveAll(f.path("rejected")))
	f.options.Feedback = nil
	f.drain()
	f.options.Feedback = f
	f.drain()
	require.Len(t, f.sent, 2)
	assert.Equal(t, april, f.sent[1].File)
	assert.Contains(t, f.reports[1], "Not positive")
}
