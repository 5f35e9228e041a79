package bridge

import (
	"context"
	"encoding/json"
	"log"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A target is the members of a request's params that say what it is for.
type target struct {
	Name, URI string
	Ref       struct{ Type, Name, URI string }
}

func targetOf(params json.RawMessage) (t target) {
	_ = json.Unmarshal(params, &t) // the SDK refuses what leads nowhere
	return t
}

// Route returns the handler that a request is for, if it is for one.
func (s *Server) Route(method string, params json.RawMessage) (Item, bool) {
	var item Item
	switch t := targetOf(params); method {
	case "tools/call":
		item = Item{Tool, t.Name}
	case "prompts/get":
		item = Item{Prompt, t.Name}
	case "resources/read":
		item = s.resourceFor(t.URI)
	case "completion/complete":
		item = completionFor(t.Ref.Type, t.Ref.Name, t.Ref.URI)
	}
	return item, slices.Contains(s.items, item)
}

// listAsScriptDoes lets the script describe the tools that it still serves when
// it has other arguments than it was ported with, since it may declare by them.
func (s *Server) listAsScriptDoes(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		list, ok := result.(*mcp.ListToolsResult)
		forwarded := func(t *mcp.Tool) bool { return s.IsForwarded(Item{Tool, t.Name}) }
		if err != nil || !ok || s.relay == nil || slices.Equal(s.Args(), s.Script.Args) || !slices.ContainsFunc(list.Tools, forwarded) {
			return result, err
		}
		declared, err := s.scriptTools(ctx, req.GetParams().GetMeta())
		if err != nil {
			log.Printf("listing the tools as they were ported: %v", err)
			return list, nil
		}
		for i, tool := range list.Tools {
			if forwarded(tool) {
				list.Tools[i] = declared[tool.Name]
			}
		}
		list.Tools = slices.DeleteFunc(list.Tools, func(t *mcp.Tool) bool { return t == nil })
		return list, nil
	}
}

func (s *Server) scriptTools(ctx context.Context, meta mcp.Meta) (map[string]*mcp.Tool, error) {
	tools := map[string]*mcp.Tool{}
	for params := (mcp.ListToolsParams{Meta: meta}); ; {
		var page struct {
			Tools []struct {
				mcp.Tool
				Input  json.RawMessage `json:"inputSchema"`
				Output json.RawMessage `json:"outputSchema"`
			}
			NextCursor string
		}
		if err := s.relay.ask(ctx, "tools/list", params, &page); err != nil {
			return nil, err
		}
		for _, t := range page.Tools {
			if t.InputSchema = t.Input; t.Output != nil {
				t.OutputSchema = t.Output
			}
			tools[t.Name] = &t.Tool
		}
		if params.Cursor = page.NextCursor; params.Cursor == "" {
			return tools, nil
		}
	}
}
