package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/protocol/mcp"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A client talks to scripts through the protocol, as a host would, but inside this process.
type client struct {
	session *mcp.Session
	lastID  int
	// hear gets the server's notifications and requests, and returns a request's result.
	hear func(ctx context.Context, method string, params value.Dict) value.Dict
}

// connect opens a client with the given capabilities. The caller closes its session.
func (a *app) connect(ctx context.Context, scripts backend.Backend, capabilities ...string) (*client, error) {
	c := &client{session: mcp.NewServer(scripts, mcp.Options{Stderr: a.stderr}).NewSession("")}
	declared := value.Dict{}
	for _, name := range capabilities {
		declared.Set(name, value.Dict{})
	}
	_, err := c.request(ctx, "initialize", value.Dict{
		value.F("protocolVersion", value.String(c.session.Revision())), value.F("capabilities", declared),
		value.F("clientInfo", value.Dict{value.F("name", value.String("mcpscript")), value.F("version", value.String(version()))}),
	})
	if err != nil {
		c.session.Close()
		return nil, err
	}
	return c, nil
}

// request returns a result exactly as the server sent it.
func (c *client) request(ctx context.Context, method string, params value.Dict) (value.JSON, error) {
	c.lastID++
	answer, err := c.send(ctx, value.F("id", value.Int(c.lastID)), value.F("method", value.String(method)), value.F("params", params))
	if errors.Is(err, context.Canceled) {
		return nil, errors.New("interrupted")
	} else if err != nil {
		return nil, err
	}
	if failure := jsonrpc.Member(answer, "error"); failure != nil {
		message, _ := jsonrpc.String(jsonrpc.Member(failure, "message"))
		return nil, fmt.Errorf("%s (error %s)", message, jsonrpc.Member(failure, "code"))
	}
	return jsonrpc.Member(answer, "result"), nil
}

func (c *client) send(ctx context.Context, members ...value.Field) ([]byte, error) {
	message, err := value.AppendJSON(nil, append(value.Dict{value.F("jsonrpc", value.String("2.0"))}, members...))
	if err != nil {
		return nil, err
	}
	return c.session.Exchange(ctx, message, func(related []byte) {
		m := jsonrpc.Parse(related)
		params, _ := builtin.AsDict(value.JSON(m.Params)) // there may be none
		if result := c.hear(ctx, m.Method, params); m.IsRequest() {
			_, _ = c.send(ctx, value.F("id", value.JSON(m.ID)), value.F("result", result)) // a response has no answer
		}
	})
}

func (c *client) allPages(ctx context.Context, method, key string) (all value.List, err error) {
	for params := (value.Dict{}); ; {
		result, err := c.request(ctx, method, params)
		if err != nil {
			return nil, err
		}
		page, err := builtin.AsDict(result)
		items, _ := page.Get(key).(value.List)
		if all = append(all, items...); err != nil || page.Get("nextCursor") == nil {
			return all, err
		}
		params.Set("cursor", page.Get("nextCursor"))
	}
}
