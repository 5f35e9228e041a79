package client

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/stdio"
)

// Program is the way to a server on stdio. command returns it ready to start,
// and may be called more than once. Its Stdin and Stdout must be unset.
func Program(command func() (*exec.Cmd, error)) Server {
	return func(c *Client) (transport, error) {
		cmd, err := command()
		if err != nil {
			return nil, err
		}
		p := &program{client: c, cmd: cmd, exited: make(chan struct{}), drained: make(chan struct{})}
		if err := p.start(); err != nil {
			return nil, fmt.Errorf("cannot start the server: %w", err)
		}
		return p, nil
	}
}

type program struct {
	client          *Client
	cmd             *exec.Cmd
	group           *process.Group
	stdin, stdout   *os.File
	out             *stdio.Writer
	exited, drained chan struct{}
	closing         sync.Once
}

// start gives the program pipes of our own, since Wait would close those of
// os/exec before its last lines are read.
func (p *program) start() error {
	theirIn, ourIn, inErr := os.Pipe()
	ourOut, theirOut, outErr := os.Pipe()
	err := errors.Join(inErr, outErr)
	if err == nil {
		p.cmd.Stdin, p.cmd.Stdout, p.cmd.WaitDelay = theirIn, theirOut, limits.ProgramPipeWait
		p.group, err = process.Start(p.cmd)
	}
	closeAll(theirIn, theirOut)
	if err != nil {
		closeAll(ourIn, ourOut)
		return err
	}
	p.stdin, p.stdout, p.out = ourIn, ourOut, stdio.NewWriter(onlyWriter{ourIn}, nil)
	go p.read()
	go p.wait()
	return nil
}

// These hide a file from stdio, which would tune it as it does a server's own streams.
type (
	onlyWriter struct{ file *os.File }
	onlyReader struct{ file *os.File }
)

func (w onlyWriter) Write(data []byte) (int, error) { return w.file.Write(data) }
func (r onlyReader) Read(data []byte) (int, error)  { return r.file.Read(data) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close() // a nil file only returns an error
	}
}

func (p *program) read() {
	defer func() { go p.close() }()
	defer close(p.drained)
	for lines := stdio.NewReader(onlyReader{p.stdout}, limits.LineBytes); ; {
		line, err := lines.Next()
		switch {
		case errors.Is(err, stdio.ErrTooLong): // whose answer it was is lost with it
			p.client.end(fmt.Errorf("the server sent a message of more than %d MiB", limits.LineBytes>>20))
			return
		case err != nil:
			return
		case !p.client.receive(line, route{unknown: true}) && p.client.options.Stray != nil:
			p.client.options.Stray(line)
		}
	}
}

func (p *program) wait() {
	_ = p.cmd.Wait() // how it ended is in ProcessState
	p.group.Kill()
	close(p.exited)
	// Only a process that has left the group can still hold its stdout.
	within(limits.ProgramPipeWait, p.drained)
	p.client.end(fmt.Errorf("the server ended (%v)", p.cmd.ProcessState))
	p.close()
}

func (p *program) send(_ context.Context, out *outgoing) {
	if out.request != nil && p.out.Queued() > limits.LineBytes {
		out.request.settle(nil, errors.New("the server is not reading its requests"))
		return
	}
	p.out.Send(out.data)
}

// close gives the program a moment to exit by itself, unless it hangs.
func (p *program) close() {
	p.closing.Do(func() {
		p.out.Close()
		p.client.mu.Lock()
		hangs := p.client.silent
		p.client.mu.Unlock()
		if !hangs {
			within(limits.ProgramPipeWait, p.out.Done())
			closeAll(p.stdin)
			within(limits.ServerStopWait, p.exited)
		}
		p.group.Kill()
		<-p.exited
		within(limits.ProgramPipeWait, p.drained)
		go closeAll(p.stdin, p.stdout) // on Windows this waits for a read that is under way
	})
}

func within(wait time.Duration, done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(wait):
	}
}
