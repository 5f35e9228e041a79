package spawn

import (
	"os"

	"github.com/mcpscript/mcpscript/internal/sys/process"
	"github.com/mcpscript/mcpscript/internal/sys/sharedmem"
	"github.com/mcpscript/mcpscript/internal/worker/spawn/early"
)

// NewMemory returns the memory to Start a server's workers with. A worker that
// was started early has it already.
func NewMemory() *sharedmem.Memory {
	if w := early.Peek(); w != nil {
		return sharedmem.Adopt(w.Memory)
	}
	return sharedmem.New()
}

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
