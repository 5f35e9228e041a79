package rawpipe

import (
	"os"
	"strconv"
	"sync"

	"golang.org/x/sys/unix"
)

// Stdin and Stdout return nil unless the stream is an anonymous pipe. Opening it
// again gives a non-blocking end of our own, which saves a thread hand-off for
// each message, and leaves alone the end that other processes may share.
var (
	Stdin  = sync.OnceValue(func() *os.File { return reopen(unix.Stdin, os.O_RDONLY) })
	Stdout = sync.OnceValue(func() *os.File { return reopen(unix.Stdout, os.O_WRONLY) })
)

func reopen(fd, mode int) *os.File {
	const anonymousPipes = 0x50495045 // PIPEFS_MAGIC
	var fs unix.Statfs_t
	if unix.Fstatfs(fd, &fs) != nil || fs.Type != anonymousPipes {
		return nil
	}
	name := "/proc/self/fd/" + strconv.Itoa(fd)
	own, err := unix.Open(name, mode|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	return os.NewFile(uintptr(own), name)
}
