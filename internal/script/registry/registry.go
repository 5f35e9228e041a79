// Package registry holds the tools, resources and prompts that a script
// declares, and runs each from a request's arguments to its result.
package registry

import (
	"errors"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

// Declared is what one script has declared. It changes only while the script loads.
type Declared struct {
	Name, Version string
	Instructions  *string
	Search        bool
	About         backend.About

	Tools     []*Tool
	Resources []*Resource
	Prompts   []*Prompt
	Sources   []Source
	Timers    []Timer
	Around    []builtin.Function // outermost first
	Warnings  []string
	Flaws     []error // errors in check, and warnings elsewhere

	Settings []backend.Setting
	Lacking  []error // one for each setting that has no value and no default

	opening *opening
}

// Of returns the declarations of a script.
func Of(s *builtin.Script) *Declared { return builtin.StateOf[Declared](s) }

// ErrNotFound is the error of a resource whose function returned nothing.
var ErrNotFound = errors.New("not found")

// An ArgumentsError is the refusal of a request's arguments, before any script code ran.
type ArgumentsError struct{ Err error }

func (e *ArgumentsError) Error() string { return e.Err.Error() }

// inResult says that err is about what a function returned.
func inResult(err error) error {
	if err == nil || errors.Is(err, value.ErrTooLarge) {
		return err
	}
	return value.AtKey(err, "result")
}
