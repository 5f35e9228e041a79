package e2e

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestTypeScriptClients(t *testing.T) {
	node, dir := testkit.Program(t, "node"), filepath.Join(testkit.Root(), "testdata", "clients")
	if _, err := os.Stat(filepath.Join(dir, "node_modules")); err != nil {
		testkit.Missing(t, "`npm ci` in testdata/clients")
	}
	for _, client := range [][2]string{{"sdk", "2025-11-25"}, {"client", "2025-11-25"}, {"client", "2026-07-28"}} {
		withEverything(t, client[0]+"-"+client[1], func(t *testing.T, script string) {
			args := append([]string{filepath.Join(dir, "drive.mjs"), client[0], client[1]}, serveEverything(t, script).Args...)
			ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
			defer cancel()
			cmd := exec.CommandContext(ctx, node, args...)
			if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "passed\n") {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
}

// goClient is the official Go client. Its heard has a word for each notification.
type goClient struct {
	*sdk.ClientSession
	t     *testing.T
	ctx   context.Context
	heard chan string
}

//nolint:staticcheck // sampling and roots are deprecated, and still served
func connectGoClient(t *testing.T, transport sdk.Transport, revision string) *goClient {
	ctx, cancel := context.WithTimeout(context.Background(), testkit.Patience)
	t.Cleanup(cancel)
	c := &goClient{t: t, ctx: ctx, heard: make(chan string, 1<<16)}
	names := map[string]string{"First name?": "Ada", "Last name?": "Lovelace"}
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, &sdk.ClientOptions{
		ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: map[string]any{"name": names[r.Params.Message]}}, nil
		},
		CreateMessageHandler: func(context.Context, *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
			return &sdk.CreateMessageResult{Role: "assistant", Model: "m", Content: &sdk.TextContent{Text: "Hi"}}, nil
		},
		ToolListChangedHandler:      func(context.Context, *sdk.ToolListChangedRequest) { c.heard <- "tools" },
		ResourceUpdatedHandler:      func(_ context.Context, r *sdk.ResourceUpdatedNotificationRequest) { c.heard <- r.Params.URI },
		LoggingMessageHandler:       func(_ context.Context, r *sdk.LoggingMessageRequest) { c.heard <- string(r.Params.Level) },
		ProgressNotificationHandler: func(_ context.Context, r *sdk.ProgressNotificationClientRequest) { c.heard <- r.Params.Message },
	})
	client.AddRoots(&sdk.Root{URI: "file:///project"})
	var err error
	if c.ClientSession, err = client.Connect(ctx, transport, &sdk.ClientSessionOptions{ProtocolVersion: revision}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c
}

// has returns a check of what a client method returned, as the SDK encodes it again.
func (c *goClient) has(parts ...string) func(result any, err error) {
	return func(result any, err error) {
		c.t.Helper()
		text, _ := json.Marshal(result)
		for _, part := range parts {
			if err != nil || !strings.Contains(string(text), part) {
				c.t.Errorf("want %s in %s (error: %v)", part, text, err)
			}
		}
	}
}

func (c *goClient) call(tool, arguments string) (*sdk.CallToolResult, error) {
	meta := sdk.Meta{"progressToken": "p", "io.modelcontextprotocol/logLevel": "info"}
	return c.CallTool(c.ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments), Meta: meta})
}

// provoke repeats a call until a word is heard, since the SDK may subscribe in the background.
func (c *goClient) provoke(word, tool, arguments string) {
	c.t.Helper()
	for again := time.After(0); ; {
		select {
		case heard := <-c.heard:
			if heard == word {
				return
			}
		case <-again:
			if _, err := c.call(tool, arguments); err != nil {
				c.t.Fatalf("never heard %q: %v", word, err)
			}
			again = time.After(100 * time.Millisecond)
		}
	}
}

func TestGoClient(t *testing.T) {
	driveGoClient(t, func(t *testing.T, script string) sdk.Transport {
		return &sdk.CommandTransport{Command: serveEverything(t, script)}
	})
}

func TestGoClientOverHTTP(t *testing.T) {
	driveGoClient(t, func(t *testing.T, script string) sdk.Transport {
		_, server := testkit.ServeHTTP(t, nil, wireFile(script), "--", t.TempDir())
		return &sdk.StreamableClientTransport{Endpoint: server.URL, HTTPClient: server.Client}
	})
}

//nolint:staticcheck // logging is deprecated, and still served
func driveGoClient(t *testing.T, serve func(t *testing.T, script string) sdk.Transport) {
	for _, revision := range []string{"2025-06-18", "2025-11-25", "2026-07-28"} {
		withEverything(t, revision, func(t *testing.T, script string) {
			c := connectGoClient(t, serve(t, script), revision)
			ctx := c.ctx
			c.has(`"protocolVersion":"`+revision, `"name":"everything"`)(c.InitializeResult(), nil)
			c.has(`"name":"add"`, `"name":"survey"`)(c.ListTools(ctx, nil))
			c.has(`"structuredContent":{"sum":3}`)(c.call("add", `{"a":1,"b":2}`))
			c.has(`"image"`, `"audio"`, `"resource"`, `"resource_link"`)(c.call("media", `{}`))
			c.has(`"isError":true`, "no luck")(c.call("report", `{}`))

			c.has(`"uri":"note://a"`)(c.ListResources(ctx, nil))
			c.has(`"note://by-id/{id}"`)(c.ListResourceTemplates(ctx, nil))
			c.has(`"text":"note 7"`)(c.ReadResource(ctx, &sdk.ReadResourceParams{URI: "note://by-id/7"}))
			c.has(`"name":"greet"`)(c.ListPrompts(ctx, nil))
			c.has("Hello, Ada")(c.GetPrompt(ctx, &sdk.GetPromptParams{Name: "greet", Arguments: map[string]string{"who": "Ada"}}))
			c.has(`"values":["Ada"]`)(c.Complete(ctx, &sdk.CompleteParams{
				Ref:      &sdk.CompleteReference{Type: "ref/prompt", Name: "greet"},
				Argument: sdk.CompleteParamsArgument{Name: "who", Value: "A"},
			}))

			c.has("Ada Lovelace, interview 1")(c.call("interview", `{}`))
			c.has("Hi in file:///project")(c.call("survey", `{}`))

			if !mcp.IsStateless(revision) {
				c.has("null")(nil, c.SetLoggingLevel(ctx, &sdk.SetLoggingLevelParams{Level: "info"}))
			}
			c.has("null")(nil, c.Subscribe(ctx, &sdk.SubscribeParams{URI: "note://a"}))
			c.provoke("half", "report", `{}`)
			c.provoke("warning", "report", `{}`)
			c.provoke("note://a", "touch", `{"what":"note://a"}`)
			c.provoke("tools", "touch", `{"what":"tools"}`)
		})
	}
}
