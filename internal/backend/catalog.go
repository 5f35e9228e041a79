// Package backend is what the protocol side and the script side share: what
// scripts declared, the requests that run them, and how those end.
package backend

import (
	"encoding/json"
	"fmt"
	"time"
)

// Config says what to load.
type Config struct {
	Paths   []string // files and folders, as the user typed them
	Args    []string // the words after "--"
	Grants  Grants   // from the command line; relative paths start at the working directory
	Sandbox bool     // only Grants count, and mcp.allow adds nothing
	// Private has the absolute paths of the server's own files, such as its tokens.
	// A grant of their folder does not cover them.
	Private []string
	// Env has the variables of --env-file, for those that the environment lacks.
	Env map[string]string
	// Embedded serves what is built into the program. Paths is then the executable.
	Embedded bool
	// Strict also fails the load for what would only fail in a call, such as an
	// undefined global in Lua.
	Strict bool
	// Testing loads test files: they get the test module, and their test_
	// functions are the catalog's tools.
	Testing bool
	// MaxResultBytes is the line limit. Encoding a larger result stops early.
	MaxResultBytes int
	// LoadTimeout, unless 0, is when a load will be given up. Mounted servers get at most half of it.
	LoadTimeout time.Duration
	// Snapshot, when set, is loaded in place of what is on disk now.
	Snapshot *Snapshot

	use Use
}

// A Snapshot is the source of one load, which can be loaded again after the
// files have changed.
type Snapshot struct {
	Served []string          // Config.Paths with folders expanded
	Files  map[string][]byte // by absolute path: served files and all that they loaded
	// Missing are the absolute paths that a script tried to load in vain.
	Missing []string
}

// Grants lists what a script may reach.
type Grants struct {
	Net, Read, Write, Run, Env []string
}

// A Catalog is everything that the served scripts declared, in order. It never
// changes; a reload makes a new one.
type Catalog struct {
	Name, Version, Instructions string
	About                       About

	Tools     []Tool
	Resources []Resource
	Prompts   []Prompt
	Scripts   []Script
	Settings  []Setting
	Timers    []Timer

	Search bool // clients list only the Listed tools, and find the others
	Mounts bool // other servers are mounted, so a list that is empty now may fill
}

// IsList reports whether a change is to one of a Catalog's lists, not to a resource.
func IsList(what string) bool { return what == "tools" || what == "prompts" || what == "resources" }

// A Script is one served file.
type Script struct {
	Path     string // as shown in messages
	Language string // "Starlark" or "Lua"
	Stateful bool   // its globals last between calls, so a restart resets them
	Grants   Grants
	Warnings []string
	// HasMemoryDatabase is set if its top level opened one, which a restart resets.
	HasMemoryDatabase bool
	HasAround         bool // it has called mcp.around
	// StoodIn are the places where a builtin failed, and a setting with no value was taken for the cause.
	StoodIn []Position `json:",omitempty"`
	// UpstreamFiles are the files that the commands of mcp.connect name from its folder, as absolute paths.
	UpstreamFiles []string `json:",omitempty"`
}

// A Position is a place in a script. Col counts characters from 1, and is 0 when unknown.
type Position struct {
	File      string
	Line, Col int
}

func (p Position) String() string {
	switch {
	case p.Line == 0:
		return p.File
	case p.Col == 0:
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Col)
}

// A Span is the lines of a function, with the comment above it.
type Span struct {
	File        string
	First, Last int
}

// A Tool is a declared tool. Its schemas are compact JSON.
type Tool struct {
	Name, Title, Description string
	InputSchema              json.RawMessage
	OutputSchema             json.RawMessage `json:",omitempty"`
	// The hints are nil when the script did not give them.
	ReadOnly, Idempotent, Destructive, OpenWorld *bool
	Details

	Scopes  []string      `json:",omitempty"` // a caller needs them all
	Listed  bool          // it stays in the list under Catalog.Search
	Timeout time.Duration // 0 means the server's
	Task    TaskMode      `json:",omitempty"`
	At      Position      // of the mcp.tool call
	Source  Span
}

// A Resource is a declared resource or resource template.
type Resource struct {
	URI, Name, Title, Description, MIMEType string
	Size                                    *int  `json:",omitempty"`
	Cache                                   Cache `json:",omitzero"`
	Details

	Scopes    []string `json:",omitempty"`
	Variables []string // of a template; none for a plain resource
	Completes bool     // some variable can be completed
	Lists     bool     `json:",omitempty"` // ListResources gives those behind the template
	Unlisted  bool     `json:",omitempty"` // it is a view, which a host finds through its tool
	At        Position
	Source    Span // zero for fixed content
}

// A Prompt is a declared prompt.
type Prompt struct {
	Name, Title, Description string
	Details

	Scopes    []string `json:",omitempty"`
	Arguments []PromptArgument
	Completes bool // some argument can be completed
	At        Position
	Source    Span
}

// A PromptArgument is one parameter of a Prompt.
type PromptArgument struct {
	Name, Title, Description string
	Required                 bool
}
