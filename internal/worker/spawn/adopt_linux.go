package spawn

import (
	"os"

	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
)

// adopt returns the worker that was started early, or nil.
func adopt() *Process {
	w := early.Take()
	if w == nil {
		return nil
	}
	p := &Process{session: process.SessionOf(w.PID)}
	p.child, _ = os.FindProcess(w.PID) // it cannot fail on Unix
	for i, file := range []**os.File{&p.to, &p.from, &p.stderr} {
		*file = os.NewFile(uintptr(w.Pipes[i]), "link")
	}
	return p
}
