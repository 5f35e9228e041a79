// Package client is an MCP client, for a server in this process, on stdio or on
// Streamable HTTP, in any revision. It leaves results as the server wrote them.
//
// It imports nothing of the server's side, so that builtins can use it too.
package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/paramheader"
)

// The revisions that the client offers. In a handshake the server may choose an
// older one, which asks nothing else of a client.
const (
	statelessRevision = "2026-07-28"
	handshakeRevision = "2025-11-25"

	metaPrefix = "io.modelcontextprotocol/"
)

// Options are the settings of a Client. The zero value works.
type Options struct {
	Name, Version string
	// Capabilities are the kinds of question that can be answered: "elicitation",
	// by form and by URL, "sampling" and "roots".
	Capabilities []string
	LogLevel     backend.Level
	// Handshake tries initialize first. By default the stateless revision is tried
	// first, since it says which call a question belongs to.
	Handshake bool

	// Notify hears the notifications that no Call takes. It must not block.
	Notify func(method string, params Object)
	// Answer answers the questions that no Call takes, on any goroutine.
	Answer func(ctx context.Context, q backend.Question) backend.Answer
	// Stray gets each line of a program's stdout that is not a message.
	Stray func(line []byte)
}

// A Client is one connection to a server. It is safe for concurrent use.
type Client struct {
	// What the server said of itself.
	Revision, Instructions string
	Info, Capabilities     Object

	options   Options
	transport transport
	stateless bool
	life      context.Context // its cause is why the connection ended
	end       context.CancelCauseFunc

	mu           sync.Mutex
	lastID       int
	pending      map[string]*pending // by id
	silent       bool                // a request was given up, and nothing has come since
	givenUp      []givenUp           // oldest first
	headerParams map[string][]paramheader.Param
}

// A Server is the way to a server: InProcess, Program or HTTP.
type Server func(c *Client) (transport, error)

type transport interface {
	// send passes a message on. What comes back goes to Client.receive. For a
	// request it returns at once, and ctx lasts as long as the answer is wanted.
	send(ctx context.Context, out *outgoing)
	// close may be called more than once.
	close()
}

// Connect opens a connection and agrees on a revision. ctx only bounds this wait.
func Connect(ctx context.Context, server Server, options Options) (*Client, error) {
	options.Name, options.Version = cmp.Or(options.Name, "mcpscript"), cmp.Or(options.Version, "0.0.0")
	c := &Client{options: options, pending: map[string]*pending{}}
	c.life, c.end = context.WithCancelCause(context.Background())
	var err error
	c.mu.Lock() // a program may speak at once
	c.transport, err = server(c)
	c.mu.Unlock()
	if err != nil {
		return nil, err
	}
	if err = c.negotiate(ctx); err == nil {
		return c, nil
	}
	ended := c.Err() != nil
	if c.Close(); ended && !options.Handshake && ctx.Err() == nil {
		// Some older servers exit when their first message is not initialize.
		options.Handshake = true
		return Connect(ctx, server, options)
	}
	return nil, err
}

func (c *Client) negotiate(ctx context.Context) error {
	if !c.options.Handshake {
		// Others never answer it.
		probe, stop := context.WithTimeout(ctx, limits.ServerProbeWait)
		defer stop()
		if c.discover(probe) == nil {
			return nil
		}
	}
	err := c.initialize(ctx)
	if _, refused := errors.AsType[*Error](err); refused && c.discover(ctx) == nil {
		return nil
	}
	return err
}

func (c *Client) speak(revision string) {
	c.mu.Lock() // the server may be asking something already
	defer c.mu.Unlock()
	c.Revision, c.stateless = revision, revision == statelessRevision
}

func (c *Client) discover(ctx context.Context) error {
	c.speak(statelessRevision)
	raw, err := c.Request(ctx, "server/discover", nil)
	if err != nil {
		return err
	}
	result := ObjectOf(raw)
	if !slices.ContainsFunc(result.Items("supportedVersions"), func(name json.RawMessage) bool { return string(name) == `"`+statelessRevision+`"` }) {
		return errors.New("the server does not speak revision " + statelessRevision)
	}
	c.Info = result.Object("_meta").Object(metaPrefix + "serverInfo")
	c.Capabilities, c.Instructions = result.Object("capabilities"), result.Text("instructions")
	return nil
}

func (c *Client) initialize(ctx context.Context) error {
	c.speak("")
	raw, err := c.Request(ctx, "initialize", Object{
		"protocolVersion": Encode(handshakeRevision), "capabilities": c.ownCapabilities(), "clientInfo": c.ownInfo(),
	})
	if err != nil {
		return err
	}
	result := ObjectOf(raw)
	c.speak(cmp.Or(result.Text("protocolVersion"), handshakeRevision))
	c.Info, c.Capabilities, c.Instructions = result.Object("serverInfo"), result.Object("capabilities"), result.Text("instructions")
	c.post(ctx, message{Method: "notifications/initialized"})
	if c.options.LogLevel != backend.LevelOff && c.Capabilities["logging"] != nil {
		_, err = c.Request(ctx, "logging/setLevel", Object{"level": Encode(c.options.LogLevel.String())})
		if _, refused := errors.AsType[*Error](err); refused {
			return nil // it only costs the logs
		}
	}
	return err
}

func (c *Client) ownInfo() json.RawMessage {
	return Encode(map[string]string{"name": c.options.Name, "version": c.options.Version})
}

func (c *Client) ownCapabilities() json.RawMessage {
	declared := Object{}
	for _, name := range c.options.Capabilities {
		if declared[name] = []byte("{}"); name == "elicitation" {
			declared[name] = []byte(`{"form":{},"url":{}}`)
		}
	}
	return Encode(declared)
}

// ErrExpired is the error of a request that was not run, because the server had
// forgotten the session. It is safe to send again on a new connection.
var ErrExpired = errors.New("the server has ended the session")

var errClosed = errors.New("the connection was closed")

// Close ends the connection, and for a program all that it started. It may be
// called more than once.
func (c *Client) Close() {
	c.end(errClosed)
	c.transport.close()
}

// Done is closed when the connection has ended.
func (c *Client) Done() <-chan struct{} { return c.life.Done() }

// Err returns why the connection has ended, or nil.
func (c *Client) Err() error { return context.Cause(c.life) }

// Silent reports whether the server has said nothing since a request was given up.
func (c *Client) Silent() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.silent
}

// Hung reports whether the server is Silent, and does not answer a ping now either.
func (c *Client) Hung(ctx context.Context) bool {
	if !c.Silent() {
		return false
	}
	probe, stop := context.WithTimeout(ctx, limits.ServerProbeWait)
	defer stop()
	method := "ping"
	if c.stateless {
		method = "server/discover"
	}
	_, _ = c.Request(probe, method, nil) // any answer will do
	return ctx.Err() == nil && c.Silent()
}

// A List is one of the lists that a server can have.
type List struct{ Capability, Method, Key string }

// The lists.
var (
	Tools     = List{"tools", "tools/list", "tools"}
	Resources = List{"resources", "resources/list", "resources"}
	Templates = List{"resources", "resources/templates/list", "resourceTemplates"}
	Prompts   = List{"prompts", "prompts/list", "prompts"}
)

// List returns every page of a list. One that the server lacks is empty.
func (c *Client) List(ctx context.Context, list List) (all []json.RawMessage, err error) {
	size := 0
	for params, more := (Object{}), c.Capabilities[list.Capability] != nil; more; {
		raw, err := c.Request(ctx, list.Method, params)
		if refusal, ok := errors.AsType[*Error](err); ok && refusal.Code == codeUnknownMethod {
			break
		} else if err != nil {
			return nil, err
		}
		page := ObjectOf(raw)
		if size += len(raw); size > limits.ServerListBytes || params["cursor"] != nil && page.Text("nextCursor") == params.Text("cursor") {
			return nil, fmt.Errorf("%s does not end within %d MiB", list.Method, limits.ServerListBytes>>20)
		}
		all = append(all, page.Items(list.Key)...)
		params["cursor"], more = page["nextCursor"], page.Text("nextCursor") != ""
	}
	if list == Tools {
		c.noteHeaderParams(all)
	}
	return all, nil
}

// noteHeaderParams remembers the arguments that HTTP must repeat in headers.
func (c *Client) noteHeaderParams(tools []json.RawMessage) {
	headerParams := map[string][]paramheader.Param{}
	for _, raw := range tools {
		tool := ObjectOf(raw)
		if params, err := paramheader.Params(tool["inputSchema"]); err == nil && params != nil {
			headerParams[tool.Text("name")] = params
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.headerParams = headerParams
}
