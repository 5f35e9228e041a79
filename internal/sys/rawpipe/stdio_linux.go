package rawpipe

import (
	"io"
	"math"
	"os"
	"strconv"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Stdin and Stdout return a faster way to use the stream, or nil unless it is an
// anonymous pipe or a socket. Neither leaves the stream non-blocking, since other
// processes may share it.
var (
	Stdin = sync.OnceValue(func() io.Reader {
		if own := reopen(unix.Stdin, os.O_RDONLY); own != nil {
			return Reader(own)
		}
		if own := pollable(unix.Stdin); own != nil {
			return newPipe(own, unix.SYS_RECVFROM)
		}
		return nil
	})
	Stdout = sync.OnceValue(func() io.Writer {
		if own := reopen(unix.Stdout, os.O_WRONLY); own != nil {
			return Writer(own)
		}
		if isSocket(unix.Stdout) {
			return &stdoutSocket{}
		}
		return nil
	})
)

// reopen gives a non-blocking end of our own to an anonymous pipe.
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

func isSocket(fd int) bool {
	kind, err := unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TYPE)
	return err == nil && kind == unix.SOCK_STREAM
}

// pollable gives a copy of a socket that Go's poller watches. A socket cannot be
// opened again, and Go watches only what it finds non-blocking, so the flag is set
// for that moment. From then on each read asks not to wait.
func pollable(fd int) *os.File {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err != nil || !isSocket(fd) {
		return nil
	}
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _, _ = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags) }()
	if unix.SetNonblock(own, true) != nil {
		_ = unix.Close(own)
		return nil
	}
	return os.NewFile(uintptr(own), "stdin")
}

// A stdoutSocket sends at once what fits, and the rest with a write that blocks.
// It stays out of Go's poller, which each of the host's reads would wake.
type stdoutSocket struct{ grown bool }

func (s *stdoutSocket) Write(b []byte) (int, error) {
	if len(b) >= usualSize && !s.grown {
		s.grown = true
		MakeRoom(s)
	}
	writes.Add(1)
	sent, _, errno := syscall.RawSyscall6(unix.SYS_SENDTO, uintptr(unix.Stdout),
		uintptr(unsafe.Pointer(unsafe.SliceData(b))), uintptr(len(b)), unix.MSG_DONTWAIT|unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		sent = 0 // a lasting error comes again
	}
	if int(sent) == len(b) {
		return len(b), nil
	}
	rest, err := os.Stdout.Write(b[sent:])
	return int(sent) + rest, err
}

// MakeRoom lets a write that is stuck finish, if the pipe or the socket under out
// can grow enough. Any goroutine may call it.
func MakeRoom(out io.Writer) {
	var file *os.File
	switch out := out.(type) {
	case *os.File:
		file = out
	case *pipe:
		file = out.file
	case *stdoutSocket:
		file = os.Stdout
	default:
		return
	}
	enlarge(file, largestSize)
	control(file, func(fd int) {
		_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, math.MaxInt32) // the system cuts it to its limit
	})
}
