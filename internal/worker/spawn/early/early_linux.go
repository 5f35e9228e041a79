package early

import (
	"os"
	"sync/atomic"
	"syscall"
)

// A Worker leads a session of its own, and waits for its order.
type Worker struct {
	PID int
	// Pipes are our ends of its stdin, stdout and stderr.
	Pipes [3]int
}

var started atomic.Pointer[Worker]

// Start starts a worker for Take.
func Start() { started.Store(start()) }

// Take returns the worker once, and otherwise nil.
func Take() *Worker { return started.Swap(nil) }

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
	pid, err := syscall.ForkExec(ProcSelf, []string{os.Args[0], Argument}, attr)
	if err != nil {
		return nil
	}
	w := &Worker{pid, [3]int(ours)}
	ours = nil
	return w
}
