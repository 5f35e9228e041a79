package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"runtime/debug"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// RefusalPrefix starts the error for arguments that do not fit their schema.
const RefusalPrefix = "invalid arguments: "

// ErrNotWritten is what a generated handler returns until it is written.
var ErrNotWritten = errors.New("this handler is not written yet")

// AddTool is mcp.AddTool with mcpscript's rules. Integers stay exact, "5" is
// taken for 5 where the schema asks for a number, null means omitted, and a
// panic fails only its call. An output that is a string becomes text, an object
// becomes structured content, and anything else its JSON as text.
func AddTool[In, Out any](s *Server, tool *mcp.Tool, handler mcp.ToolHandlerFor[In, Out]) {
	s.items = append(s.items, Item{Tool, tool.Name})
	inputSchema := sync.OnceValues(func() (*schema, error) { return compile(tool.InputSchema) })
	outputSchema := sync.OnceValues(func() (*schema, error) { return compile(tool.OutputSchema) })
	s.AddTool(tool, reportErrors(func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		input, inErr := inputSchema()
		output, outErr := outputSchema()
		if err := errors.Join(inErr, outErr); err != nil {
			return nil, err
		}
		var in In
		arguments, err := input.arguments(req.Params.Arguments)
		if err == nil {
			req.Params.Arguments, err = arguments, decode(arguments, &in)
		}
		if err != nil {
			return nil, fmt.Errorf("%s%w", RefusalPrefix, err)
		}
		result, out, err := handler(ctx, req, in)
		if err != nil {
			return nil, err
		}
		if result == nil {
			result = &mcp.CallToolResult{}
		}
		return result, addOutput(result, out, output)
	}))
}

// reportErrors gives a failure to the model, unless it is a protocol error.
func reportErrors(handler mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (result *mcp.CallToolResult, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				log.Printf("%s: panic: %v\n%s", req.Params.Name, cause, debug.Stack())
				err = fmt.Errorf("panic: %v", cause)
			}
			if _, protocol := err.(*jsonrpc.Error); err != nil && !protocol {
				result = &mcp.CallToolResult{}
				result.SetError(err)
				err = nil
			}
		}()
		return handler(ctx, req)
	}
}

func addOutput(result *mcp.CallToolResult, out any, expected *schema) error {
	if result.IsError || result.InputRequests != nil {
		return nil
	}
	if result.StructuredContent != nil {
		out = result.StructuredContent
	}
	encoded, err := encode(out)
	if err != nil {
		return fmt.Errorf("the result is not JSON: %w", err)
	}
	if err := expected.check(encoded); err != nil {
		return fmt.Errorf("the result does not match the output schema: %w", err)
	}
	text := string(encoded)
	switch encoded[0] {
	case 'n':
		return nil
	case '"':
		err = json.Unmarshal(encoded, &text)
	case '{':
		result.StructuredContent = encoded
	}
	if result.Content == nil {
		result.Content = Text(text)
	}
	return err
}

// Text returns content that is one block of text.
func Text(text string) []mcp.Content { return []mcp.Content{&mcp.TextContent{Text: text}} }
