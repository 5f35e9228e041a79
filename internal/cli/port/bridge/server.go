// Package bridge joins a Go server to the script that it replaces. It forwards
// what is not ported yet to `mcpscript serve`, and treats the arguments and
// results of Go handlers as mcpscript treats a script's.
//
// `mcpscript port` copies this package into each module that it writes.
package bridge

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxLineBytes leaves room for the longest message that mcpscript allows.
const maxLineBytes = 64 << 20

// A Kind is a kind of handler.
type Kind string

// The kinds. A resource goes by its URI or template, and the others by name.
const (
	Tool               Kind = "tool"
	Resource           Kind = "resource"
	Prompt             Kind = "prompt"
	ResourceCompletion Kind = "resource completion"
	PromptCompletion   Kind = "prompt completion"
)

// An Item names one handler.
type Item struct {
	Kind Kind
	Name string
}

// A Server is an SDK server that can leave some of its handlers to a script.
// Add and forward everything before Run.
type Server struct {
	*mcp.Server
	Script Script

	items       []Item
	forwarded   map[Item]bool
	templates   []template
	aliases     map[string]string // for the URIs that the SDK cannot hold
	completions map[Item]CompletionHandler
	hints       map[*mcp.ToolAnnotations]Hints
	relay       *relay
}

// NewServer is mcp.NewServer for a port of script.
func NewServer(impl *mcp.Implementation, options mcp.ServerOptions, script Script) *Server {
	s := &Server{
		Script: script, forwarded: map[Item]bool{}, hints: map[*mcp.ToolAnnotations]Hints{},
		aliases: map[string]string{}, completions: map[Item]CompletionHandler{},
	}
	if options.CompletionHandler == nil {
		options.CompletionHandler = s.complete
	}
	if options.SubscribeHandler == nil {
		// The SDK keeps the subscriptions itself once it has these two.
		options.SubscribeHandler = func(context.Context, *mcp.SubscribeRequest) error { return nil }
		options.UnsubscribeHandler = func(context.Context, *mcp.UnsubscribeRequest) error { return nil }
	}
	s.Server = mcp.NewServer(impl, &options)
	s.AddReceivingMiddleware(s.resolveAliases, s.listTools)
	return s
}

// Forward leaves a handler's requests to the script.
func (s *Server) Forward(kind Kind, name string) { s.forwarded[Item{kind, name}] = true }

// IsForwarded reports whether the script still answers for item.
func (s *Server) IsForwarded(item Item) bool { return s.forwarded[item] }

// Items returns every handler that was added, ported or not.
func (s *Server) Items() []Item { return slices.Clone(s.items) }

// ServeStdio serves one client on stdin and stdout, until it leaves or ctx ends.
func (s *Server) ServeStdio(ctx context.Context) error {
	return s.Run(ctx, &mcp.StdioTransport{MaxLineLength: maxLineBytes})
}

// Run serves one client on a transport. Only Run forwards: with the SDK's HTTP
// handler, every request reaches its Go handler.
func (s *Server) Run(ctx context.Context, transport mcp.Transport) error {
	if len(s.forwarded) == 0 {
		return s.Server.Run(ctx, transport)
	}
	s.relay = &relay{server: s, transport: transport}
	defer s.relay.stop()
	return s.Server.Run(ctx, s.relay)
}
