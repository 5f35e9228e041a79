package lint

import (
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// Tokens returns about what a list of tools costs a model.
func Tokens(tools []backend.Tool) int {
	const framing = len(`{"name":"","description":"","inputSchema":},`)
	size := 0
	for _, tool := range tools {
		size += framing + len(tool.Name) + len(tool.Description) + len(tool.InputSchema)
	}
	return TokensIn(size)
}

// TokensIn returns about how many tokens so many bytes of text are.
func TokensIn(bytes int) int { return (bytes + 3) / 4 }

func costWarnings(catalog *backend.Catalog) []string {
	if Tokens(backend.ListedTools(catalog)) <= limits.LargeListTokens {
		return nil
	}
	wayOut := "turn on search in mcp.server, or serve fewer with the filters include and exclude"
	if catalog.Search {
		wayOut = "make fewer of them listed"
	}
	return []string{fmt.Sprintf("the list of tools costs a model over %d tokens in every conversation; %s", limits.LargeListTokens, wayOut)}
}
