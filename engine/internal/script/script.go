// Package script is the contract between the engine and an interpreter.
package script

import (
	"errors"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
)

// A Language is an interpreter.
type Language struct {
	Name      string // "Starlark"
	Extension string // ".star"
	// TakesTurns is set when a script has one mutable state, so that its calls
	// run one at a time. The engine then sets Script.Turn.
	TakesTurns bool
	// Load runs the top level of a served file in globals of its own. c is
	// loading and holds the turn. An error in the script is a *builtin.Error.
	Load func(c *builtin.Call, main File, env Environment) (Program, error)
	// Check reports, without running a file, every error that its source shows:
	// syntax, undefined names, and members that a module lacks. peers are
	// the files that may run in the same globals.
	Check func(file File, modules []*builtin.Module, peers ...File) []*builtin.Error
}

// A File is source code.
type File struct {
	Name string // as shown in messages
	Path string // absolute; it identifies the file
	// Text is UTF-8 with \n line ends and no BOM. A shebang line is left blank.
	Text string
}

// An Environment is what a script can use.
type Environment struct {
	// Modules are the builtins. A module that the language has itself, as Lua
	// has math, gains the members that it lacks.
	Modules []*builtin.Module
	// Open finds a library for load or require. name has its extension, and is
	// relative to the file from. The error for a missing file wraps fs.ErrNotExist.
	Open func(from File, name string) (File, error)
	// Interactive asks for a Program.Session.
	Interactive bool
}

// A Program is a served file that has loaded.
type Program struct {
	Doc string // the file's docstring or leading comment
	// Functions are the file's own global functions, in source order.
	Functions []Global
	// Session is set if Environment.Interactive was.
	Session Session
}

// A Session runs what a person types, in a Program's globals. It is not for concurrent use.
type Session interface {
	// Evaluate runs some lines, and returns their value as the person should see
	// it, or "". It runs nothing, and returns ErrUnfinished, if more lines must follow.
	Evaluate(c *builtin.Call, input File) (string, error)
	// Names returns the members of what a dotted name holds, or with no path the globals.
	Names(path []string) []string
}

// ErrUnfinished is the error of input that stops in the middle of a statement.
var ErrUnfinished = errors.New("the input ends in the middle of a statement")

// A Global is a named function.
type Global struct {
	Name     string
	Function builtin.Function
}
