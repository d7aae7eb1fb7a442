package main

import (
	"bufio"
	"io"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeNeedsNoSetUp(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be interrupted on Windows")
	}
	dir := t.TempDir()
	start := func() (address string, printed *bufio.Reader, stop func() (rest string)) {
		cmd := exec.CommandContext(t.Context(), "edit", "serve", "--listen", "127.0.0.1:0")
		cmd.Dir, cmd.Stderr = dir, t.Output()
		out, err := cmd.StdoutPipe()
		require.NoError(t, err)
		require.NoError(t, cmd.Start())
		printed = bufio.NewReader(out)
		first, err := printed.ReadString(',')
		require.NoError(t, err)
		return strings.Trim(strings.TrimPrefix(first, "Serving"), " ,"), printed, func() string {
			require.NoError(t, cmd.Process.Signal(os.Interrupt))
			rest, _ := io.ReadAll(printed)
			require.NoError(t, cmd.Wait())
			return string(rest)
		}
	}
	jar, _ := cookiejar.New(nil)
	send := func(method, url, body string) string {
		request, err := http.NewRequest(method, url, strings.NewReader(body))
		require.NoError(t, err)
		response, err := (&http.Client{Jar: jar}).Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		require.Equal(t, http.StatusOK, response.StatusCode, "%s", text)
		return string(text)
	}

	address, printed, stop := start()
	_, _ = printed.ReadString('=')
	secret, _ := printed.ReadString('\n')
	send("POST", address+"/api/v1/setup", `{"name": "admin", "password": "correct horse battery", "secret": "`+strings.TrimSpace(secret)+`"}`)
	send("POST", address+"/api/v1/domains", `{"name": "trade"}`)
	send("PUT", address+"/api/v1/domains/trade/datasets/numbers", "N\n3\n4\n")
	stop()

	address, _, stop = start()
	assert.Contains(t, send("POST", address+"/api/v1/domains/trade/query", `{"sql": "SELECT sum(N) AS S FROM numbers"}`), `[["7"]]`)
	assert.NotContains(t, stop(), "secret")
}
