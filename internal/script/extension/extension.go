// Package extension holds what a Go program has built into its own mcpscript.
//
// It belongs to the executable, so there is one for the process. The server and
// each worker run the same main, and so come to hold the same.
package extension

import (
	"io/fs"

	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/registry"
)

// A Set is all that a program adds.
type Set struct {
	Modules []*builtin.Module
	Tools   []*registry.Tool
	// Scripts has the served scripts at its top. It is nil when there are none.
	Scripts fs.FS
}

// Serves reports whether the program has something to serve without a path.
func (s Set) Serves() bool { return s.Scripts != nil || len(s.Tools) > 0 }

var installed Set

// Install must come before anything else of mcpscript runs.
func Install(s Set) { installed = s }

// Installed returns what the program added, which for our own command is nothing.
func Installed() Set { return installed }
