package exec

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/arg"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/sys/process"
)

// A program is the value of exec.start.
type program struct {
	id     string
	cmd    *exec.Cmd
	launch func() error // starts it, the first time
	group  *process.Group
	output unread

	stdin   io.WriteCloser
	writing chan struct{} // held during a write
	ended   chan struct{} // closed once it has ended and its output is in

	replaced context.Context // see builtin.Script
	mu       sync.Mutex
	users    map[*backend.Request]bool // the running calls that have touched it
}

func processType() *builtin.Type {
	return &builtin.Type{
		Name: "exec.Process",
		Doc:  "A program that runs between calls.",
		Attrs: []builtin.Attr{
			builtin.Attribute("id", "str", "its name for exec.find", func(p *program) value.Value { return value.String(p.id) }),
			builtin.Attribute("running", "bool", "whether it has yet to end", func(p *program) value.Value { return value.Bool(p.launch() == nil && !p.hasEnded()) }),
			builtin.Attribute("code", "int | None", "once it has ended, the exit code or minus the signal", (*program).code),
		},
		Methods: []*builtin.Func{
			builtin.Method("read", "str", "Returns what it has written to stdout and stderr since the last read, which may be nothing.", (*program).read),
			builtin.Method("write", "None", "Writes to its stdin. Most programs wait for a line break.", (*program).write),
			builtin.Method("wait", "int | None", "Waits until it ends, and returns its code, or None if it still runs after `timeout`.", (*program).wait),
			builtin.Method("stop", "int", "Asks it and all that it started to end, kills what does not, and returns its code.", (*program).stop),
		},
	}
}

func newProgram(id string, cmd *exec.Cmd, replaced context.Context) *program {
	p := &program{
		id: id, cmd: cmd, writing: make(chan struct{}, 1), ended: make(chan struct{}),
		replaced: cmp.Or(replaced, context.Background()), users: map[*backend.Request]bool{},
	}
	p.launch = sync.OnceValue(func() error {
		if err := p.begin(); err != nil {
			close(p.ended)
			return fmt.Errorf("%s did not start: %w", cmd.Args[0], err)
		}
		return nil
	})
	return p
}

// begin gives stdout and stderr one pipe, which keeps them in order.
func (p *program) begin() error {
	read, write, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = write.Close() }()
	p.cmd.Stdout, p.cmd.Stderr = write, write
	if p.stdin, err = p.cmd.StdinPipe(); err == nil {
		p.group, err = process.Start(p.cmd)
	}
	if err != nil {
		_ = read.Close()
		return err
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		_, _ = io.Copy(&p.output, read) // an error is the end of the output too
	}()
	forget := context.AfterFunc(p.replaced, p.endIfLeftBehind)
	go func() {
		defer forget()
		_ = p.cmd.Wait() // the exit code is in ProcessState
		endStragglers(p.group, drained)
		close(p.ended)
		_ = read.Close()
	}()
	return nil
}

// keepFor lets c finish with p, even if the scripts are reloaded meanwhile.
func (p *program) keepFor(c *builtin.Call) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if request := c.Request; request != nil && !p.users[request] {
		p.users[request] = true
		c.Defer(func() {
			p.mu.Lock()
			delete(p.users, request)
			p.mu.Unlock()
			p.endIfLeftBehind()
		})
	}
}

// endIfLeftBehind does not wait for the old worker's other calls, since the new
// version may need what p holds, such as a port.
func (p *program) endIfLeftBehind() {
	p.mu.Lock()
	unused := len(p.users) == 0
	p.mu.Unlock()
	if unused && p.replaced.Err() != nil {
		p.kill()
	}
}

func (p *program) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *program) kill() {
	if p.launch() == nil {
		p.group.Kill()
	}
}

func (p *program) code() value.Value {
	if p.launch() == nil && !p.hasEnded() {
		return value.Null{}
	}
	return value.Int(exitCode(p.cmd.ProcessState))
}

// during runs wait while other calls run, with a context that also ends after seconds, if given.
func (p *program) during(c *builtin.Call, seconds *float64, wait func(ctx context.Context) error) error {
	var ctx context.Context = c
	if seconds != nil {
		if !(*seconds >= 0) {
			return fmt.Errorf("timeout: want 0 seconds or more, got %v", *seconds)
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(c, arg.Duration(*seconds))
		defer cancel()
	}
	p.keepFor(c)
	return c.Wait(func() error {
		if err := p.launch(); err != nil {
			return err
		}
		return wait(ctx)
	})
}

type readArgs struct {
	Timeout float64 `arg:"timeout" default:"0" doc:"seconds to wait if there is nothing new"`
}

func (p *program) read(c *builtin.Call, args readArgs) (value.Value, error) {
	var text string
	err := p.during(c, &args.Timeout, func(ctx context.Context) error {
		for c.Err() == nil { // a cancelled call leaves the output for the next
			more, ended := p.output.more(), p.hasEnded()
			if text = p.output.take(c.Script.Secrets, ended); text != "" || ended || ctx.Err() != nil {
				break
			}
			select {
			case <-more:
				const restOfBurst = 20 * time.Millisecond
				time.Sleep(restOfBurst)
			case <-p.ended:
			case <-ctx.Done():
			}
		}
		return nil
	})
	return asText(text), err
}

type writeArgs struct {
	Text builtin.Data `arg:"text" doc:"text or bytes"`
}

func (p *program) write(c *builtin.Call, args writeArgs) (value.Value, error) {
	return nil, p.during(c, nil, func(ctx context.Context) error {
		select {
		case p.writing <- struct{}{}:
		case <-ctx.Done():
			return nil
		}
		written := make(chan error, 1)
		go func() { // a write to a full pipe cannot be interrupted on Windows
			_, err := io.WriteString(p.stdin, string(args.Text))
			<-p.writing
			written <- err
		}()
		select {
		case err := <-written:
			if err != nil {
				return errors.New(p.cmd.Args[0] + " has ended, or closed its stdin\nread shows its last output")
			}
		case <-ctx.Done():
		}
		return nil
	})
}

type waitArgs struct {
	Timeout *float64 `arg:"timeout,optional" doc:"seconds to wait; the call's own timeout always applies"`
}

func (p *program) wait(c *builtin.Call, args waitArgs) (value.Value, error) {
	err := p.during(c, args.Timeout, p.awaitEnd)
	return p.code(), err
}

func (p *program) awaitEnd(ctx context.Context) error {
	select {
	case <-p.ended:
	case <-ctx.Done():
	}
	return nil
}

func (p *program) stop(c *builtin.Call, _ struct{}) (value.Value, error) {
	err := p.during(c, nil, func(ctx context.Context) error {
		if !p.hasEnded() {
			p.group.Terminate()
			time.AfterFunc(limits.ProcessStopWait, p.kill)
		}
		return p.awaitEnd(ctx)
	})
	return p.code(), err
}
