package elsewhere

import (
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

type callArgs struct {
	Name      string     `arg:"name" doc:"the tool's name on that server"`
	Arguments value.Dict `arg:"arguments,positional" doc:"its arguments"`
}

type readArgs struct {
	URI string `arg:"uri" doc:"the resource's URI"`
}

func upstreamType(replyType *builtin.Type) *builtin.Type {
	return &builtin.Type{
		Name: "mcp.Upstream", Doc: "Another MCP server. Its progress, logs and questions go to the client of the call that uses it.",
		Methods: []*builtin.Func{
			builtin.Method("tools", "list[dict]", `Lists its tools as the protocol has them: "name", "description", "inputSchema" and so on.`, (*upstream).tools),
			builtin.Method("call", replyType.Name, "Calls one of its tools. A result that is an error is an error here too, with the tool's text.",
				func(u *upstream, c *builtin.Call, args callArgs) (value.Value, error) {
					reply, err := u.call(c, args)
					return replyType.New(reply), err
				}),
			builtin.Method("read", "dict", `Reads a resource. Returns its first contents: "uri", "mimeType", and "text" or "blob".`, (*upstream).read),
		},
	}
}

func (u *upstream) tools(c *builtin.Call, _ struct{}) (value.Value, error) {
	tools := value.List{}
	err := u.use(c, func(connection *client.Client) error {
		items, err := connection.List(c, client.Tools)
		for _, item := range items {
			tools = append(tools, value.JSON(item))
		}
		return err
	})
	return tools, err
}

func (u *upstream) call(c *builtin.Call, args callArgs) (reply content.Result, err error) {
	arguments, err := value.AppendJSON(nil, append(value.Dict{}, args.Arguments...))
	if err != nil {
		return reply, value.AtKey(err, "arguments")
	}
	result, err := u.request(c, "tools/call", client.Object{"name": client.Encode(args.Name), "arguments": arguments})
	if err != nil {
		return reply, err
	}
	for _, block := range blocksOf(result) {
		reply.Blocks = append(reply.Blocks, blockOf(block))
	}
	if structured := result["structuredContent"]; len(structured) > 0 && structured[0] == '{' {
		reply.Structured = value.JSON(structured)
	} else if structured != nil && reply.Blocks == nil {
		reply.Blocks = []content.Block{textBlock(string(structured))}
	}
	if reply.Meta = ownMeta(result); reportsError(result) {
		return reply, fmt.Errorf("%s failed: %s", args.Name, textOf(reply))
	}
	return reply, nil
}

func (u *upstream) read(c *builtin.Call, args readArgs) (value.Value, error) {
	result, err := u.request(c, "resources/read", client.Object{"uri": client.Encode(args.URI)})
	if contents := contentsOf(result, args.URI); len(contents) > 0 || err != nil {
		return value.JSON(append(contents, nil)[0]), err
	}
	return nil, fmt.Errorf("%s: %.200s has no contents", u.label, args.URI)
}

func replyType() *builtin.Type {
	return &builtin.Type{
		Name: "mcp.Reply", Doc: "The result of another server's tool. A tool that returns it passes all of it on.",
		Attrs: []builtin.Attr{
			builtin.Attribute("text", "str", "the text blocks, one to a line", func(r content.Result) value.Value { return value.String(textOf(r)) }),
			builtin.Attribute("structured", "dict | None", "the structuredContent", func(r content.Result) value.Value {
				if r.Structured == nil {
					return value.Null{}
				}
				return r.Structured
			}),
			builtin.Attribute("content", "list[dict]", "all the blocks, as the protocol has them", func(r content.Result) value.Value {
				blocks := value.List{}
				for _, block := range r.Blocks {
					encoded, _ := content.Encoder{Features: backend.Audio | backend.Links}.Block(block) // it has no limit to pass
					blocks = append(blocks, value.JSON(encoded))
				}
				return blocks
			}),
		},
		Methods: []*builtin.Func{
			builtin.Method("json", "any", "Returns the structuredContent, or else decodes the text as JSON.",
				func(r content.Result, _ *builtin.Call, _ struct{}) (value.Value, error) {
					if r.Structured != nil {
						return r.Structured, nil
					}
					text := []byte(textOf(r))
					if err := rawjson.Check(text); err != nil {
						return nil, fmt.Errorf("the result is not JSON: %w\nread .text instead", err)
					}
					return value.JSON(text), nil
				}),
		},
	}
}

func textOf(r content.Result) string {
	var texts []string
	for _, block := range r.Blocks {
		if block.Type == content.Text {
			texts = append(texts, block.Data)
		}
	}
	return strings.Join(texts, "\n")
}
