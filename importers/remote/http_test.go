package remote

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPutStatesItsLength(t *testing.T) {
	mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength < 0 {
			w.WriteHeader(http.StatusLengthRequired)
		}
	}))
	defer mock.Close()
	for _, text := range []string{"", "A\n"} {
		require.NoError(t, web{}.Put(t.Context(), mock.URL, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text)))))
	}
}
