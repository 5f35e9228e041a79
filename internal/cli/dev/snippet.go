package dev

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/client"
	"github.com/mcpscript/mcpscript/internal/text/fileuri"
	"github.com/mcpscript/mcpscript/internal/text/scriptname"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// File returns the file that declares what r names, or else the first script.
func (r Request) File(catalog *backend.Catalog) string {
	var at backend.Position
	d := backend.NewDirectory(catalog)
	if tool := d.Tool(r.Name); r.Kind == Tool && tool != nil {
		at = tool.At
	} else if prompt := d.Prompt(r.Name); r.Kind == Prompt && prompt != nil {
		at = prompt.At
	} else if resource := d.Resource(r.URI()); resource != nil {
		at = resource.At
	}
	if at.File == "" && len(catalog.Scripts) > 0 {
		return catalog.Scripts[0].Path
	}
	return at.File
}

// asTest returns a test that expects the result again, or "" if there is none.
func (c *call) asTest(catalog *backend.Catalog, result client.Object) string {
	if len(result) == 0 {
		return ""
	}
	language := syntax{lua: scriptname.Extension(c.File(catalog)) == scriptname.Lua}
	lines := append(c.setUp(language), c.check(language, result)...)
	name := "test_" + strings.Join(strings.FieldsFunc(c.Name, func(r rune) bool { return !isNameCharacter(r) }), "_")
	// The number keeps two copies of one tool from replacing each other.
	return language.function(fmt.Sprintf("%s_%d", name, c.number), lines)
}

// setUp gives the test's server the arguments and the answers that the call had.
func (c *call) setUp(language syntax) (lines []string) {
	if args := c.server.options.Args; len(args) > 0 {
		lines = append(lines, fmt.Sprintf("test.serve(%s)", language.literal(client.Encode(args))))
	}
	for _, a := range c.answers {
		builtin, result := "on_elicit", client.ObjectOf(a.Result)
		given := result["action"]
		switch {
		case a.method == backend.ListRoots:
			paths := []string{}
			for _, root := range result.Items("roots") {
				paths = append(paths, fileuri.Path(client.ObjectOf(root).Text("uri")))
			}
			builtin, given = "on_roots", client.Encode(paths)
		case a.method == backend.Sample:
			builtin, given = "on_sample", client.Encode(result.Object("content").Text("text"))
		case result.Text("action") == "accept":
			if given = result["content"]; given == nil {
				given = []byte("{}")
			}
		}
		lines = append(lines, fmt.Sprintf("test.%s(%s)", builtin, language.literal(given)))
	}
	return lines
}

func (c *call) check(language syntax, result client.Object) []string {
	const longest, start = 2000, 200 // of a value that is compared whole, and of the part of a longer one
	text := func(s string) string { return language.literal(client.Encode(s)) }
	arguments := text(c.Name)
	if len(client.ObjectOf(c.Arguments)) > 0 {
		arguments += ", " + language.literal(c.Arguments)
	}
	var request, actual string
	var expected json.RawMessage
	switch c.Kind {
	case Resource:
		request, actual = "read("+text(c.URI())+")", `result["mimeType"]`
		for _, raw := range result.Items("contents")[:min(1, len(result.Items("contents")))] {
			if expected = client.ObjectOf(raw)["mimeType"]; client.ObjectOf(raw)["text"] != nil {
				actual, expected = `result["text"]`, client.ObjectOf(raw)["text"]
			}
		}
	case Prompt:
		request, actual, expected = "prompt("+arguments+")", "result", result["messages"]
	default:
		request, actual, expected = "call("+arguments+")", "result.structured", result["structuredContent"]
		if string(result["isError"]) == "true" {
			request = "fails(" + arguments + ")"
		}
		if expected == nil || len(expected) > longest {
			actual, expected = "result.text", client.Encode(toolText(result))
		}
	}
	lines := []string{language.variable("result", "test."+request)}
	if long := (client.Object{"": expected}).Text(""); len(long) > longest {
		return append(lines, fmt.Sprintf("test.contains(%s, %s)", actual, text(textfile.Prefix(long, start))))
	}
	if expected == nil {
		return lines
	}
	return append(lines, fmt.Sprintf("test.equal(%s, %s)", actual, language.literal(expected)))
}

// toolText is a test.Result's text.
func toolText(result client.Object) string {
	var texts []string
	for _, raw := range result.Items("content") {
		if block := client.ObjectOf(raw); block["text"] != nil {
			texts = append(texts, block.Text("text"))
		}
	}
	return strings.Join(texts, "\n")
}
