package exec

import (
	"os/exec"
	"slices"

	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Prepare converts the arguments of another module's builtin that runs a program
// as exec.run does. Each call of next checks the grants and returns a new command.
func Prepare(grants *grant.Set, givenArgv value.Value, extraEnv value.Dict) (argv []string, next func() (*exec.Cmd, error), err error) {
	if argv, err = toArgv(givenArgv); err == nil {
		_, err = environment(grants, extraEnv)
	}
	return argv, func() (*exec.Cmd, error) {
		env, err := environment(grants, extraEnv)
		if err != nil {
			return nil, err
		}
		return command(grants, slices.Clone(argv), ".", env)
	}, err
}
