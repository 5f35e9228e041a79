//go:build unix

package sharedmem

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// inherited is the descriptor under which a worker has the file.
const inherited = 3

// Inherited returns the ExtraFiles of a worker.
func (m *Memory) Inherited() []*os.File { return []*os.File{m.file} }

func createUnlinked() (*os.File, error) {
	file, err := os.CreateTemp("", "mcpscript-memory-")
	if err == nil {
		err = os.Remove(file.Name())
	}
	return file, err
}

func keepFromPrograms(a Address) {
	if a.Error == "" {
		unix.CloseOnExec(inherited)
	}
}

func reach(path string) (*os.File, error) { return os.NewFile(inherited, path), nil }

// lock takes the kind of lock that belongs to a process, since all workers share one open file.
func lock(file *os.File, at int64, kind LockKind, wait bool) (bool, error) {
	request, command := unix.Flock_t{Type: unix.F_RDLCK, Start: at, Len: 1}, unix.F_SETLK
	if kind == Exclusive {
		request.Type = unix.F_WRLCK
	}
	if wait {
		command = unix.F_SETLKW
	}
	for {
		switch err := unix.FcntlFlock(file.Fd(), command, &request); {
		case errors.Is(err, unix.EINTR):
		case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.EACCES):
			return false, nil
		default:
			return err == nil, err
		}
	}
}

func unlock(file *os.File, at int64) error {
	return unix.FcntlFlock(file.Fd(), unix.F_SETLK, &unix.Flock_t{Type: unix.F_UNLCK, Start: at, Len: 1})
}
