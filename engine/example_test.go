package engine_test

import (
	"context"
	"fmt"
	"io"

	"github.com/mcpscript/mcpscript/engine"
)

func Example() {
	ctx := context.Background()
	scripts := engine.New(engine.Config{Paths: []string{"testdata/greet.star"}}, io.Discard)
	defer scripts.Close()
	if err := scripts.Load(ctx); err != nil {
		fmt.Println(err)
		return
	}
	for _, tool := range scripts.Catalog().Tools {
		fmt.Println(tool.Name, "-", tool.Description)
	}
	outcome := scripts.Run(ctx, &engine.Request{Method: engine.CallTool, Name: "greet", Arguments: []byte(`{"name":"Ada"}`)}, nil)
	fmt.Println(string(outcome.Result))

	outcome = scripts.Run(ctx, &engine.Request{Method: engine.CallTool, Name: "greet"}, nil)
	fmt.Println(outcome.Failure.Kind == engine.BadArguments)
	// Output:
	// greet - Greet someone.
	// {"content":[{"type":"text","text":"Hello, Ada"}]}
	// true
}

// logPrinter is a Client that hears only the log.
type logPrinter struct{ engine.NoClient }

func (logPrinter) Log(level engine.Level, message string) { fmt.Println(level, message) }

func ExampleNoClient() {
	ctx := context.Background()
	scripts := engine.New(engine.Config{Paths: []string{"testdata/greet.star"}}, io.Discard)
	if err := scripts.Load(ctx); err != nil {
		fmt.Println(err)
		return
	}
	request := &engine.Request{Method: engine.CallTool, Name: "greet", Arguments: []byte(`{"name":"Ada"}`), LogLevel: engine.LevelInfo}
	scripts.Run(ctx, request, logPrinter{})
	// Output: info greeting Ada
}
