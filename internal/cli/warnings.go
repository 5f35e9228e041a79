package cli

import (
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli/lint"
)

func (a *app) warn(catalog *backend.Catalog) {
	for _, warning := range append(warnings(catalog), lint.RefusedNames(catalog)...) {
		a.say("%s", warning)
	}
}

// warnings returns what an author should hear about a catalog that loaded.
func warnings(catalog *backend.Catalog) []string {
	var all []string
	for _, script := range catalog.Scripts {
		all = append(all, script.Warnings...)
	}
	if len(catalog.Tools)+len(catalog.Resources)+len(catalog.Prompts) > 0 || catalog.Mounts {
		return all
	}
	example := "def add(a: int, b: int):\n        return a + b"
	if len(catalog.Scripts) == 0 {
		all = append(all, "there is no .star or .lua file to serve")
	} else if catalog.Scripts[0].Language == "Lua" {
		example = "---@param a integer\n    ---@param b integer\n    local function add(a, b) return a + b end"
	}
	return append(all, "this server declares nothing; declare a tool with mcp.tool:\n    "+example+"\n    mcp.tool(add)")
}
