package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"

	"github.com/mcpscript/mcpscript/internal/cli/console"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A block is a piece of content, or the contents of a resource.
type block struct {
	Type, URI, MIMEType string
	Text                *string
	Data, Blob          []byte
	Resource            *block
}

// printResult shows the result of a tool, a resource or a prompt.
func printResult(encoded []byte) error {
	var result struct {
		Content, Contents []block
		StructuredContent json.RawMessage
		IsError           bool
		Messages          []struct {
			Role    string
			Content block
		}
	}
	if err := json.Unmarshal(encoded, &result); err != nil {
		return err
	}
	onTerminal, look := console.IsTerminal(os.Stdout), console.StyleFor(os.Stdout)
	if len(result.Contents) == 1 && result.Contents[0].Blob != nil && !onTerminal {
		_, err := os.Stdout.Write(result.Contents[0].Blob)
		return err
	}
	var texts []string
	for _, b := range append(result.Content, result.Contents...) {
		texts = append(texts, b.String())
	}
	for _, message := range result.Messages {
		texts = append(texts, message.Role+": "+message.Content.String())
	}
	if texts == nil && result.StructuredContent != nil {
		texts = []string{string(result.StructuredContent)}
	}
	for _, text := range texts {
		if onTerminal && result.IsError {
			text = look.Bad(console.Printable(text))
		} else if onTerminal {
			text = look.Text(text, console.Width(os.Stdout))
		}
		if _, err := fmt.Println(strings.TrimSuffix(text, "\n")); err != nil {
			return err
		}
	}
	return nil
}

func (b block) String() string {
	switch {
	case b.Resource != nil:
		return b.Resource.String()
	case b.Text != nil:
		return *b.Text
	case b.Type == "resource_link":
		return b.URI
	}
	return fmt.Sprintf("[%s, %s]", b.MIMEType, count(len(b.Data)+len(b.Blob), "byte"))
}

// printJSON indents only for a person.
func printJSON(v value.Value) error {
	var format value.Format
	if console.IsTerminal(os.Stdout) {
		format.Indent = "  "
	}
	text, err := format.Append(nil, v)
	if err == nil {
		_, err = os.Stdout.Write(append(text, '\n'))
	}
	return err
}
