// Command embed uses the Go API in every way that can go wrong. A test builds it
// in a module of its own, and picks what it does with $EMBED_MODE.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/mcpscript/mcpscript"
)

//go:embed scripts
var scripts embed.FS

type point struct {
	X int `json:"x" doc:"across"`
	Y int `json:"y" default:"7"`
}

type path struct {
	Points []point `json:"points"`
}

func reverse(_ context.Context, in path) (out path, _ error) {
	for _, p := range in.Points {
		out.Points = append([]point{p}, out.Points...)
	}
	return out, nil
}

func add(_ context.Context, p point) (int, error) { return p.X + p.Y, nil }

func misbehave(ctx context.Context, in struct{ How string }) (string, error) {
	switch in.How {
	case "panic":
		panic("on purpose")
	case "error":
		return "", errors.New("it went wrong")
	case "exit":
		os.Exit(3)
	case "spin":
		for {
			runtime.Gosched()
		}
	case "wait":
		<-ctx.Done()
		fmt.Println("the context ended")
	}
	fmt.Println("stray output")
	return "done", nil
}

// reportImport says what importing the package has done, and waits to be looked at.
func reportImport() {
	flags := 0
	flag.VisitAll(func(*flag.Flag) { flags++ })
	fmt.Println("goroutines", runtime.NumGoroutine(), "threads", runtime.GOMAXPROCS(0), "gc", debug.SetGCPercent(100),
		"memory limit", debug.SetMemoryLimit(-1) != math.MaxInt64, "flags", flags, "variables", len(os.Environ()))
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func main() {
	options := []mcpscript.Option{
		mcpscript.Module("native", "Go code.", mcpscript.Func("add", "Adds.", add), mcpscript.Func("misbehave", "Misbehaves.", misbehave)),
		mcpscript.Tool("reverse", "Reverses a path.", reverse),
		mcpscript.Tool("misbehave", "Misbehaves.", misbehave),
		mcpscript.Scripts(scripts),
	}
	switch os.Getenv("EMBED_MODE") {
	case "import":
		reportImport()
		return
	case "faults":
		options = append(options,
			mcpscript.Tool("reverse", "Again.", reverse),
			mcpscript.Module("http", "Ours."),
			mcpscript.Tool("channel", "No JSON.", func(context.Context, struct{ C chan int }) (int, error) { return 0, nil }),
		)
	case "script's name":
		options = append(options, mcpscript.Tool("in_lua", "Again.", add))
	}
	mcpscript.Main(options...)
}
