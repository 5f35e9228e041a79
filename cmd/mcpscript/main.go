// Command mcpscript serves Starlark and Lua scripts as an MCP server.
package main

import (
	"os"

	"github.com/mcpscript/mcpscript/internal/cli"
)

func main() { os.Exit(cli.Main()) }
