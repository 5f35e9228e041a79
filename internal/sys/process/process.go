// Package process starts programs so that they, and all that they start, can
// be ended together.
//
// Nothing has to be registered. The worker leads a session (on Windows, a job),
// every Group lies inside it, and whichever of the server and the worker
// outlives the other ends it.
package process

import (
	"os/exec"
	"sync"
)

// A Group is a program with its descendants.
type Group struct {
	group group
	once  sync.Once
}

// Start is cmd.Start, in a new Group and free of the worker's memory limit.
// It sets cmd.SysProcAttr. Kill must follow, even if the program ends by itself.
func Start(cmd *exec.Cmd) (*Group, error) {
	g, err := startGroup(cmd)
	if err != nil {
		return nil, err
	}
	return &Group{group: g}, nil
}

// Kill ends all that is left of the Group. It does not wait, and may be called
// more than once and from any goroutine.
func (g *Group) Kill() { g.once.Do(g.group.kill) }

// Terminate asks the Group's programs to end. Windows has no way to ask, so
// there it is Kill.
func (g *Group) Terminate() {
	if !g.group.terminate() {
		g.Kill()
	}
}
