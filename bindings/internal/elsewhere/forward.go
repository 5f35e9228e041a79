package elsewhere

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// forwarded returns a client's request as the mounted server gets it. name is the server's own.
func forwarded(req *backend.Request, name string) (method string, params client.Object) {
	arguments := json.RawMessage("{}")
	if len(req.Arguments) > 0 {
		arguments = req.Arguments
	}
	ref := map[string]string{"type": "ref/resource", "uri": name}
	switch req.Method {
	case backend.CallTool:
		return "tools/call", client.Object{"name": client.Encode(name), "arguments": arguments}
	case backend.GetPrompt:
		return "prompts/get", client.Object{"name": client.Encode(name), "arguments": arguments}
	case backend.ReadResource:
		return "resources/read", client.Object{"uri": client.Encode(req.Name)}
	case backend.CompletePrompt:
		ref = map[string]string{"type": "ref/prompt", "name": name}
	}
	params = client.Object{"ref": client.Encode(ref), "argument": arguments}
	if len(req.Context) > 0 {
		params["context"] = client.Encode(client.Object{"arguments": req.Context})
	}
	return "completion/complete", params
}

// failed turns the server's refusal into ours, since the codes differ between revisions.
func failed(req *backend.Request, err error) (backend.Outcome, error) {
	refusal, ok := errors.AsType[*client.Error](err)
	switch {
	case !ok:
	case req.Method == backend.ReadResource && (refusal.Code == codeMissingResource || refusal.Code == codeInvalidParams):
		err = registry.ErrNotFound
	case refusal.Code == codeInvalidParams:
		return backend.Outcome{Failure: &backend.Failure{Kind: backend.BadArguments, Message: refusal.Message}}, nil
	case refusal.Code == codeUnknownMethod && (req.Method == backend.CompletePrompt || req.Method == backend.CompleteResource):
		return backend.Outcome{Result: []byte(`{"completion":{"values":[]}}`)}, nil
	}
	return backend.Outcome{}, err
}

// relayed returns the server's result as our client's revision has it.
func relayed(method backend.Method, result client.Object, e content.Encoder) (backend.Outcome, error) {
	out := client.Object{}
	switch method {
	case backend.CallTool:
		out = relayedToolResult(result, e)
	case backend.GetPrompt:
		messages := []client.Object{}
		for _, raw := range result.Items("messages") {
			message := client.ObjectOf(raw)
			message["content"] = fitted(message["content"], e)
			messages = append(messages, message)
		}
		if out["messages"] = client.Encode(messages); result["description"] != nil {
			out["description"] = result["description"]
		}
	case backend.ReadResource:
		out["contents"] = client.Encode(append([]json.RawMessage{}, result.Items("contents")...))
	default:
		if out["completion"] = result["completion"]; out["completion"] == nil {
			return backend.Outcome{}, errors.New(`the server's answer has no "completion"`)
		}
	}
	return backend.Outcome{Result: client.Encode(out), Meta: ownMeta(result), Cache: cacheOf(result)}, nil
}

// cacheOf is never public, since the server answered to this one's credentials.
func cacheOf(result client.Object) backend.Cache {
	milliseconds, _ := strconv.ParseInt(string(result["ttlMs"]), 10, 64) // 0 when there is none
	return backend.Cache{TTL: time.Duration(min(max(milliseconds, 0), limits.CacheLife.Milliseconds())) * time.Millisecond}
}

func relayedToolResult(result client.Object, e content.Encoder) client.Object {
	out, blocks := client.Object{}, []json.RawMessage{}
	for _, block := range result.Items("content") {
		blocks = append(blocks, fitted(block, e))
	}
	structured := result["structuredContent"]
	if len(structured) > 0 && e.Features.Takes(structured[0] == '{') {
		out["structuredContent"] = structured
	} else if structured != nil && len(blocks) == 0 {
		blocks = append(blocks, client.Encode(map[string]string{"type": content.Text, "text": string(structured)}))
	}
	if out["content"] = client.Encode(blocks); string(result["isError"]) == "true" {
		out["isError"] = result["isError"]
	}
	return out
}

// fitted replaces a block only if the client's revision lacks its type.
func fitted(raw json.RawMessage, e content.Encoder) json.RawMessage {
	if e.Features.Has(backend.Audio) && e.Features.Has(backend.Links) {
		return raw
	}
	if block := blockOf(raw); block.Type == content.Audio || block.Type == content.Link {
		if encoded, err := e.Block(block); err == nil {
			return encoded
		}
	}
	return raw
}

// blockOf takes a block of an unknown type, or with broken data, for text.
func blockOf(raw json.RawMessage) content.Block {
	o := client.ObjectOf(raw)
	block := content.Block{Type: o.Text("type")}
	encoded := "data"
	if block.Type == content.Embed {
		o, encoded = o.Object("resource"), "blob"
	}
	block.Data, block.MIMEType, block.URI = o.Text("text"), o.Text("mimeType"), o.Text("uri")
	block.Name, block.Description = o.Text("name"), o.Text("description")
	switch data, err := base64.StdEncoding.DecodeString(o.Text(encoded)); {
	case block.Type == content.Text || block.Type == content.Link || block.Type == content.Embed && o[encoded] == nil:
	case err == nil && (block.Type == content.Image || block.Type == content.Audio || block.Type == content.Embed):
		block.Data, block.Binary = string(data), true
	default:
		return textBlock(string(raw))
	}
	return block
}

// ownMeta returns a result's "_meta" without the protocol's members, which are about the other connection.
func ownMeta(result client.Object) []byte {
	meta := result.Object("_meta")
	maps.DeleteFunc(meta, func(name string, _ json.RawMessage) bool { return strings.HasPrefix(name, "io.modelcontextprotocol/") })
	if len(meta) == 0 {
		return nil
	}
	return client.Encode(meta)
}
