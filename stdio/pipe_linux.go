package stdio

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"

	"github.com/mcpscript/mcpscript/internal/rawpipe"
)

func tuneInput(in io.Reader) io.Reader {
	if in == io.Reader(os.Stdin) {
		if p := reopenPipe(unix.Stdin, os.O_RDONLY); p != nil {
			return rawpipe.Reader(p)
		}
	}
	return in
}

func tuneOutput(out io.Writer, gone func()) io.Writer {
	if out == io.Writer(os.Stdout) {
		watchStdout(gone)
		if p := reopenPipe(unix.Stdout, os.O_WRONLY); p != nil {
			return rawpipe.Writer(p)
		}
	}
	return out
}

// reopenPipe returns nil unless fd is an anonymous pipe. Opening it again gives
// a non-blocking end of our own, which saves a thread hand-off for each message,
// and leaves alone the end that other processes may share.
func reopenPipe(fd, mode int) *os.File {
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
