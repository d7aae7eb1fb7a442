package inbox

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/editgo/edit-go/edit/internal/durable"
)

// An outbox has a folder for each verdict whose feedback is still to be sent. That holds
// copies of the verdict and the report, since people may clear the originals away.
type outbox struct {
	dir, work string
	feedback  Feedback
	retries   *retries
}

// add queues the feedback of a delivery that is still in its work folder.
func (o *outbox) add(v Verdict, delivery string) error {
	if o.feedback == nil {
		return nil
	}
	entry := filepath.Join(o.dir, v.ID)
	if err := makeFolder(entry); err != nil {
		return err
	}
	if err := copyFile(filepath.Join(delivery, ESSFile), filepath.Join(entry, ESSFile)); err != nil {
		return err
	}
	return v.write(entry)
}

// send tries each entry that is due, oldest first, and reports whether it met no trouble.
// One that the receiver refuses does not hold up the others.
func (o *outbox) send(ctx context.Context) bool {
	if o.feedback == nil {
		return true
	}
	o.retries.forget()
	var ids []string
	ok := o.retries.try("read the folder", o.dir, func() (err error) {
		ids, err = folders(o.dir)
		return err
	})
	for _, id := range ids {
		ok = o.retries.try("send feedback", id, func() error {
			if err := o.sendEntry(ctx, id); ctx.Err() == nil {
				return err
			}
			return nil // it stays for the next start
		}) && ok
	}
	return ok
}

func (o *outbox) sendEntry(ctx context.Context, id string) error {
	if _, err := os.Lstat(filepath.Join(o.work, id)); !errors.Is(err, fs.ErrNotExist) {
		return err // it is not published yet, so the entry may not be whole
	}
	entry := filepath.Join(o.dir, id)
	// An entry with no verdict has been sent, and was being removed.
	if v, err := readVerdict(entry); !errors.Is(err, fs.ErrNotExist) {
		if err == nil {
			err = o.deliver(ctx, v, filepath.Join(entry, ESSFile))
		}
		if err == nil {
			err = os.Remove(filepath.Join(entry, VerdictFile))
		}
		if err == nil {
			err = durable.Sync(entry)
		}
		if err != nil {
			return err
		}
	}
	return os.RemoveAll(entry)
}

func (o *outbox) deliver(ctx context.Context, v Verdict, report string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	file, err := os.Open(report)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	return o.feedback.Send(ctx, v, io.NewSectionReader(file, 0, info.Size()))
}
