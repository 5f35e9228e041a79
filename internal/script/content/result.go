package content

import (
	"cmp"
	"slices"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// A Result is a tool's result in full.
type Result struct {
	// Blocks is the content. When it is nil, Structured is also sent as text.
	Blocks     []Block
	Structured value.Value // may be nil
	IsError    bool
	Meta       []byte
}

// Result reads what a tool returned.
func (e Encoder) Result(v value.Value) (Result, error) {
	if object, ok := v.(*builtin.Object); ok {
		if explicit, ok := object.Receiver.(Result); ok {
			return explicit, nil
		}
		if data, ok := object.Data(); ok {
			return Result{Structured: data}, nil
		}
	}
	if v.Kind() == value.KindDict {
		return Result{Structured: v}, nil
	}
	blocks, err := e.Blocks(v)
	return Result{Blocks: blocks}, err
}

// Tool writes the result of tools/call.
func (e Encoder) Tool(r Result) ([]byte, error) {
	dst := append(make([]byte, 0, 128), '{')
	var structured []byte
	var err error
	var sent bool
	if r.Structured != nil {
		const key = `"structuredContent":`
		if dst, err = e.appendJSON(append(dst, key...), r.Structured); err != nil {
			return nil, err
		}
		structured, dst = dst[1+len(key):], append(dst, ',')
		if sent = e.Features.Takes(structured[0] == '{'); !sent {
			dst = []byte{'{'}
		}
	}
	dst = append(dst, `"content":[`...)
	if structured != nil && (r.Blocks == nil || len(r.Blocks) == 0 && !sent) {
		dst = append(rawjson.AppendQuoted(append(dst, `{"type":"text","text":`...), structured), '}')
	}
	for _, b := range r.Blocks {
		if dst, err = e.appendBlock(appendComma(dst), b); err != nil {
			return nil, err
		}
	}
	if r.IsError {
		return append(dst, `],"isError":true}`...), nil
	}
	return append(dst, "]}"...), nil
}

// Resource writes the result of reading uri, from what its function returned.
func (e Encoder) Resource(uri string, declared *backend.Resource, v value.Value) ([]byte, error) {
	mimeType := declared.MIMEType
	items, _ := value.Items(v)
	if !slices.ContainsFunc(items, isBlock) {
		items = []value.Value{v}
	}
	dst := []byte(`{"contents":[`)
	for _, item := range items {
		b, ok := builtin.As[Block](item)
		var err error
		if !ok {
			b, err = e.Contents(uri, item, mimeType)
		} else if b.Type == Link {
			b = Block{Data: b.URI, MIMEType: "text/uri-list"}
		}
		if err != nil {
			return nil, err
		}
		if e.MaxBytes > 0 && len(dst)+len(b.Data) > e.MaxBytes {
			return nil, value.ErrTooLarge
		}
		b.URI, b.MIMEType = cmp.Or(b.URI, uri), cmp.Or(b.MIMEType, mimeType, "text/plain")
		dst = e.appendContents(appendComma(dst), b, declared.Meta)
	}
	return append(dst, "]}"...), nil
}

// Prompt writes the result of prompts/get.
func (e Encoder) Prompt(description string, v value.Value) ([]byte, error) {
	dst, err := e.AppendMessages([]byte(`{"messages":`), v)
	if err != nil {
		return nil, err
	}
	return append(appendOptional(dst, "description", description), '}'), nil
}

// AppendMessages writes a message or a list of them as an array. Content that
// is not in a message is the user's.
func (e Encoder) AppendMessages(dst []byte, v value.Value) ([]byte, error) {
	items, ok := value.Items(v)
	if !ok {
		items = []value.Value{v}
	}
	dst = append(dst, '[')
	for _, item := range items {
		message, err := e.message(item)
		if err != nil {
			return nil, err
		}
		for _, b := range message.Blocks {
			dst = append(append(append(appendComma(dst), `{"role":"`...), message.Role...), `","content":`...)
			if dst, err = e.appendBlock(dst, b); err != nil {
				return nil, err
			}
			dst = append(dst, '}')
		}
	}
	return append(dst, ']'), nil
}

func (e Encoder) message(v value.Value) (Message, error) {
	if message, ok := builtin.As[Message](v); ok {
		return message, nil
	}
	role := "user"
	// Chat APIs write a message as {"role": ..., "content": text}, and so will people.
	if dict, err := builtin.AsDict(v); err == nil && len(dict) == 2 && dict.Get("content") != nil {
		if given, _ := dict.Get("role").(value.String); given == "user" || given == "assistant" {
			role, v = string(given), dict.Get("content")
		}
	}
	blocks, err := e.Blocks(v)
	return Message{role, blocks}, err
}
