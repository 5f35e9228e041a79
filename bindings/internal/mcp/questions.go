package mcp

import (
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
)

type keyArgs struct {
	Key string `arg:"key,optional" doc:"names the question for the client; by default questions are numbered"`
}

type elicitArgs struct {
	Message string     `arg:"message" doc:"what to ask"`
	Schema  value.Dict `arg:"schema" doc:"a JSON Schema of an object whose properties are strings, numbers, booleans or enums"`
	keyArgs
}

type elicitURLArgs struct {
	Message string `arg:"message" doc:"why they should go there"`
	URL     string `arg:"url" doc:"the page"`
	keyArgs
}

type sampleArgs struct {
	Messages  value.Value `arg:"prompt_or_messages" type:"str | list" doc:"text, or a list of mcp.user and mcp.assistant"`
	MaxTokens int         `arg:"max_tokens" default:"1000" doc:"the longest reply"`
	System    string      `arg:"system,optional" doc:"the system prompt"`
	keyArgs
}

func questionFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("elicit", "dict",
			`Asks the person to fill in a form. Returns "action" ("accept", "decline" or "cancel") and "content", which is None unless accepted.`,
			elicit).Only(builtin.DuringCall),
		builtin.Define("elicit_url", "dict",
			`Sends the person to a page, for what must not pass through the client, such as a password. `+
				`Returns "action" ("accept", "decline" or "cancel"). "accept" says that they agreed to go, not that they have finished.`,
			elicitURL).Only(builtin.DuringCall),
		builtin.Define("sample", "dict",
			`Asks the client's model. Returns the reply's "text", and the client's own "role", "content", "model" and "stopReason".`,
			sample).Only(builtin.DuringCall),
		builtin.Define("roots", "list[dict]",
			`Lists the folders that the client works in. Each has a "uri", maybe a "name", and a "path" when the URI is a file's.`,
			roots).Only(builtin.DuringCall),
	}
}

func ask(c *builtin.Call, key, method string, params value.Dict) (value.Dict, error) {
	result, err := c.Ask(key, method, params)
	if err != nil {
		return nil, err
	}
	return builtin.AsDict(result)
}

func elicit(c *builtin.Call, a elicitArgs) (value.Value, error) {
	if a.Schema.Get("properties") == nil {
		a.Schema.Set("properties", value.Dict{})
	}
	form, err := schema.Compile(a.Schema)
	if err == nil {
		err = checkForm(a.Schema)
	}
	if err != nil {
		return nil, value.AtKey(err, "schema")
	}
	answer, err := ask(c, a.Key, backend.Elicit, value.Dict{
		value.F("message", value.String(a.Message)), value.F("requestedSchema", value.JSON(form.JSON)),
	})
	if err != nil {
		return nil, err
	}
	action, _ := answer.Get("action").(value.String)
	var filled value.Value = value.Null{}
	if action == "accept" {
		if given := answer.Get("content"); given != nil {
			filled = given
		}
		// The protocol side lets through only an answer that fits. This converts
		// its values and fills in the defaults.
		filled, err = form.Arguments(filled)
	}
	return value.Dict{value.F("action", action), value.F("content", filled)}, err
}

func elicitURL(c *builtin.Call, a elicitURLArgs) (value.Value, error) {
	if err := checkWebURL(a.URL); err != nil {
		return nil, value.AtKey(err, "url")
	}
	if c.Script.Secrets.Mask(a.URL) != a.URL {
		return nil, errors.New("url: it holds a secret, which the client would see\nput a token there that works only once")
	}
	answer, err := ask(c, a.Key, backend.Elicit, value.Dict{
		value.F("mode", value.String("url")), value.F("message", value.String(a.Message)), value.F("url", value.String(a.URL)),
	})
	action, _ := answer.Get("action").(value.String)
	return value.Dict{value.F("action", action)}, err
}

func sample(c *builtin.Call, a sampleArgs) (value.Value, error) {
	if a.MaxTokens < 1 {
		return nil, fmt.Errorf("max_tokens: want at least 1, got %d", a.MaxTokens)
	}
	messages, err := content.Encoder{Features: c.Request.Features, Sampling: true}.AppendMessages(nil, a.Messages)
	if err != nil {
		return nil, value.AtKey(err, "prompt_or_messages")
	}
	params := value.Dict{value.F("messages", value.JSON(messages)), value.F("maxTokens", value.Int(a.MaxTokens))}
	if a.System != "" {
		params.Set("systemPrompt", value.String(a.System))
	}
	reply, err := ask(c, a.Key, backend.Sample, params)
	if err != nil {
		return nil, err
	}
	blocks, isList := reply.Get("content").(value.List)
	if !isList {
		blocks = value.List{reply.Get("content")}
	}
	var text value.String
	for _, block := range blocks {
		fields, _ := block.(value.Dict)
		part, _ := fields.Get("text").(value.String)
		text += part
	}
	reply.Set("text", text)
	return reply, nil
}

func roots(c *builtin.Call, a keyArgs) (value.Value, error) {
	reply, err := ask(c, a.Key, backend.ListRoots, value.Dict{})
	if err != nil {
		return nil, err
	}
	list, _ := reply.Get("roots").(value.List)
	for i, item := range list {
		root, _ := item.(value.Dict)
		uri, _ := root.Get("uri").(value.String)
		if path := fileuri.Path(string(uri)); path != "" {
			root.Set("path", value.String(path))
			list[i] = root
		}
	}
	return list, nil
}
