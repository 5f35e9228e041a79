package backend

import (
	"slices"

	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// The tools that a Catalog with Search lists in place of the others.
const (
	SearchTools  = "search_tools"
	CallReadTool = "call_read_tool"
	CallAnyTool  = "call_tool"
)

// ListedTools returns the tools that a client lists.
func ListedTools(c *Catalog) []Tool {
	if !c.Search {
		return c.Tools
	}
	return slices.DeleteFunc(slices.Clone(c.Tools), func(tool Tool) bool { return !tool.Listed })
}

// IsIndirect reports whether, under Search, the request names in its arguments the tool to call.
func IsIndirect(r *Request) bool {
	return r.Method == CallTool && (r.Name == CallReadTool || r.Name == CallAnyTool)
}

// NamedTool returns the tool that an indirect request names, or "".
func NamedTool(r *Request) (name string) {
	s := rawjson.Scan(r.Arguments)
	_ = s.Object(func(key []byte) (err error) { // the engine refuses what is malformed
		if string(key) == "name" {
			name, err = s.String()
		} else {
			_, err = s.Skip()
		}
		return err
	})
	return name
}
