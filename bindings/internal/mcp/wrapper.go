package mcp

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// noteHidden reports a wrapper that leaves clients with no parameters to see.
func noteHidden(c *builtin.Call, sig builtin.Signature) {
	if sig.Hides == "" {
		return
	}
	d := registry.Of(c.Script)
	d.Flaws = append(d.Flaws, &builtin.Error{At: c.Thread.Caller(), Message: fmt.Sprintf(
		"a wrapper hides the parameters and the docstring of %s\nimport functools, and put @functools.wraps(fn) above the wrapper's def", sig.Hides)})
}
