package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"
)

func init() {
	Register("http", web{})
	Register("https", web{})
}

// Patience is how long a server may stay silent.
const Patience = 2 * time.Minute

// UploadTime is how long writing so many bytes may take, on a line as slow as 100 kB a second.
func UploadTime(size int64) time.Duration { return Patience + time.Duration(size/100_000)*time.Second }

// web is the Store of http and https.
type web struct{}

func (web) Glob(_ context.Context, url string) ([]string, error) { return []string{url}, nil }

func (web) Get(ctx context.Context, url string) (io.ReadCloser, int64, error) {
	return Download(ctx, func(ctx context.Context) (io.ReadCloser, int64, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return nil, 0, WithoutURL(err)
		}
		response, err := send(http.DefaultClient, request)
		if err != nil {
			return nil, 0, err
		}
		if response.StatusCode != http.StatusOK { // 202, 204 and 206 do not bring the file
			return nil, 0, errors.Join(refusal(response), response.Body.Close())
		}
		return response.Body, response.ContentLength, nil
	})
}

func (web) Put(ctx context.Context, url string, content *io.SectionReader) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, url, content)
	if err != nil {
		return WithoutURL(err)
	}
	if request.ContentLength = content.Size(); content.Size() == 0 {
		request.Body = http.NoBody // or it would go in chunks, which object stores refuse
	}
	// A redirect would turn the PUT into a GET, whose success means nothing.
	client := &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := send(client, request)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func send(client *http.Client, request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, WithoutURL(err)
	}
	if response.StatusCode >= http.StatusMultipleChoices {
		return nil, errors.Join(refusal(response), response.Body.Close())
	}
	return response, nil
}

func refusal(response *http.Response) error {
	return fmt.Errorf("the server answered %s", response.Status)
}

// WithoutURL returns the cause of an error of net/http or net/url, whose own text has the URL and its secrets.
func WithoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}

// Download returns what get does, and gives up on a server that is silent for longer than Patience.
func Download(ctx context.Context, get func(context.Context) (io.ReadCloser, int64, error)) (io.ReadCloser, int64, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	silence := time.AfterFunc(Patience, func() { cancel(fmt.Errorf("the server sent nothing for %v", Patience)) })
	body, size, err := get(ctx)
	if silence.Stop(); err != nil {
		cancel(nil)
		return nil, 0, err
	}
	return &download{body, silence, cancel}, size, nil
}

type download struct {
	body    io.ReadCloser
	silence *time.Timer
	cancel  context.CancelCauseFunc
}

func (d *download) Read(p []byte) (int, error) {
	d.silence.Reset(Patience)
	n, err := d.body.Read(p)
	if d.silence.Stop(); err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("the download broke off: %w", err)
	}
	return n, err
}

func (d *download) Close() error {
	defer d.cancel(nil)
	return d.body.Close()
}
