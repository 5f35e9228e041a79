package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
)

// adaptToProgram fits the commands to a Go program that has its own scripts or tools.
func adaptToProgram(root *cobra.Command) {
	if !extension.Installed().Serves() {
		return
	}
	root.Use = programName(os.Args[0])
	root.Short = "An MCP server. With no arguments, it serves on stdin and stdout"
	root.Example = "  " + root.Use + " list\n  " + root.Use + " install --host claude-desktop"
	for _, cmd := range root.Commands() {
		cmd.Use = strings.NewReplacer(" PATH…", " [PATH…]", " PATH ", " [PATH] ").Replace(cmd.Use)
		cmd.Example = strings.ReplaceAll(cmd.Example, "  mcpscript ", "  "+root.Use+" ")
	}
	if len(os.Args) == 1 {
		root.SetArgs([]string{"serve"})
	}
}

func programName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".exe") }

// withOwnScripts puts the executable in place of the path that args leave out,
// if the program has something of its own to serve.
func (s *scriptFlags) withOwnScripts(cmd *cobra.Command, args []string) ([]string, error) {
	hasPath := len(args) > 0
	if hasPath && cmd.Name() == "call" { // the word may be a tool's name or a URI
		hasPath = scriptname.IsScript(args[0]) && !strings.Contains(args[0], "://")
	}
	if hasPath || !extension.Installed().Serves() || cmd.Name() == "port" {
		return args, nil
	}
	self, err := os.Executable()
	if err == nil {
		self, err = filepath.EvalSymlinks(self)
	}
	s.config.Embedded = true
	return append([]string{self}, args...), err
}
