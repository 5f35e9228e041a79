package rawpipe

import (
	"io"
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	usualSize   = 64 << 10
	grownSize   = 256 << 10
	largestSize = 1 << 20 // without privileges
)

// Reader returns a faster way for one goroutine to read in, if that is a
// non-blocking file, and otherwise in itself.
func Reader(in io.Reader) io.Reader {
	if file, ok := in.(*os.File); ok && isNonBlocking(file) {
		return newPipe(file, unix.SYS_READ)
	}
	return in
}

// Writer is Reader for writing.
func Writer(file *os.File) io.Writer {
	if isNonBlocking(file) {
		return newPipe(file, unix.SYS_WRITE)
	}
	return file
}

// Unread returns how many bytes are still in a pipe, or 0 if that is not known.
func Unread(file *os.File) (size int64) {
	control(file, func(fd int) {
		if n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err == nil {
			size = int64(n)
		}
	})
	return size
}

// control is file.Fd without making the file blocking. It skips a closed file.
func control(file *os.File, use func(fd int)) {
	if conn, err := file.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// A pipe makes its system calls without telling the scheduler, which would wake
// its monitor thread for every message. On sockets that saves a sixth of a small
// call's time on two cores, and a quarter on one. They never block, so they cannot
// hold up other goroutines.
type pipe struct {
	file  *os.File
	trap  uintptr
	await func(attempt func(fd uintptr) bool) error
	try   func(fd uintptr) bool // attempt, bound once to save an allocation
	grown bool
	data  []byte
	n     int
	errno syscall.Errno
}

func isNonBlocking(file *os.File) bool {
	flags := 0
	control(file, func(fd int) { flags, _ = unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
	return flags > 0 && flags&unix.O_NONBLOCK != 0
}

func newPipe(file *os.File, trap uintptr) *pipe {
	conn, _ := file.SyscallConn() // it fails only for a nil file
	p := &pipe{file: file, trap: trap, await: conn.Read}
	if p.try = p.attempt; trap == unix.SYS_WRITE {
		p.await = conn.Write
	}
	return p
}

func (p *pipe) attempt(fd uintptr) bool {
	// Only recvfrom looks at the last three.
	n, _, errno := syscall.RawSyscall6(p.trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p.data))), uintptr(len(p.data)), unix.MSG_DONTWAIT, 0, 0)
	p.n, p.errno = int(n), errno
	return errno != unix.EAGAIN
}

func (p *pipe) transfer(b []byte) (int, error) {
	p.data = b
	err := p.await(p.try)
	p.data = nil
	switch {
	case err != nil:
		return 0, err
	case p.errno != 0:
		return 0, p.errno
	}
	return p.n, nil
}

// writes orders what came before a write ahead of what follows the peer's reply.
// Ordinary system calls tell the race detector so, and raw ones do not.
var writes atomic.Uint64

func (p *pipe) Read(b []byte) (int, error) {
	n, err := p.transfer(b)
	if n == 0 && err == nil && len(b) > 0 {
		return 0, io.EOF
	}
	writes.Load()
	keepPreempting()
	p.growFor(n)
	return n, err
}

func (p *pipe) Write(b []byte) (written int, err error) {
	writes.Add(1)
	p.growFor(len(b))
	for written < len(b) && err == nil {
		var n int
		n, err = p.transfer(b[written:])
		written += n
	}
	return written, err
}

// growFor enlarges the pipe once it is seen to be too small. Large pipes count
// against a quota for the whole user, so small messages take none.
func (p *pipe) growFor(n int) {
	if n >= usualSize && !p.grown {
		p.grown = true
		enlarge(p.file, grownSize)
	}
}

func enlarge(file *os.File, size int) {
	control(file, func(fd int) {
		if now, err := unix.FcntlInt(uintptr(fd), unix.F_GETPIPE_SZ, 0); err == nil && now < size {
			_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, size) // a small pipe still works
		}
	})
}

var monitorIsDue atomic.Bool

// keepPreempting makes sure that work which a read sets off can be interrupted.
// The scheduler's monitor thread does that, and in an idle process it sleeps
// until the next timer or ordinary system call. One of each, at most every
// 10 ms, has it look again in time.
func keepPreempting() {
	if !monitorIsDue.Load() && !monitorIsDue.Swap(true) {
		time.AfterFunc(10*time.Millisecond, func() { monitorIsDue.Store(false) })
		_, _, _ = syscall.Syscall(unix.SYS_GETPID, 0, 0, 0)
	}
}
