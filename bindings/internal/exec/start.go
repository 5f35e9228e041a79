package exec

import (
	"crypto/rand"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func processFuncs(processType *builtin.Type) []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("start", processType.Name,
			"Starts a program as `run` does, and leaves it running between calls. It ends when the scripts are reloaded or the server ends. "+
				"At the top level it starts only once the script is served or the process is used.",
			func(c *builtin.Call, args startArgs) (value.Value, error) {
				p, err := start(c, args)
				return processType.New(p), err
			}),
		builtin.Define("find", processType.Name, "Returns a process that this file has started. An unknown id is an error.",
			func(c *builtin.Call, args findArgs) (value.Value, error) {
				p, err := builtin.StateOf[programs](c.Script).find(args.ID)
				if err != nil {
					return nil, err
				}
				p.keepFor(c)
				return processType.New(p), nil
			}),
	}
}

type startArgs struct {
	Argv value.Value `arg:"argv" type:"list[str]" doc:"the program and its arguments"`
	Cwd  string      `arg:"cwd" default:"\".\"" doc:"the folder to run in; by default the script's"`
	Env  value.Dict  `arg:"env,optional" type:"dict[str, str]" doc:"more variables for it"`
}

type findArgs struct {
	ID string `arg:"id" doc:"the process's id"`
}

func start(c *builtin.Call, args startArgs) (*program, error) {
	argv, err := toArgv(args.Argv)
	if err != nil {
		return nil, err
	}
	env, err := environment(c.Script.Grants, args.Env)
	if err != nil {
		return nil, err
	}
	var cmd *exec.Cmd
	err = c.Wait(func() (err error) {
		cmd, err = command(c.Script.Grants, argv, args.Cwd, env)
		return err
	})
	if err != nil {
		return nil, err
	}
	// An id from before a reload must not name another program after it.
	p := newProgram(strings.ToLower(rand.Text()[:12]), cmd, c.Script.Replaced)
	if err := builtin.StateOf[programs](c.Script).add(p); err != nil {
		return nil, err
	}
	if c.Loading() {
		// The version that this one replaces still runs its own, which may hold a port.
		registry.Of(c.Script).WhenServed(p.launch)
		return p, nil
	}
	p.keepFor(c)
	if err := c.Wait(p.launch); err != nil {
		p.kill() // the script will never learn its id
		return nil, err
	}
	return p, nil
}

// programs are those of one script, oldest first.
type programs struct {
	mu  sync.Mutex
	all []*program
}

func (ps *programs) add(p *program) error {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ended := slices.DeleteFunc(slices.Clone(ps.all), func(p *program) bool { return !p.hasEnded() })
	if len(ps.all)-len(ended) >= limits.Processes {
		return fmt.Errorf("%d programs are running, which is the limit\nstop one first", limits.Processes)
	}
	forgotten := ended[:max(0, len(ended)-limits.Processes)]
	ps.all = append(slices.DeleteFunc(ps.all, func(p *program) bool { return slices.Contains(forgotten, p) }), p)
	return nil
}

func (ps *programs) find(id string) (*program, error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if i := slices.IndexFunc(ps.all, func(p *program) bool { return p.id == id }); i >= 0 {
		return ps.all[i], nil
	}
	return nil, fmt.Errorf("there is no process %.40q\na process ends when the scripts are reloaded or restarted: start it again", id)
}
