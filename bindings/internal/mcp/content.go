package mcp

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/content"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

var (
	blockType   = &builtin.Type{Name: "mcp.Content", Doc: "A block of content. Return one, or a list of them."}
	messageType = &builtin.Type{Name: "mcp.Message", Doc: "One turn of a prompt, or of a conversation for mcp.sample."}
	resultType  = &builtin.Type{Name: "mcp.Result", Doc: "A tool's result in full."}
)

// blockArgs are the options of every block.
type blockArgs struct {
	annotationsArg
	metaArg
}

func (a blockArgs) block(c *builtin.Call, b content.Block) (value.Value, error) {
	if a.Annotations != nil || a.Meta != nil {
		details, err := detailsOf(c, a.Meta, nil, a.Annotations)
		if err != nil {
			return nil, err
		}
		b.More = &content.More{Details: details}
	}
	return blockType.New(b), nil
}

type textArgs struct {
	Text string `arg:"s" doc:"the text"`
	blockArgs
}

type mediaArgs struct {
	Data     builtin.Data `arg:"data" doc:"the raw bytes, not base64"`
	MIMEType string       `arg:"mime_type,optional" doc:"sniffed when not given"`
	blockArgs
}

type embedArgs struct {
	URI      string      `arg:"uri" doc:"the resource's URI"`
	Data     value.Value `arg:"data" doc:"text, binary data, or a value to send as JSON"`
	MIMEType string      `arg:"mime_type,optional" doc:"sniffed when not given"`
	blockArgs
}

type linkArgs struct {
	URI         string `arg:"uri" doc:"the resource's URI"`
	Name        string `arg:"name,optional" doc:"by default the URI"`
	Description string `arg:"description,optional" doc:"what is there"`
	MIMEType    string `arg:"mime_type,optional" doc:"its type"`
	Title       string `arg:"title,optional" doc:"a name for people to read"`
	Size        *int   `arg:"size,optional" doc:"its size in bytes"`
	iconsArg
	blockArgs
}

type messageArgs struct {
	Content value.Value `arg:"x" type:"str | mcp.Content | list" doc:"text, a block, or a list of them"`
}

type resultArgs struct {
	Content    value.Value `arg:"content,optional" type:"str | mcp.Content | list" doc:"text, a block, or a list of them; by default structured as JSON text"`
	Structured value.Value `arg:"structured,optional" doc:"the structuredContent; older revisions take only a dict"`
	IsError    bool        `arg:"is_error,optional" doc:"the call failed"`
	Meta       value.Dict  `arg:"meta,optional" doc:"the result's _meta"`
}

func contentFuncs() []*builtin.Func {
	return []*builtin.Func{
		builtin.Define("text", blockType.Name, "A block of text.", textBlock),
		builtin.Define("image", blockType.Name, "An image.", mediaBlock(content.Image)),
		builtin.Define("audio", blockType.Name, "A sound.", mediaBlock(content.Audio)),
		builtin.Define("embed", blockType.Name, "A resource with its content.", embedBlock),
		builtin.Define("link", blockType.Name, "A link to a resource, which the client may read.", linkBlock),
		builtin.Define("result", resultType.Name, "A tool's result, exactly as given.", explicitResult),
		builtin.Define("user", messageType.Name, "A message from the user.", message("user")),
		builtin.Define("assistant", messageType.Name, "A message from the assistant.", message("assistant")),
	}
}

func textBlock(c *builtin.Call, a textArgs) (value.Value, error) {
	return a.block(c, content.Block{Type: content.Text, Data: a.Text})
}

func mediaBlock(kind string) func(*builtin.Call, mediaArgs) (value.Value, error) {
	return func(c *builtin.Call, a mediaArgs) (value.Value, error) {
		if a.MIMEType == "" {
			if a.MIMEType = content.Sniff(string(a.Data)); !strings.HasPrefix(a.MIMEType, kind+"/") {
				return nil, fmt.Errorf("the data looks like %s, not %s\npass the raw bytes, not a path or base64, or give mime_type", a.MIMEType, kind)
			}
		}
		return a.block(c, content.Block{Type: kind, Data: string(a.Data), Binary: true, MIMEType: a.MIMEType})
	}
}

func embedBlock(c *builtin.Call, a embedArgs) (value.Value, error) {
	if err := checkURI(a.URI); err != nil {
		return nil, err
	}
	block, err := content.Encoder{}.Contents(a.URI, a.Data, a.MIMEType)
	if err != nil {
		return nil, value.AtKey(err, "data")
	}
	return a.block(c, block)
}

func linkBlock(c *builtin.Call, a linkArgs) (value.Value, error) {
	details, err := detailsOf(c, a.Meta, a.Icons, a.Annotations)
	return blockType.New(content.Block{
		Type: content.Link, URI: a.URI, Name: cmp.Or(a.Name, a.URI), Description: a.Description, MIMEType: a.MIMEType,
		More: &content.More{Details: details, Title: a.Title, Size: a.Size},
	}), cmp.Or(checkURI(a.URI), checkSize(a.Size), err)
}

func message(role string) func(*builtin.Call, messageArgs) (value.Value, error) {
	return func(_ *builtin.Call, a messageArgs) (value.Value, error) {
		blocks, err := content.Encoder{}.EachBlock(a.Content)
		return messageType.New(content.Message{Role: role, Blocks: blocks}), err
	}
}

func explicitResult(_ *builtin.Call, a resultArgs) (value.Value, error) {
	result := content.Result{IsError: a.IsError}
	if a.Content != nil {
		blocks, err := content.Encoder{}.EachBlock(a.Content)
		if err != nil {
			return nil, value.AtKey(err, "content")
		}
		result.Blocks = append([]content.Block{}, blocks...)
	}
	var err error
	if a.Structured != nil && a.Structured.Kind() == value.KindEmpty {
		result.Structured = value.Dict{}
	} else if a.Structured != nil {
		if result.Structured, err = value.Plain(a.Structured); err != nil {
			return nil, value.AtKey(err, "structured")
		}
	}
	if result.Meta, err = encodeMeta(a.Meta); err != nil {
		return nil, value.AtKey(err, "meta")
	}
	return resultType.New(result), nil
}
