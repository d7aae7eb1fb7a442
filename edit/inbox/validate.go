package inbox

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/editgo/edit-go/edit"
	"github.com/editgo/edit-go/edit/internal/durable"
	"github.com/editgo/edit-go/edit/report"
)

// validate fills in a verdict and writes its reports. The error is an unavailable, or about
// writing them: a file that cannot be validated has Failed, which is a verdict too.
func (in *Inbox) validate(ctx context.Context, a *arrival, v *Verdict) (err error) {
	folder := filepath.Join(in.work, a.id)
	if !a.stamp.mode.IsRegular() { // a link could lead to any file of this machine
		return v.fail(folder, errors.New("it is not an ordinary file"))
	}
	if v.SHA256, err = digest(a.path); err != nil {
		return v.fail(folder, err)
	}
	// Its sender may not have synced it. On Windows, a read-only file cannot be.
	if err := durable.Sync(a.path); err != nil && !errors.Is(err, os.ErrPermission) {
		return err
	}
	route, name, err := Match(*in.routes.Load(), v.File)
	if err != nil {
		return v.fail(folder, err)
	} else if route.Paused {
		return unavailable{errors.New("its route has just been paused")}
	}

	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	if limit := in.options.Timeout; limit > 0 {
		limited, cancel = context.WithTimeoutCause(limited, limit, fmt.Errorf("its validation took more than %v", limit))
		defer cancel()
	}
	res, err := in.await(a, func() (*edit.Result, error) { return route.run(limited, in.engine, name, a.path) })
	_, unread := errors.AsType[*edit.InputError](err)
	_, lacking := errors.AsType[unavailable](err)
	switch {
	case err == nil:
	case limited.Err() != nil:
		return v.fail(folder, context.Cause(limited))
	case unread:
		return v.fail(folder, err)
	case lacking && time.Since(takenAt(a.id)) < in.options.Patience:
		return err
	default: // it may name this machine's files, or quote data that is not the sender's
		v.Outcome, v.Reason = Failed, err.Error()
		return v.writeFailure(folder, "the program could not be run; whoever runs the inbox has the reason")
	}
	defer res.Close()

	v.Outcome, v.Status = Accepted, res.Status()
	if v.Status == edit.Failed || v.Status == edit.Warnings && route.RejectWarnings {
		v.Outcome = Rejected
	}
	wording := route.Report
	wording.Title, wording.Sources, wording.Time = cmp.Or(wording.Title, route.Program.Schema().Name), []string{v.File}, v.Time
	for file, form := range map[string]report.Form{ESSFile: report.ESS, HTMLFile: report.HTML} {
		if err := writeFile(filepath.Join(folder, file), func(w io.Writer) error { return form(ctx, w, res, wording) }); err != nil {
			return err
		}
	}
	return nil
}

// windUp is how long a run has to stop after its Timeout.
const windUp = 2 * time.Second

// await waits for a run, but not for one that ignores its Timeout, as a Go function may.
func (in *Inbox) await(a *arrival, run func() (*edit.Result, error)) (*edit.Result, error) {
	if in.options.Timeout == 0 {
		return run()
	}
	var res *edit.Result
	ended := make(chan error, 1)
	go func() {
		var err error
		res, err = run()
		ended <- err
	}()
	select {
	case err := <-ended:
		return res, err
	case <-time.After(in.options.Timeout + windUp):
	}
	go func() {
		if <-ended == nil {
			_ = res.Close()
		}
	}()
	a.stuck = true
	return nil, context.DeadlineExceeded
}

// fail makes v the verdict on a file that cannot be validated, and writes its reports.
func (v *Verdict) fail(folder string, reason error) error {
	// The sender gets the reason, and has no use for the path.
	v.Outcome, v.Reason = Failed, strings.ReplaceAll(reason.Error(), filepath.Join(folder, DataFolder)+string(filepath.Separator), "")
	return v.writeFailure(folder, v.Reason)
}

func digest(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
