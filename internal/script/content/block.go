// Package content turns what a script returns into the protocol's results.
package content

import (
	"encoding/base64"
	"errors"
	"slices"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// The types of Block.
const (
	Text  = "text"
	Image = "image"
	Audio = "audio"
	Embed = "resource"
	Link  = "resource_link"
)

// A Block is one piece of content.
type Block struct {
	Type                             string
	Data                             string // text, or raw bytes when Binary
	Binary                           bool
	MIMEType, URI, Name, Description string
	More                             *More // nil for most
}

// More is the rarer members of a Block.
type More struct {
	backend.Details
	Title string // of a Link, as is Size
	Size  *int
}

// A Message is one turn of a prompt or of a conversation to sample.
type Message struct {
	Role   string
	Blocks []Block
}

// An Encoder writes results for one client.
type Encoder struct {
	Call     *builtin.Call // encoding stops with it; may be nil
	Features backend.Features
	MaxBytes int  // 0 for no limit
	Sampling bool // the messages are for the client's model, which takes no resources
}

func (e Encoder) appendJSON(dst []byte, v value.Value) ([]byte, error) {
	if e.Call != nil {
		v = value.Until(e.Call, v)
	}
	return value.Format{MaxBytes: e.MaxBytes}.Append(dst, v)
}

// Blocks reads v as content: nothing for null, a block or a list with blocks as
// they are, a string as text, and any other value as its JSON.
func (e Encoder) Blocks(v value.Value) ([]Block, error) {
	if block, ok := builtin.As[Block](v); ok {
		return []Block{block}, nil
	}
	switch v.Kind() {
	case value.KindNull:
		return nil, nil
	case value.KindString, value.KindBytes:
		data, err := builtin.AsData(v)
		return []Block{{Type: Text, Data: string(data)}}, err
	}
	// Data is the common case, and need not be searched for blocks first.
	text, err := e.appendJSON(nil, v)
	if err == nil {
		return []Block{{Type: Text, Data: string(text)}}, nil
	}
	if items, _ := value.Items(v); slices.ContainsFunc(items, isBlock) {
		return e.EachBlock(v)
	}
	return nil, err
}

// EachBlock is Blocks, but reads any list as a list of blocks.
func (e Encoder) EachBlock(v value.Value) ([]Block, error) {
	items, ok := value.Items(v)
	if !ok {
		return e.Blocks(v)
	}
	var all []Block
	for i, item := range items {
		var blocks []Block
		var err error
		if item.Kind() == value.KindList { // never a list of blocks again, which could be a cycle
			var text []byte
			text, err = e.appendJSON(nil, item)
			blocks = []Block{{Type: Text, Data: string(text)}}
		} else {
			blocks, err = e.Blocks(item)
		}
		if err != nil {
			return nil, value.AtIndex(err, i)
		}
		all = append(all, blocks...)
	}
	return all, nil
}

func isBlock(v value.Value) bool {
	_, ok := builtin.As[Block](v)
	return ok
}

// fit replaces a block that the client's revision lacks with one that says the same.
func (e Encoder) fit(b Block) Block {
	switch {
	case b.Type == Audio && !e.Features.Has(backend.Audio):
		b.Type, b.URI = Embed, "mcpscript:audio"
	case b.Type == Link && !e.Features.Has(backend.Links):
		b.Type, b.Data = Text, b.URI
		if b.Name != b.URI {
			b.Data = b.Name + ": " + b.URI
		}
	}
	return b
}

// Block writes one block.
func (e Encoder) Block(b Block) ([]byte, error) { return e.appendBlock(nil, b) }

func (e Encoder) appendBlock(dst []byte, b Block) ([]byte, error) {
	if e.MaxBytes > 0 && len(dst)+len(b.Data) > e.MaxBytes {
		return nil, value.ErrTooLarge
	}
	if b = e.fit(b); e.Sampling && (b.Type == Embed || b.Type == Link) {
		return nil, errors.New("this client's model takes only text, images and, in later revisions, audio")
	}
	dst = append(append(append(dst, `{"type":"`...), b.Type...), '"')
	switch b.Type {
	case Text:
		dst = rawjson.AppendString(append(dst, `,"text":`...), b.Data)
	case Image, Audio:
		dst = appendOptional(appendBase64(append(dst, `,"data":`...), b.Data), "mimeType", b.MIMEType)
	case Embed:
		dst = e.appendContents(append(dst, `,"resource":`...), b, nil)
	case Link:
		dst = appendOptional(appendOptional(dst, "uri", b.URI), "name", b.Name)
		dst = appendOptional(appendOptional(dst, "description", b.Description), "mimeType", b.MIMEType)
	}
	if b.More != nil {
		dst = e.appendMore(dst, b.Type, *b.More)
	}
	return append(dst, '}'), nil
}

func (e Encoder) appendMore(dst []byte, kind string, more More) []byte {
	switch kind {
	case Embed:
		more.Meta = nil // its contents have it
	case Link:
		if dst = appendOptional(dst, "title", more.Title); more.Size != nil {
			dst = strconv.AppendInt(append(dst, `,"size":`...), int64(*more.Size), 10)
		}
	}
	return more.AppendTo(dst, e.Features)
}

// appendContents writes a block as the contents of a resource. Its own metadata replaces meta.
func (e Encoder) appendContents(dst []byte, b Block, meta []byte) []byte {
	dst = appendOptional(rawjson.AppendString(append(dst, `{"uri":`...), b.URI), "mimeType", b.MIMEType)
	if b.More != nil && b.More.Meta != nil {
		meta = b.More.Meta
	}
	dst = (&backend.Details{Meta: meta}).AppendTo(dst, e.Features)
	if b.Binary {
		return append(appendBase64(append(dst, `,"blob":`...), b.Data), '}')
	}
	return append(rawjson.AppendString(append(dst, `,"text":`...), b.Data), '}')
}

func appendBase64(dst []byte, data string) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), []byte(data)), '"')
}

func appendOptional(dst []byte, key, text string) []byte {
	if text == "" {
		return dst
	}
	return rawjson.AppendString(append(append(append(dst, `,"`...), key...), `":`...), text)
}

// appendComma separates the items of the array that dst ends in.
func appendComma(dst []byte) []byte {
	if dst[len(dst)-1] == '[' {
		return dst
	}
	return append(dst, ',')
}
