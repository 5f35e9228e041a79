// Package mcpscript builds your own mcpscript: the whole command line, with
// your Go functions and your scripts inside it.
//
// Importing it starts nothing. A program calls [Main], and gives it any number
// of [Module] and [Tool], and one [Scripts].
//
// # Functions
//
// A function has the form func(context.Context, In) (Out, error). In is a struct
// with a field for each parameter:
//
//	type distanceIn struct {
//		From string `json:"from" doc:"a city"`
//		To   string `json:"to"`
//		Unit string `json:"unit" default:"km"`
//	}
//
// A field is optional if it is a pointer, or has omitempty, omitzero or a
// default. Fields and Out may be strings, numbers, booleans, slices, structs,
// maps with string keys, any, and types that marshal themselves as text or JSON.
//
// A function runs in the worker process, possibly in several calls at once. Its
// context ends when it returns, or when the call is cancelled or times out. A
// panic fails the call, and what it prints to stdout goes to stderr.
package mcpscript

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/cli"
	"github.com/mcpscript/mcpscript/internal/script/extension"
	"github.com/mcpscript/mcpscript/internal/script/gofunc"
)

// Main runs the command line with the options, and exits.
//
// The program starts itself again as each worker, so all that comes before Main
// runs in every one of them. It must not use stdin or stdout, and must give the
// same options each time.
func Main(options ...Option) {
	added, err := gather(options)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	extension.Install(added)
	os.Exit(cli.Main())
}

// An Option is something that a program adds to mcpscript.
type Option struct {
	add func(*declarations) error
}

// A Function is a member of a [Module].
type Function struct {
	at backend.Position
	fn gofunc.Function
}

// Module gives every script a global of this name, in both languages. The
// commands doc and check know it, and so do the editor stubs.
func Module(name, doc string, functions ...Function) Option {
	at := caller()
	return Option{func(d *declarations) error { return d.addModule(at, name, doc, functions) }}
}

// Func declares a function of a [Module]. A script passes the fields of In by
// position or by name, so optional fields come last. A field whose name is a
// keyword in either language, such as from, is the parameter from_.
func Func[In, Out any](name, doc string, fn func(context.Context, In) (Out, error)) Function {
	return Function{caller(), gofunc.New(name, doc, fn)}
}

// Tool serves fn as a tool beside those of the scripts. In gives its input
// schema, and Out its output schema if Out is a struct. The text of an error
// goes to the client.
func Tool[In, Out any](name, description string, fn func(context.Context, In) (Out, error)) Option {
	at := caller()
	return Option{func(d *declarations) error { return d.addTool(at, gofunc.New(name, description, fn)) }}
}

// Scripts builds scripts and their libraries into the program. Run with no
// arguments, it serves them on stdio, and its commands need no path.
//
// files is served as a folder would be. If all that it holds is one folder, that
// is served. The scripts' relative paths and grants start beside the executable.
func Scripts(files fs.FS) Option {
	at := caller()
	return Option{func(d *declarations) error { return d.addScripts(at, files) }}
}

// caller returns the place that called the function that calls it.
func caller() backend.Position {
	_, file, line, _ := runtime.Caller(2)
	return backend.Position{File: filepath.Base(file), Line: line}
}
