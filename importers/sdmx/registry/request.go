package registry

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/editgo/edit-go/importers/internal/xmlscan"
	"github.com/editgo/edit-go/importers/remote"
	"github.com/editgo/edit-go/importers/sdmx/internal/reply"
)

const (
	// Attempts is how often a request is made that fails in a way that may pass.
	Attempts = 4
	// MaxAnswerSize is the most bytes that an answer may have.
	MaxAnswerSize = 256 << 20
	longestPause  = time.Minute
)

var errTooLarge = fmt.Errorf("the answer is over the limit of %d MB", MaxAnswerSize>>20)

// A refusal is an answer that is not what was asked for.
type refusal struct {
	status     int
	text       string
	retryAfter time.Duration
}

func (r *refusal) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("%d %s: %s", r.status, http.StatusText(r.status), r.text), ": ")
}

func (r *refusal) mayPass() bool {
	return r.status == http.StatusTooManyRequests || r.status >= http.StatusInternalServerError && r.status != http.StatusNotImplemented
}

// persist repeats a request, ever more slowly, while its failure may pass.
func (c *Client) persist(ctx context.Context, url, mediaType string) ([]byte, error) {
	pause := cmp.Or(c.Pause, time.Second)
	for attempt := 1; ; attempt, pause = attempt+1, 2*pause {
		body, err := c.get(ctx, url, mediaType)
		refused, wasRefused := errors.AsType[*refusal](err)
		_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
		switch {
		case err == nil || wasRefused && !refused.mayPass() || isUntrusted || errors.Is(err, errTooLarge):
			return body, err
		case attempt == Attempts:
			return nil, fmt.Errorf("%w (tried %d times)", err, attempt)
		case wasRefused:
			pause = min(max(pause, refused.retryAfter), longestPause)
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func (c *Client) get(ctx context.Context, address, mediaType string) ([]byte, error) {
	timeout := cmp.Or(c.Timeout, 2*time.Minute)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no whole answer came within %v", timeout))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, remote.WithoutURL(err)
	}
	request.Header.Set("Accept", mediaType)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, remote.WithoutURL(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxAnswerSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("the answer broke off: %w", err)
	case len(body) > MaxAnswerSize:
		return nil, errTooLarge
	case response.StatusCode == http.StatusOK:
		return body, nil
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // a date leaves the usual pause
	return nil, &refusal{response.StatusCode, explanation(body), time.Duration(seconds) * time.Second}
}

// explanation returns the service's own words: those of an SDMX error or a SOAP fault, or a short plain text.
func explanation(body []byte) string {
	if root, err := xmlscan.Parse(bytes.NewReader(body)); err == nil {
		body = []byte(reply.Text(root))
	} else if bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")) {
		return ""
	}
	const longest = 500
	words := strings.FieldsFunc(string(body[:min(len(body), longest)]), func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) })
	return strings.Join(words, " ")
}
