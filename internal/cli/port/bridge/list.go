package bridge

import (
	"context"
	"encoding/json"
	"log"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Hint is one of a tool's annotations.
type Hint string

// The hints.
const (
	ReadOnly    Hint = "readOnlyHint"
	Destructive Hint = "destructiveHint"
	Idempotent  Hint = "idempotentHint"
	OpenWorld   Hint = "openWorldHint"
)

// Hints are the annotations that a tool states.
type Hints map[Hint]bool

// Annotate returns annotations that are listed exactly as given. The SDK's own
// would add a readOnlyHint and an idempotentHint that the script never stated.
func (s *Server) Annotate(hints Hints) *mcp.ToolAnnotations {
	annotations := &mcp.ToolAnnotations{}
	text, _ := json.Marshal(hints) // booleans, under the SDK's names
	_ = json.Unmarshal(text, annotations)
	s.hints[annotations] = hints
	return annotations
}

// A toolList is the SDK's result with other JSON for its tools.
type toolList struct {
	*mcp.ListToolsResult
	Tools []any `json:"tools"`
}

type hintedTool struct {
	*mcp.Tool
	Annotations Hints `json:"annotations"`
}

func (s *Server) listTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		original, ok := result.(*mcp.ListToolsResult)
		if err != nil || !ok {
			return result, err
		}
		declared, err := s.redeclaredTools(ctx, req.GetParams().GetMeta())
		if err != nil {
			log.Printf("listing the tools as they were ported: %v", err)
		}
		list := toolList{original, []any{}}
		for _, tool := range original.Tools {
			switch hints := s.hints[tool.Annotations]; {
			case declared != nil && s.IsForwarded(Item{Tool, tool.Name}):
				if declared[tool.Name] != nil {
					list.Tools = append(list.Tools, declared[tool.Name])
				}
			case hints != nil:
				list.Tools = append(list.Tools, hintedTool{tool, hints})
			default:
				list.Tools = append(list.Tools, tool)
			}
		}
		return list, nil
	}
}

// redeclaredTools returns the script's tools if it still serves some and has
// other arguments than it was ported with, since it may declare by them.
func (s *Server) redeclaredTools(ctx context.Context, meta mcp.Meta) (map[string]json.RawMessage, error) {
	isForwardedTool := func(item Item) bool { return item.Kind == Tool && s.IsForwarded(item) }
	if s.relay == nil || slices.Equal(s.Args(), s.Script.Args) || !slices.ContainsFunc(s.items, isForwardedTool) {
		return nil, nil
	}
	tools := map[string]json.RawMessage{}
	for params := (mcp.ListToolsParams{Meta: meta}); ; {
		var page struct {
			Tools      []json.RawMessage
			NextCursor string
		}
		if err := s.relay.ask(ctx, "tools/list", params, &page); err != nil {
			return nil, err
		}
		for _, tool := range page.Tools {
			tools[targetOf(tool).Name] = tool
		}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			return tools, nil
		}
	}
}
