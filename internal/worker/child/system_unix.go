//go:build unix

package child

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// claimStdio moves the link to descriptors that no program inherits and that
// nothing prints to by accident. The copy of stderr raises no fatal SIGPIPE,
// which would end the worker before it had ended its programs.
func claimStdio() (in, out, stderr *os.File, err error) {
	if session, err := unix.Getsid(0); err != nil || session != os.Getpid() {
		return nil, nil, nil, errors.New("it has no session of its own")
	}
	var files [3]*os.File
	for fd := range files {
		moved, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, len(files))
		if err == nil && fd != unix.Stderr {
			err = unix.SetNonblock(moved, true)
		}
		if err != nil {
			return nil, nil, nil, err
		}
		files[fd] = os.NewFile(uintptr(moved), "link")
	}
	null, err := unix.Open(os.DevNull, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err == nil {
		err = errors.Join(unix.Dup2(null, unix.Stdin), unix.Dup2(unix.Stderr, unix.Stdout), unix.Close(null))
	}
	return files[0], files[1], files[2], err
}

// parent changes when the server dies.
func parent() int { return os.Getppid() }
