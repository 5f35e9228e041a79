//go:build unix

package grant

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"
)

// neverWait keeps open from waiting on a pipe that took a file's place after the check.
const neverWait = syscall.O_NONBLOCK | syscall.O_NOCTTY

func fileID(e entry) string { return openFileID(nil, e.info) }

func openFileID(_ *os.File, info fs.FileInfo) string {
	stat := info.Sys().(*syscall.Stat_t)
	return fmt.Sprintf("%d:%d", stat.Dev, stat.Ino)
}

func isCrossDevice(err error) bool { return errors.Is(err, syscall.EXDEV) }
