// Command mcpgo serves the benchmark's tools on mark3labs/mcp-go, with its defaults.
package main

import (
	"context"
	"log"
	"net/http"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/mcpscript/mcpscript/bench/internal/work"
)

func main() {
	s := server.NewMCPServer("mcpgo", "1")
	s.AddTool(mcp.NewTool("echo", mcp.WithDescription("Echo text."), mcp.WithString("text", mcp.Required())),
		func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			t, err := r.RequireString("text")
			if err != nil {
				return mcp.NewToolResultError(err.Error()), nil
			}
			return mcp.NewToolResultText(t), nil
		})
	s.AddTool(mcp.NewTool("rows", mcp.WithDescription("Return n rows."), mcp.WithNumber("n", mcp.Required())),
		func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			rows := work.Rows(r.GetInt("n", 0))
			return mcp.NewToolResultStructuredOnly(map[string]any{"rows": rows}), nil
		})
	s.AddTool(mcp.NewTool("wait", mcp.WithDescription("Wait n ms."), mcp.WithNumber("n", mcp.Required())),
		func(ctx context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			select {
			case <-time.After(time.Duration(r.GetInt("n", 0)) * time.Millisecond):
				return mcp.NewToolResultText("done"), nil
			case <-ctx.Done():
				return nil, ctx.Err()
			}
		})
	s.AddTool(mcp.NewTool("compute", mcp.WithDescription("Add up n terms."), mcp.WithNumber("n", mcp.Required())),
		func(_ context.Context, r mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return mcp.NewToolResultText(work.Compute(r.GetInt("n", 0))), nil
		})
	work.ServeHTTPIfAsked(func() http.Handler { return server.NewStreamableHTTPServer(s) })
	if err := server.ServeStdio(s); err != nil {
		log.Fatal(err)
	}
}
