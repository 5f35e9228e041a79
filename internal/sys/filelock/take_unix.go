//go:build unix

package filelock

import (
	"errors"
	"os"
	"syscall"
)

// take locks file without waiting, and sees to closing it.
func take(file *os.File) (unlock func(), err error) {
	fd := int(file.Fd())
	if err = syscall.Flock(fd, syscall.LOCK_EX|syscall.LOCK_NB); err == nil {
		return func() {
			_ = syscall.Flock(fd, syscall.LOCK_UN) // a child that is just starting shares the descriptor
			_ = file.Close()
		}, nil
	}
	_ = file.Close()
	switch err {
	case syscall.EWOULDBLOCK, syscall.EINTR:
		return nil, errHeld
	case syscall.ENOLCK, syscall.EBADF: // NFS locks only a file that is open for writing
		return nil, errors.ErrUnsupported
	}
	return nil, err
}
