package exec

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/sys/process"
)

// A child is a program that has started.
type child struct {
	cmd            *exec.Cmd
	group          *process.Group
	stdout, stderr capture
	wrote          chan struct{} // signals new output
	exited         chan struct{}
	byLines        bool // the script takes the output line by line
	stop           context.CancelCauseFunc
}

// supervise runs cmd until it and its output end, or ctx does. onLine may be nil.
func supervise(ctx context.Context, cmd *exec.Cmd, input *builtin.Data, onLine func(string) error) (result, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	p := &child{cmd: cmd, wrote: make(chan struct{}, 1), exited: make(chan struct{}), byLines: onLine != nil, stop: stop}
	defer p.stdout.close()
	defer p.stderr.close()
	if err := p.start(input); err != nil {
		return result{}, fmt.Errorf("%s did not start: %w", cmd.Args[0], err)
	}
	defer p.group.Kill()
	defer context.AfterFunc(ctx, p.group.Kill)() // even while onLine runs
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		p.finish()
	}()
	for over := false; !over; {
		select {
		case <-ctx.Done():
		case <-p.wrote:
		case <-finished:
			over = true
		}
		if ctx.Err() != nil {
			return result{}, fmt.Errorf("%s %w", cmd.Args[0], context.Cause(ctx))
		}
		if err := p.report(onLine, over); err != nil {
			return result{}, err
		}
	}
	return result{exitCode(cmd.ProcessState), p.stdout.text(), p.stderr.text()}, nil
}

// start gives the program pipes of our own. With those of os/exec, Wait would
// last as long as any descendant holds them.
func (p *child) start(input *builtin.Data) error {
	for _, stream := range []struct {
		to   *io.Writer
		from *capture
	}{{&p.cmd.Stdout, &p.stdout}, {&p.cmd.Stderr, &p.stderr}} {
		read, write, err := os.Pipe()
		if err != nil {
			return err
		}
		defer func() { _ = write.Close() }()
		*stream.to, stream.from.pipe, stream.from.child = write, read, p
		stream.from.taken = make(chan struct{}, 1)
	}
	if input != nil {
		stdin, err := p.cmd.StdinPipe()
		if err != nil {
			return err
		}
		go func() {
			_, _ = io.WriteString(stdin, string(*input)) // a program need not read it all
			_ = stdin.Close()
		}()
	}
	var err error
	p.group, err = process.Start(p.cmd)
	return err
}

// finish returns when the program has ended and its output is read.
func (p *child) finish() {
	var readers sync.WaitGroup
	readers.Go(p.stdout.drain)
	readers.Go(p.stderr.drain)
	drained := make(chan struct{})
	go func() {
		readers.Wait()
		close(drained)
	}()
	_ = p.cmd.Wait() // the exit code is in ProcessState
	close(p.exited)
	endStragglers(p.group, drained)
}

// endStragglers gives what a program left behind a moment to finish. After that,
// only a process that has left the group can still hold the pipes.
func endStragglers(group *process.Group, drained <-chan struct{}) {
	for range 2 {
		select {
		case <-drained:
		case <-time.After(limits.ProgramPipeWait):
		}
		group.Kill()
	}
}

func (p *child) report(onLine func(string) error, over bool) error {
	if onLine == nil {
		return nil
	}
	for _, stream := range []*capture{&p.stdout, &p.stderr} {
		for line := range strings.Lines(stream.newLines(over)) {
			if err := onLine(strings.TrimRight(line, "\r\n")); err != nil {
				return err
			}
		}
	}
	return nil
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return -int(status.Signal())
	}
	return state.ExitCode()
}
