// Package spawn starts a worker process, measures it, and says how it ended.
package spawn

import (
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
	"github.com/mcpscript/mcpscript/internal/worker/link"
	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
)

// stderrWait bounds the wait for the end of a dead worker's stderr, which a
// program that left the session could hold open.
const stderrWait = time.Second

// A Process is a running worker.
type Process struct {
	From *link.Reader
	To   *link.Writer

	child            *os.Process
	session          *process.Session
	to, from, stderr *os.File
	crash            chan Crash
}

// An Exit is how a Process ended.
type Exit struct {
	Crash Crash
	// UnreadFrom is an offset of Process.To from which it certainly read nothing.
	UnreadFrom int64
}

// Start starts a worker, and copies its output to stderr, which must not block.
func Start(self *Executable, shared *sharedmem.Memory, stderr io.Writer) (p *Process, err error) {
	if p = adopt(); p == nil {
		if p, err = startNew(self, shared); err != nil {
			return nil, err
		}
	}
	p.From, p.To, p.crash = link.NewReader(p.from), link.NewWriter(p.to), make(chan Crash, 1)
	go func() { p.crash <- relay(p.stderr, stderr) }()
	return p, nil
}

func startNew(self *Executable, shared *sharedmem.Memory) (*Process, error) {
	path, err := self.path()
	if err != nil {
		return nil, err
	}
	var reads, writes [3]*os.File
	for i := range reads {
		if reads[i], writes[i], err = os.Pipe(); err != nil {
			closeAll(append(reads[:i], writes[:i]...)...)
			return nil, err
		}
	}
	p := &Process{to: writes[0], from: reads[1], stderr: reads[2]}
	cmd := &exec.Cmd{Path: path, Args: []string{os.Args[0], early.Argument}, Stdin: reads[0], Stdout: writes[1], Stderr: writes[2]}
	cmd.ExtraFiles = shared.Inherited()
	p.session, err = process.StartSession(cmd)
	closeAll(reads[0], writes[1], writes[2])
	if err != nil {
		closeAll(p.to, p.from, p.stderr)
		return nil, err
	}
	p.child = cmd.Process
	return p, nil
}

// HangUp closes the link, which asks the worker to exit.
func (p *Process) HangUp() { closeAll(p.to) }

// Kill ends the worker. Wait ends its programs.
func (p *Process) Kill() {
	_ = p.child.Kill() // it may have ended already
}

// Memory returns the bytes that the worker holds, or 0 if that is not known.
// It must not be called once Wait has been.
func (p *Process) Memory() int64 { return memoryOf(p.child.Pid) }

// Wait must be called once From has ended. It ends all that the worker started.
func (p *Process) Wait() Exit {
	p.session.Kill()
	state, err := p.child.Wait()
	status := state.String()
	if err != nil {
		status = err.Error()
	}
	exit := Exit{UnreadFrom: p.To.Finish()}
	giveUp := time.AfterFunc(stderrWait, func() { closeAll(p.stderr) })
	if exit.Crash = <-p.crash; exit.Crash.Detail == "" {
		exit.Crash.Detail = status
	}
	giveUp.Stop()
	closeAll(p.to, p.from, p.stderr)
	return exit
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		_ = f.Close() // a pipe holds nothing back, and may be closed already
	}
}
