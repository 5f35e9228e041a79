package bridge

import (
	"context"
	"fmt"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// maxCompletions is the protocol's limit on the values of one completion.
const maxCompletions = 100

// AddPrompt is the SDK's, but also refuses a request that lacks a required
// argument, and gives a result the prompt's description if it has none.
func (s *Server) AddPrompt(prompt *mcp.Prompt, handler mcp.PromptHandler) {
	s.items = append(s.items, Item{Prompt, prompt.Name})
	s.Server.AddPrompt(prompt, func(ctx context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
		for _, argument := range prompt.Arguments {
			if _, given := req.Params.Arguments[argument.Name]; argument.Required && !given {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("%s%s: missing", RefusalPrefix, argument.Name)}
			}
		}
		result, err := handler(ctx, req)
		if result != nil && result.Description == "" {
			result.Description = prompt.Description
		}
		return result, err
	})
}

// A CompletionHandler returns the options for an argument that starts with prefix.
type CompletionHandler func(ctx context.Context, argument, prefix string) ([]string, error)

// AddCompletion completes the arguments of a prompt or the variables of a template.
func (s *Server) AddCompletion(kind Kind, name string, handler CompletionHandler) {
	s.items = append(s.items, Item{kind, name})
	s.completions[Item{kind, name}] = handler
}

func completionFor(refType, name, uri string) Item {
	if refType == "ref/prompt" {
		return Item{PromptCompletion, name}
	}
	return Item{ResourceCompletion, uri}
}

func (s *Server) complete(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	ref, argument := req.Params.Ref, req.Params.Argument
	var options []string
	if handler := s.completions[completionFor(ref.Type, ref.Name, ref.URI)]; handler != nil {
		var err error
		if options, err = handler(ctx, argument.Name, argument.Value); err != nil {
			return nil, err
		}
	} else if !slices.Contains(s.items, Item{Prompt, ref.Name}) && !slices.Contains(s.items, Item{Resource, ref.URI}) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("there is no %q to complete", ref.Name+ref.URI)}
	}
	shown := append([]string{}, options[:min(len(options), maxCompletions)]...)
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values: shown, Total: len(options), HasMore: len(shown) < len(options),
	}}, nil
}
