package mcp

import (
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

type logArgs struct {
	Message value.Value `arg:"message" doc:"text, or a value to write as JSON"`
}

// Log returns the log module.
func Log() *builtin.Module {
	module := &builtin.Module{Name: "log", Doc: "Writes to stderr, and also to the client when it asked for that level."}
	for _, level := range []backend.Level{backend.LevelDebug, backend.LevelInfo, backend.LevelWarning, backend.LevelError} {
		module.Funcs = append(module.Funcs, builtin.Define(level.String(), "None", "Logs at the level "+level.String()+".",
			func(c *builtin.Call, a logArgs) (value.Value, error) {
				message, err := builtin.AsText(a.Message)
				if err != nil {
					return nil, err
				}
				c.Write(level.String() + ": " + message + "\n")
				if !c.Loading() && c.Request.LogLevel != backend.LevelOff && level >= c.Request.LogLevel {
					c.Client.Log(level, message)
				}
				return nil, c.Pace()
			}))
	}
	return module
}
