package inbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A delivery is a folder that holds one file and all that is made from it. It goes through
// these steps, each of which one rename completes, and resume goes on after any of them:
//
//  1. take moves the file into work/ID/data.
//  2. judge writes the reports, and last the verdict. Until then, nothing has been decided.
//  3. publish copies the feedback to outbox/ID, and moves work/ID to the folder of its outcome.
//  4. The outbox sends the feedback once work/ID is gone, and then removes it.

// mostAttempts keeps a file that kills the process, as by using all memory, from stopping all others for ever.
const mostAttempts = 5

// attemptsFile has a byte for each validation that was begun and cut short.
const attemptsFile = "attempts"

const idTime = "20060102T150405.000000Z"

func newID(file string) string {
	parts := []string{time.Now().UTC().Format(idTime)}
	if n, err := ParseName(file); err == nil {
		parts = append(parts, n.Expand("{DATASET}_{COUNTRY}_{YEAR}_{PERIOD}"))
	}
	return strings.Join(append(parts, rand.Text()[:8]), "-")
}

// takenAt returns the time in an ID.
func takenAt(id string) time.Time {
	text, _, _ := strings.Cut(id, "-")
	at, _ := time.Parse(idTime, text)
	return at
}

// take moves a file out of its senders' reach, which frees its name for the next one.
func (in *Inbox) take(a *arrival) error {
	file := filepath.Base(a.path)
	id := newID(file)
	data := filepath.Join(in.work, id, DataFolder)
	if err := cmp.Or(makeFolder(filepath.Dir(data)), makeFolder(data)); err != nil {
		return err
	}
	if err := move(a.path, filepath.Join(data, file)); err != nil {
		return err
	}
	delete(in.seen, a.path)
	a.id, a.path = id, filepath.Join(data, file)
	return nil
}

// resume finishes a delivery that is in the work folder, or returns its file if that has no verdict yet.
func (in *Inbox) resume(id string) (*arrival, error) {
	folder := filepath.Join(in.work, id)
	if v, err := readVerdict(folder); err == nil {
		return nil, in.publish(v)
	} else if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	data := filepath.Join(folder, DataFolder)
	files, err := os.ReadDir(data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if len(files) == 0 { // the file was never moved, or someone has taken it away
		if err := os.Remove(data); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err // a share's listing may have been stale
		}
		return nil, os.RemoveAll(folder)
	}
	a := &arrival{id: id, path: filepath.Join(data, files[0].Name())}
	if a.stamp, err = stampOf(a.path); err != nil {
		return nil, err
	}
	return a, nil
}

// judge gives a file its verdict, unless ctx ends or the file turns out to be still changing.
func (in *Inbox) judge(ctx context.Context, a *arrival) error {
	folder := filepath.Join(in.work, a.id)
	attempts, err := beginAttempt(folder)
	if err != nil {
		return err
	}
	v := Verdict{Version: stateVersion, ID: a.id, File: filepath.Base(a.path), Time: time.Now().Truncate(time.Second)}
	if attempts >= mostAttempts {
		err = v.fail(folder, fmt.Errorf("its validation was cut short %d times, by the end of the process or by trouble that the log names", mostAttempts))
	} else {
		err = in.validate(ctx, a, &v)
	}
	discount := func() error { return os.Truncate(filepath.Join(folder, attemptsFile), attempts) }
	if ctx.Err() != nil || !a.isWhole() {
		return discount()
	} else if _, lacking := errors.AsType[unavailable](err); lacking {
		return errors.Join(err, discount())
	} else if err != nil {
		return err
	}
	if err := v.write(folder); err != nil {
		return err
	}
	return in.publish(v)
}

// beginAttempt removes the reports of earlier attempts, counts a new one, and returns how many there were.
func beginAttempt(folder string) (earlier int64, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Name() != DataFolder && entry.Name() != attemptsFile {
			err = cmp.Or(err, os.Remove(filepath.Join(folder, entry.Name())))
		}
	}
	if err != nil {
		return 0, err
	}
	file, err := os.OpenFile(filepath.Join(folder, attemptsFile), os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), file.Truncate(info.Size() + 1)
}

// publish makes a verdict known. It can be repeated until it succeeds.
func (in *Inbox) publish(v Verdict) error {
	folder, target := filepath.Join(in.work, v.ID), filepath.Join(in.dir, v.Folder())
	if err := os.RemoveAll(filepath.Join(folder, attemptsFile)); err != nil {
		return err
	}
	if err := cmp.Or(in.outbox.add(v, folder), makeFolder(filepath.Dir(target))); err != nil {
		return err
	}
	if err := move(folder, target); err != nil {
		return err
	}
	details := []any{"file", v.File, "id", v.ID}
	if v.Outcome == Failed {
		details = append(details, "reason", v.Reason)
	}
	in.options.Log.Info(string(v.Outcome), details...)
	return nil
}
