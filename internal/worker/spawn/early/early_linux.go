package early

import (
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"unsafe"
)

// A Worker leads a session of its own, and waits for its order.
type Worker struct {
	PID int
	// Pipes are our ends of its stdin, stdout and stderr.
	Pipes [3]int
	// Memory is the file that it shares with later workers.
	Memory int
}

var started atomic.Pointer[Worker]

// Start starts a worker for Take.
func Start() { started.Store(start()) }

// Take returns the worker once, and otherwise nil.
func Take() *Worker { return started.Swap(nil) }

// Peek returns what Take would.
func Peek() *Worker { return started.Load() }

// memfdCreate is missing from package syscall.
func memfdCreate() (fd int, ok bool) {
	const closeOnExec = 1
	number, known := map[string]uintptr{"amd64": 319, "arm64": 279}[runtime.GOARCH]
	if !known {
		return 0, false
	}
	name := []byte("mcpscript\x00")
	result, _, errno := syscall.RawSyscall(number, uintptr(unsafe.Pointer(&name[0])), closeOnExec, 0)
	return int(result), errno == 0
}

// start returns nil on any error, which the ordinary way to start one will report.
func start() *Worker {
	var ours, theirs []int
	defer func() {
		for _, fd := range append(ours, theirs...) {
			_ = syscall.Close(fd) // nothing has been written
		}
	}()
	attr := &syscall.ProcAttr{Env: os.Environ(), Sys: &syscall.SysProcAttr{Setsid: true}}
	for stream := range 3 {
		var pipe [2]int
		if syscall.Pipe2(pipe[:], syscall.O_CLOEXEC) != nil {
			return nil
		}
		if stream == syscall.Stdin {
			pipe[0], pipe[1] = pipe[1], pipe[0]
		}
		ours, theirs, attr.Files = append(ours, pipe[0]), append(theirs, pipe[1]), append(attr.Files, uintptr(pipe[1]))
		if syscall.SetNonblock(pipe[0], true) != nil {
			return nil
		}
	}
	memory, ok := memfdCreate()
	if !ok {
		return nil
	}
	ours, attr.Files = append(ours, memory), append(attr.Files, uintptr(memory))
	pid, err := syscall.ForkExec(ProcSelf, []string{os.Args[0], Argument}, attr)
	if err != nil {
		return nil
	}
	w := &Worker{pid, [3]int(ours), memory}
	ours = nil
	return w
}
