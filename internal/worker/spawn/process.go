// Package spawn starts a worker process, measures it, and says how it ended.
package spawn

import (
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/mcpscript/mcpscript/internal/grant"
	"github.com/mcpscript/mcpscript/internal/process"
	"github.com/mcpscript/mcpscript/internal/worker/link"
)

// Argument is the whole command line of a worker.
const Argument = "__worker"

// stderrWait bounds the wait for the end of a dead worker's stderr, which a
// program that left the session could hold open.
const stderrWait = time.Second

// A Process is a running worker.
type Process struct {
	From *link.Reader
	To   *link.Writer

	cmd              *exec.Cmd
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
func Start(self *Executable, stderr io.Writer) (*Process, error) {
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
	p := &Process{to: writes[0], from: reads[1], stderr: reads[2], crash: make(chan Crash, 1)}
	p.cmd = &exec.Cmd{Path: path, Args: []string{os.Args[0], Argument}, Stdin: reads[0], Stdout: writes[1], Stderr: writes[2]}
	p.cmd.Env = append(os.Environ(), grant.StreamsEnv())
	p.session, err = process.StartSession(p.cmd)
	closeAll(reads[0], writes[1], writes[2])
	if err != nil {
		closeAll(p.to, p.from, p.stderr)
		return nil, err
	}
	p.From, p.To = link.NewReader(p.from), link.NewWriter(p.to)
	go func() { p.crash <- relay(p.stderr, stderr) }()
	return p, nil
}

// HangUp closes the link, which asks the worker to exit.
func (p *Process) HangUp() { closeAll(p.to) }

// Kill ends the worker. Wait ends its programs.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
}

// Memory returns the bytes that the worker holds, or 0 if that is not known.
// It must not be called once Wait has been.
func (p *Process) Memory() int64 { return memoryOf(p.cmd.Process.Pid) }

// Wait must be called once From has ended. It ends all that the worker started.
func (p *Process) Wait() Exit {
	p.session.Kill()
	status := "exit status 0"
	if err := p.cmd.Wait(); err != nil {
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
