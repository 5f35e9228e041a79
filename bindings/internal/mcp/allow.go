package mcp

import (
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type allowArgs struct {
	Net   []string `arg:"net,optional" doc:"hosts, each as host, host:port, *.domain or *. A wildcard never reaches loopback, private or link-local addresses: name those"`
	Read  []string `arg:"read,optional" doc:"folders or files to read"`
	Write []string `arg:"write,optional" doc:"folders or files to read and write; they need not exist yet"`
	Run   []string `arg:"run,optional" doc:"programs, each a name in PATH, a path, or * for any. A program has the user's full rights"`
	Env   []string `arg:"env,optional" doc:"environment variables, each as NAME or PREFIX_*. Programs that the script runs get them too"`
}

func allowFunc() *builtin.Func {
	return builtin.Define("allow", "None",
		"Grants this file what it needs: a script reaches no host, file, program or variable until it is granted. "+
			"Grants add up, and relative paths start at the script's folder. With `--sandbox` it adds nothing.",
		func(c *builtin.Call, args allowArgs) (value.Value, error) {
			return nil, c.Script.Grants.Allow(backend.Grants(args))
		}).Only(builtin.WhileLoading)
}
