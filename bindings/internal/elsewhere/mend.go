package elsewhere

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// An official client throws away a whole result for one part that is out of
// shape. So what a server gets wrong is passed on as text, which any client takes.

func encodedText(text string) json.RawMessage {
	return client.Encode(map[string]string{"type": content.Text, "text": text})
}

// asText returns a string's text, and any other value's JSON.
func asText(raw json.RawMessage) string {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

func isString(raw json.RawMessage) bool { return len(raw) > 0 && raw[0] == '"' }

func isBase64(o client.Object, name string) bool {
	_, err := base64.StdEncoding.DecodeString(o.Text(name))
	return isString(o[name]) && err == nil
}

// reportsError takes a quoted "true" too, so that a failure never passes for a success.
func reportsError(result client.Object) bool { return asText(result["isError"]) == "true" }

// listOf returns the items of a member that should be a list. One that is not is the only item.
func listOf(result client.Object, name string) []json.RawMessage {
	if raw := result[name]; raw != nil && raw[0] != '[' {
		return []json.RawMessage{raw}
	}
	return result.Items(name)
}

// blocksOf returns the content of a tool's result, each block well formed.
func blocksOf(result client.Object) []json.RawMessage {
	blocks := []json.RawMessage{}
	for _, raw := range listOf(result, "content") {
		blocks = append(blocks, wellFormed(raw))
	}
	if early := result["toolResult"]; early != nil && len(blocks) == 0 { // the protocol's first draft
		blocks = append(blocks, encodedText(asText(early)))
	}
	return blocks
}

// wellFormed returns a block that has all its type needs, or else one that quotes it.
func wellFormed(raw json.RawMessage) json.RawMessage {
	block, ok := client.ObjectOf(raw), false
	switch block.Text("type") {
	case content.Text:
		ok = isString(block["text"])
	case content.Image, content.Audio:
		ok = isBase64(block, "data") && isString(block["mimeType"])
	case content.Link:
		ok = isString(block["uri"]) && isString(block["name"])
	case content.Embed:
		contents := block.Object("resource")
		ok = isString(contents["uri"]) && hasBody(contents)
		block["resource"] = withoutNulls(block["resource"], contents)
	}
	if !ok {
		return encodedText(asText(raw))
	}
	if block.Text("type") == content.Embed {
		return client.Encode(block)
	}
	return withoutNulls(raw, block)
}

func hasBody(contents client.Object) bool {
	return isString(contents["text"]) || isBase64(contents, "blob")
}

// withoutNulls returns raw itself unless members, which has no nulls, lacks some of it.
func withoutNulls(raw json.RawMessage, members client.Object) json.RawMessage {
	count, s := 0, rawjson.Scan(raw)
	_ = s.Object(func([]byte) error { // what is not an object has no members
		count++
		_, err := s.Skip()
		return err
	})
	if count == len(members) {
		return raw
	}
	return client.Encode(members)
}

// contentsOf returns the contents of the resource at uri, each well formed.
func contentsOf(result client.Object, uri string) []json.RawMessage {
	all := []json.RawMessage{}
	for _, raw := range listOf(result, "contents") {
		contents := client.ObjectOf(raw)
		if isString(contents["uri"]) && hasBody(contents) {
			all = append(all, withoutNulls(raw, contents))
			continue
		}
		if !hasBody(contents) {
			contents = client.Object{"text": client.Encode(asText(raw))}
		}
		contents["uri"] = client.Encode(uri)
		all = append(all, client.Encode(contents))
	}
	return all
}

// messageOf returns a prompt's message, well formed. The protocol has no role but these two.
func messageOf(raw json.RawMessage) client.Object {
	message := client.ObjectOf(raw)
	if message["content"] == nil {
		message = client.Object{"content": raw}
	}
	if message["content"] = wellFormed(message["content"]); !slices.Contains([]string{"user", "assistant"}, message.Text("role")) {
		message["role"] = client.Encode("user")
	}
	return message
}

// promisedData returns the structuredContent that a tool's output schema promises.
// A server that left it out may have sent the same as text.
func promisedData(output *schema.Schema, structured json.RawMessage, blocks []json.RawMessage) (json.RawMessage, error) {
	if structured == nil && len(blocks) == 1 {
		if text := []byte(client.ObjectOf(blocks[0]).Text("text")); rawjson.Check(text) == nil {
			structured = client.Encode(json.RawMessage(text))
		}
	}
	if structured == nil {
		return nil, errors.New("it has no structuredContent")
	}
	_, err := output.Result(value.JSON(structured))
	return structured, err
}
