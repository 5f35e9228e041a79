//go:build unix

package stdio

import (
	"errors"
	"time"

	"golang.org/x/sys/unix"
)

// watchStdout calls gone when the reader of standard output closes it, even
// if we have nothing to write. The watch holds a thread, so it starts only
// once start-up is over.
func watchStdout(gone func()) {
	time.AfterFunc(500*time.Millisecond, func() {
		fds := []unix.PollFd{{Fd: int32(unix.Stdout)}}
		_, err := unix.Poll(fds, -1)
		for errors.Is(err, unix.EINTR) {
			_, err = unix.Poll(fds, -1)
		}
		if err == nil && fds[0].Revents&(unix.POLLERR|unix.POLLHUP) != 0 {
			gone()
		}
	})
}

func isHangUp(err error) bool {
	return errors.Is(err, unix.EPIPE) || errors.Is(err, unix.ECONNRESET) || errors.Is(err, unix.ENOTCONN)
}
