package sharedmem

import (
	"os"

	"golang.org/x/sys/unix"
)

const linuxName = "mcpscript"

// Adopt returns the Memory in a descriptor that memfd_create gave.
func Adopt(fd int) *Memory { return &Memory{file: os.NewFile(uintptr(fd), linuxName)} }

func create() (*os.File, error) {
	fd, err := unix.MemfdCreate(linuxName, unix.MFD_CLOEXEC)
	if err != nil { // a sandbox may forbid it
		return createUnlinked()
	}
	return Adopt(fd).file, nil
}
