package inbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"github.com/editgo/edit-go/importers/remote"
)

// Feedback tells a file's sender its verdict. EDAMIS's own feedback interface is
// not public, so a host that has access to it provides it as a Feedback.
type Feedback interface {
	// Send is given a verdict and its ESS report, and is called again until it returns
	// nil. After a crash it may be called again even so; the verdict's ID is then the
	// same. Calls do not overlap. The error is logged, so it should hold no secret.
	Send(ctx context.Context, v Verdict, report *io.SectionReader) error
}

// FeedbackFunc makes a Feedback of a function.
type FeedbackFunc func(ctx context.Context, v Verdict, report *io.SectionReader) error

// Send calls f.
func (f FeedbackFunc) Send(ctx context.Context, v Verdict, report *io.SectionReader) error {
	return f(ctx, v, report)
}

// Post returns a Feedback that posts each report to a URL, whose user and password
// are sent as basic authentication. No error names the URL. The client may be nil.
func Post(address string, client *http.Client) (Feedback, error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the feedback URL must be like https://host/path, with special characters in a password percent-encoded")
	}
	p := &poster{address, *cmp.Or(client, http.DefaultClient)}
	// A redirect would turn the POST into a GET, whose success means nothing.
	p.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return p, nil
}

type poster struct {
	address string
	client  http.Client
}

func (p *poster) Send(ctx context.Context, v Verdict, report *io.SectionReader) error {
	ctx, cancel := context.WithTimeout(ctx, remote.UploadTime(report.Size()))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.address, report)
	if err != nil {
		return remote.WithoutURL(err)
	}
	request.ContentLength = report.Size()
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", strconv.Quote(v.ID))
	request.Header.Set("Edit-File", url.PathEscape(v.File))
	request.Header.Set("Edit-Outcome", string(v.Outcome))
	response, err := p.client.Do(request)
	if err != nil {
		return remote.WithoutURL(err)
	}
	defer response.Body.Close()
	if code := response.StatusCode; code/100 != 2 {
		return fmt.Errorf("the receiver answered %d %s", code, http.StatusText(code)) // its own words might quote the URL
	}
	return nil
}
