package mcp

import (
	"errors"
	"fmt"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// capabilityFor names the capability that a question needs, and reports whether
// the client has it.
func capabilityFor(method string, p *peer) (name string, has bool) {
	switch method {
	case backend.Sample:
		name = "sampling"
	case backend.ListRoots:
		name = "roots"
	default:
		// A client that lists modes must list ours, the form.
		modes := jsonrpc.Member(p.capabilities, "elicitation")
		forms := jsonrpc.Member(modes, "form") != nil || jsonrpc.Member(modes, "url") == nil
		return "elicitation", jsonrpc.IsObject(modes) && forms && p.rev.has(elicitation)
	}
	return name, jsonrpc.IsObject(jsonrpc.Member(p.capabilities, name))
}

func asksForList(q backend.Question) (found bool) {
	fields := jsonrpc.Member(jsonrpc.Member(q.Params, "requestedSchema"), "properties")
	jsonrpc.Members(fields, func(_, field []byte) {
		found = found || string(jsonrpc.Member(field, "type")) == `"array"`
	})
	return found
}

// checkAnswer makes sure that a script gets only what it can rely on.
func checkAnswer(q backend.Question, result []byte) error {
	var err error
	switch q.Method {
	case backend.Elicit:
		err = checkForm(jsonrpc.Member(q.Params, "requestedSchema"), result)
	case backend.Sample:
		content := jsonrpc.Member(result, "content")
		isBlock := func(block []byte) bool { return hasString(block, "type") }
		if !hasString(result, "role") || !isBlock(content) && !jsonrpc.Every(content, isBlock) {
			err = errors.New(`it needs a "role" and a "content"`)
		}
	case backend.ListRoots:
		if !jsonrpc.Every(jsonrpc.Member(result, "roots"), func(root []byte) bool { return hasString(root, "uri") }) {
			err = errors.New(`it needs "roots", each with a "uri"`)
		}
	}
	if err != nil {
		return fmt.Errorf("the client's answer is malformed: %w", err)
	}
	return nil
}

func checkForm(requested, result []byte) error {
	switch action, _ := jsonrpc.String(jsonrpc.Member(result, "action")); action {
	case "decline", "cancel":
		return nil
	case "accept":
	default:
		return errors.New(`its "action" must be "accept", "decline" or "cancel"`)
	}
	// The script side compiled this schema before it asked.
	doc, _ := value.Plain(value.JSON(requested))
	fields, _ := doc.(value.Dict)
	form, err := schema.Compile(fields)
	if err == nil {
		_, err = form.Arguments(value.JSON(jsonrpc.Member(result, "content")))
	}
	return err
}
