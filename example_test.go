package mcpscript_test

import (
	"context"
	"strings"
	"testing/fstest"

	"github.com/mcpscript/mcpscript"
)

type countIn struct {
	Text      string `json:"text" doc:"what to count in"`
	Separator string `json:"separator" default:" "`
}

type countOut struct {
	Words int `json:"words"`
}

func count(_ context.Context, in countIn) (countOut, error) {
	return countOut{len(strings.Split(in.Text, in.Separator))}, nil
}

// Scripts that this program serves can call words.count("a b c").
func ExampleModule() {
	mcpscript.Main(
		mcpscript.Module("words", "Words in text.", mcpscript.Func("count", "Count the words.", count)),
	)
}

// This program is a server with one tool, whose schemas come from countIn and countOut.
func ExampleTool() {
	mcpscript.Main(mcpscript.Tool("count", "Count the words.", count))
}

// The files usually come from a //go:embed line.
func ExampleScripts() {
	files := fstest.MapFS{
		"tools.star": {Data: []byte("def greet(name: str):\n    return 'Hello, ' + name\n\nmcp.tool(greet)\n")},
	}
	mcpscript.Main(mcpscript.Scripts(files))
}
