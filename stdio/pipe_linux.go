package stdio

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	defaultPipeSize = 64 << 10
	grownPipeSize   = 1 << 20
)

func tuneInput(in io.Reader) io.Reader {
	if in == io.Reader(os.Stdin) {
		if p := reopenPipe(unix.Stdin, os.O_RDONLY); p != nil {
			return p
		}
	}
	return in
}

func tuneOutput(out io.Writer, gone func()) io.Writer {
	if out == io.Writer(os.Stdout) {
		watchStdout(gone)
		if p := reopenPipe(unix.Stdout, os.O_WRONLY); p != nil {
			return p
		}
	}
	return out
}

// A pipe waits in Go's poller, which saves a thread hand-off for each message.
type pipe struct {
	file  *os.File
	fd    int
	grown bool
}

// reopenPipe returns nil unless fd is an anonymous pipe. Opening it again gives
// a non-blocking end of our own, and leaves alone the one that other processes
// may share.
func reopenPipe(fd, mode int) *pipe {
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
	return &pipe{file: os.NewFile(uintptr(own), name), fd: own}
}

func (p *pipe) Read(b []byte) (int, error) {
	n, err := p.file.Read(b)
	p.growFor(n)
	return n, err
}

func (p *pipe) Write(b []byte) (int, error) {
	p.growFor(len(b))
	return p.file.Write(b)
}

// growFor enlarges the pipe once it has been filled. Large pipes count against
// a quota for the whole user, so a server with small messages takes none.
func (p *pipe) growFor(n int) {
	if n >= defaultPipeSize && !p.grown {
		p.grown = true
		_, _ = unix.FcntlInt(uintptr(p.fd), unix.F_SETPIPE_SZ, grownPipeSize) // a small pipe is only slower
	}
}
