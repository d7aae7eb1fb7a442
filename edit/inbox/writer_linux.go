package inbox

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// hasWriter reports whether a process is known to have a file open for writing.
// Linux then refuses a read lease; but it only tells the file's owner, or a process with CAP_LEASE.
func hasWriter(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW, 0)
	if err != nil {
		return errors.Is(err, unix.EWOULDBLOCK) // a file server holds a write lease
	}
	defer file.Close()
	var volume unix.Statfs_t
	if unix.Fstatfs(int(file.Fd()), &volume) != nil {
		return false
	}
	switch uint32(volume.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // these also refuse a lease whenever their server has granted none
	}
	if _, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK); err == nil {
		_, _ = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_UNLCK)
	}
	return errors.Is(err, unix.EAGAIN)
}
