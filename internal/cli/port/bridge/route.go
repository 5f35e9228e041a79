package bridge

import (
	"encoding/json"
	"slices"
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
