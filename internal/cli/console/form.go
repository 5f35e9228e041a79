package console

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/schema"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// A Prompter puts a server's questions to the person at the terminal.
type Prompter struct {
	In    *bufio.Reader
	Out   io.Writer
	Style Style
}

// line reports false at the end of input, or when ctx ends.
func (p Prompter) line(ctx context.Context, prompt string) (string, bool) {
	_, _ = io.WriteString(p.Out, Printable(prompt))
	typed := make(chan string, 1)
	go func() {
		text, _ := p.In.ReadString('\n')
		typed <- text
	}()
	select {
	case text := <-typed:
		if text != "" {
			return strings.TrimRight(text, "\r\n"), true
		}
	case <-ctx.Done():
	}
	_, _ = io.WriteString(p.Out, "\n")
	return "", false
}

// Elicit shows a URL, or asks for each field of a form until the answer fits. It returns the protocol's result.
func (p Prompter) Elicit(ctx context.Context, params value.Dict) value.Dict {
	message, _ := params.Get("message").(value.String)
	_, _ = fmt.Fprintf(p.Out, "%s (Ctrl-D declines)\n", p.Style.Bold(Printable(string(message))))
	if address, byURL := params.Get("url").(value.String); byURL {
		text, _ := p.line(ctx, "  "+string(address)+"\nOpen it in a browser, then accept. Accept? [y/N] ")
		if strings.HasPrefix(strings.ToLower(text), "y") {
			return value.Dict{value.F("action", value.String("accept"))}
		}
		return value.Dict{value.F("action", value.String("decline"))}
	}
	form, _ := params.Get("requestedSchema").(value.Dict)
	fields, _ := form.Get("properties").(value.Dict)
	required, _ := form.Get("required").(value.List)
	content, answered := value.Dict{}, true
	for _, field := range fields {
		var filled value.Dict
		if filled, answered = p.field(ctx, field, required); !answered {
			break
		}
		content = append(content, filled...)
	}
	if len(fields) == 0 {
		text, _ := p.line(ctx, "Accept? [y/N] ")
		answered = strings.HasPrefix(strings.ToLower(text), "y")
	}
	if !answered {
		return value.Dict{value.F("action", value.String("decline"))}
	}
	return value.Dict{value.F("action", value.String("accept")), value.F("content", content)}
}

func (p Prompter) field(ctx context.Context, field value.Field, allRequired value.List) (value.Dict, bool) {
	required := value.List{}
	for _, name := range allRequired {
		if name == value.String(field.Key) {
			required = append(required, name)
		}
	}
	alone, err := schema.Compile(value.Dict{
		value.F("type", value.String("object")), value.F("properties", value.Dict{field}), value.F("required", required),
	})
	for err == nil {
		text, ok := p.line(ctx, "  "+label(field, len(required) > 0)+": ")
		if !ok {
			break
		}
		given := value.Dict{}
		if text != "" {
			given.Set(field.Key, alone.Typed(field.Key, []string{text}))
		}
		filled, wrong := alone.Arguments(given)
		if wrong == nil {
			return filled, true
		}
		_, _ = fmt.Fprintln(p.Out, "  "+p.Style.Bad(Printable(wrong.Error())))
	}
	return nil, false
}

// Options writes an enum's values as JSON, with a separator between them.
func Options(enum value.List, separator string) string {
	texts := make([]string, len(enum))
	for i, option := range enum {
		text, _ := value.AppendJSON(nil, option) // it came from JSON
		texts[i] = string(text)
	}
	return strings.Join(texts, separator)
}

func label(field value.Field, required bool) string {
	keywords, _ := field.Value.(value.Dict)
	var hints []string
	for _, keyword := range []string{"title", "description", "enum", "default"} {
		if v := keywords.Get(keyword); v != nil {
			text, _ := builtin.AsText(v)
			if enum, ok := v.(value.List); ok {
				text = Options(enum, ", ")
			}
			hints = append(hints, map[string]string{"enum": "one of ", "default": "by default "}[keyword]+text)
		}
	}
	if keywords.Get("type") == value.String("boolean") {
		hints = append(hints, "yes or no")
	}
	if !required && keywords.Get("default") == nil {
		hints = append(hints, "Enter skips it")
	}
	if hints == nil {
		return field.Key
	}
	return field.Key + " (" + strings.Join(hints, "; ") + ")"
}

// Sample lets the person play the client's model, and returns the protocol's result.
func (p Prompter) Sample(ctx context.Context, params value.Dict) value.Dict {
	_, _ = fmt.Fprintln(p.Out, p.Style.Bold("The tool asks the client's model:"))
	messages, _ := params.Get("messages").(value.List)
	for _, item := range messages {
		message, _ := item.(value.Dict)
		block, _ := message.Get("content").(value.Dict)
		text, ok := block.Get("text").(value.String)
		if !ok {
			text = value.String(fmt.Sprintf("[%s]", block.Get("type")))
		}
		_, _ = fmt.Fprintf(p.Out, "  %s: %s\n", message.Get("role"), Printable(string(text)))
	}
	reply, _ := p.line(ctx, "  your reply: ")
	return value.Dict{
		value.F("role", value.String("assistant")), value.F("model", value.String("terminal")),
		value.F("content", value.Dict{value.F("type", value.String("text")), value.F("text", value.String(reply))}),
	}
}
