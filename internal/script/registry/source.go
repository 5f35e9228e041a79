package registry

import (
	"context"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
)

// A Handler answers a request in Go, in place of a script's function.
type Handler func(*builtin.Call, content.Encoder) (backend.Outcome, error)

// A Source has declarations that can change while the script is served, as those
// of a mounted server do. It reports a change through Script.Changed.
type Source interface {
	// Settle waits for the first declarations. Its error fails the load.
	Settle(ctx context.Context) (warnings []string, err error)
	// Declared returns the tools, resources and prompts that it has now.
	Declared() *Declared
}

// Complete completes one of the prompt's arguments.
func (p *Prompt) Complete(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	if p.Handler != nil {
		return p.Handler(c, e)
	}
	return p.Completions.Run(c, e)
}

// Complete completes one of the template's variables.
func (r *Resource) Complete(c *builtin.Call, e content.Encoder) (backend.Outcome, error) {
	if r.Handler != nil {
		return r.Handler(c, e)
	}
	return r.Completions.Run(c, e)
}
