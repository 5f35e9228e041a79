// Command mcpscript serves Starlark and Lua scripts as an MCP server.
package main

import (
	"os"

	_ "github.com/mcpscript/mcpscript/cmd/mcpscript/internal/headstart"
	"github.com/mcpscript/mcpscript/internal/cli"
)

func main() { os.Exit(cli.Main()) }
