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
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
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
func relayed(req *backend.Request, result client.Object, output *schema.Schema, e content.Encoder) (backend.Outcome, error) {
	out := client.Object{}
	switch req.Method {
	case backend.CallTool:
		out = relayedToolResult(result, output, e)
	case backend.GetPrompt:
		messages := []client.Object{}
		for _, raw := range listOf(result, "messages") {
			message := messageOf(raw)
			message["content"] = fitted(message["content"], e)
			messages = append(messages, message)
		}
		if out["messages"] = client.Encode(messages); isString(result["description"]) {
			out["description"] = result["description"]
		}
	case backend.ReadResource:
		out["contents"] = client.Encode(contentsOf(result, req.Name))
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

// relayedToolResult holds a result to output, the schema that clients check it against, if there is one.
func relayedToolResult(result client.Object, output *schema.Schema, e content.Encoder) client.Object {
	out, blocks, isError := client.Object{}, blocksOf(result), reportsError(result)
	for i, block := range blocks {
		blocks[i] = fitted(block, e)
	}
	structured, mismatch := result["structuredContent"], error(nil)
	// A client that was not given the schema has nothing to check.
	if output != nil && e.Features.Takes(output.IsObject()) {
		var promised json.RawMessage
		if promised, mismatch = promisedData(output, structured, blocks); mismatch == nil && !isError {
			structured = promised
		}
	}
	switch {
	case structured == nil:
	case mismatch == nil && e.Features.Takes(structured[0] == '{'):
		out["structuredContent"] = structured
	case len(blocks) == 0, mismatch != nil && !value.Equal(plainJSON(client.ObjectOf(blocks[0]).Text("text")), plainJSON(string(structured))):
		blocks = append(blocks, encodedText(string(structured)))
	}
	if mismatch != nil && !isError {
		isError = true
		blocks = append(blocks, encodedText("The tool ran, and this is its result, but that does not match its own output schema: "+mismatch.Error()))
	}
	if out["content"] = client.Encode(blocks); isError {
		out["isError"] = client.Encode(true)
	}
	return out
}

// plainJSON takes text that is not JSON for a string.
func plainJSON(text string) value.Value {
	if plain, err := value.Plain(value.JSON(text)); err == nil {
		return plain
	}
	return value.String(text)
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
