package mcp

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/jsonrpc"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// capabilityFor names the capability that a question needs, and reports whether
// the client has it.
func capabilityFor(q backend.Question, p *peer) (name string, has bool) {
	switch q.Method {
	case backend.Sample:
		name = "sampling"
	case backend.ListRoots:
		name = "roots"
	default:
		modes := jsonrpc.Member(p.capabilities, "elicitation")
		if isByURL(q) {
			return "elicitation.url", jsonrpc.Member(modes, "url") != nil && p.rev.has(urlElicitation)
		}
		// A client that lists no mode has forms.
		forms := jsonrpc.Member(modes, "form") != nil || jsonrpc.Member(modes, "url") == nil
		return "elicitation", jsonrpc.IsObject(modes) && forms && p.rev.has(elicitation)
	}
	return name, jsonrpc.IsObject(jsonrpc.Member(p.capabilities, name))
}

func isByURL(q backend.Question) bool {
	return q.Method == backend.Elicit && string(jsonrpc.Member(q.Params, "mode")) == `"url"`
}

// asRequest returns a question's params as a request of ours has them.
func asRequest(q backend.Question) []byte {
	if !isByURL(q) || hasString(q.Params, "elicitationId") {
		return q.Params
	}
	return object(bytes.Clone(q.Params[:bytes.LastIndexByte(q.Params, '}')])).text("elicitationId", rand.Text()).end()
}

// asCapabilities writes a name from capabilityFor as a client would declare it.
func asCapabilities(name string) []byte {
	name, mode, hasMode := strings.Cut(name, ".")
	if hasMode {
		return object{}.raw(name, asCapabilities(mode)).end()
	}
	return object{}.raw(name, emptyResult).end()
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
		err = checkElicited(q, result)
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

func checkElicited(q backend.Question, result []byte) error {
	switch action, _ := jsonrpc.String(jsonrpc.Member(result, "action")); action {
	case "decline", "cancel":
		return nil
	case "accept":
		if isByURL(q) {
			return nil
		}
	default:
		return errors.New(`its "action" must be "accept", "decline" or "cancel"`)
	}
	// The script side compiled this schema before it asked.
	doc, _ := value.Plain(value.JSON(jsonrpc.Member(q.Params, "requestedSchema")))
	fields, _ := doc.(value.Dict)
	form, err := schema.Compile(fields)
	if err == nil {
		_, err = form.Arguments(value.JSON(jsonrpc.Member(result, "content")))
	}
	return err
}
