package link

import (
	"io"
	"os"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const grownPipeSize = 1 << 20

func grow(pipe *os.File) {
	control(pipe, func(fd int) {
		_, _ = unix.FcntlInt(uintptr(fd), unix.F_SETPIPE_SZ, grownPipeSize) // a small pipe is only slower
	})
}

// unread returns how many bytes are still in a pipe, or 0 if that is not known.
func unread(pipe *os.File) (size int64) {
	control(pipe, func(fd int) {
		if n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ); err == nil {
			size = int64(n)
		}
	})
	return size
}

// control is pipe.Fd without making the pipe blocking. It skips a closed pipe.
func control(pipe *os.File, use func(fd int)) {
	if conn, err := pipe.SyscallConn(); err == nil {
		_ = conn.Control(func(fd uintptr) { use(int(fd)) })
	}
}

// A rawPipe reads or writes a non-blocking pipe without telling the scheduler,
// which would wake its monitor thread for every message. It serves one goroutine.
type rawPipe struct {
	trap  uintptr
	await func(attempt func(fd uintptr) bool) error
	try   func(fd uintptr) bool // attempt, bound once to save an allocation
	data  []byte
	n     int
	errno syscall.Errno
}

// newRawPipe returns nil unless the pipe is non-blocking.
func newRawPipe(pipe *os.File, trap uintptr) *rawPipe {
	flags := 0
	control(pipe, func(fd int) { flags, _ = unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0) })
	conn, err := pipe.SyscallConn()
	if err != nil || flags <= 0 || flags&unix.O_NONBLOCK == 0 {
		return nil
	}
	p := &rawPipe{trap: trap, await: conn.Read}
	if p.try = p.attempt; trap == unix.SYS_WRITE {
		p.await = conn.Write
	}
	return p
}

func directReader(in io.Reader) io.Reader {
	if pipe, ok := in.(*os.File); ok {
		if p := newRawPipe(pipe, unix.SYS_READ); p != nil {
			return p
		}
	}
	return in
}

func directWriter(pipe *os.File) io.Writer {
	if p := newRawPipe(pipe, unix.SYS_WRITE); p != nil {
		return p
	}
	return pipe
}

func (p *rawPipe) attempt(fd uintptr) bool {
	n, _, errno := syscall.RawSyscall(p.trap, fd, uintptr(unsafe.Pointer(unsafe.SliceData(p.data))), uintptr(len(p.data)))
	p.n, p.errno = int(n), errno
	return errno != unix.EAGAIN
}

func (p *rawPipe) transfer(b []byte) (int, error) {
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

func (p *rawPipe) Read(b []byte) (int, error) {
	n, err := p.transfer(b)
	if n == 0 && err == nil && len(b) > 0 {
		return 0, io.EOF
	}
	return n, err
}

func (p *rawPipe) Write(b []byte) (written int, err error) {
	for written < len(b) && err == nil {
		var n int
		n, err = p.transfer(b[written:])
		written += n
	}
	return written, err
}
