// Package mcp serves the Model Context Protocol, in all its revisions, from a
// backend.Backend. A Server is shared by all clients, and a Session is one of them
// on any transport.
package mcp

import (
	"cmp"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/protocol/tasks"
)

// Options are the settings of a Server. The zero value works.
type Options struct {
	// Stderr takes hints and warnings, one line a Write. It must not block.
	Stderr io.Writer
	// Trace is called for each new Session, since ids are per client. What it
	// returns sees each message as it comes in or goes out, from any goroutine.
	// It must be quick, and copy what it keeps. What comes in may not be JSON.
	Trace func() func(incoming bool, message []byte)
	// StateKey seals each requestState. By default it is MCPSCRIPT_STATE_KEY, or
	// else random, so that only this process can open one.
	StateKey string
	// TaskStore is the SQLite file or PostgreSQL URL that keeps tasks. By default they are in memory.
	TaskStore string
	// UnderTest lets a request say who its caller is. It is only for stdio.
	UnderTest bool
}

// A Server serves one Backend to any number of Sessions.
type Server struct {
	backend backend.Backend
	options Options
	sealer  sealer
	parked  parkingLot
	tasks   func() *tasks.Manager

	current      atomic.Pointer[view]
	lastWarning  atomic.Int64
	lastFine     atomic.Pointer[fineResult]
	watchersLock sync.Mutex
	watching     map[*Session]struct{}
}

// NewServer returns a Server for backend, and takes over its OnChange.
func NewServer(scripts backend.Backend, options Options) *Server {
	s := &Server{
		backend:  scripts,
		options:  options,
		sealer:   newSealer(cmp.Or(options.StateKey, os.Getenv("MCPSCRIPT_STATE_KEY"))),
		watching: map[*Session]struct{}{},
	}
	s.tasks = sync.OnceValue(func() *tasks.Manager { return tasks.New(options.TaskStore, s.warn) })
	scripts.OnChange(s.announce)
	return s
}

// Catalog returns what is served now.
func (s *Server) Catalog() *backend.Catalog { return s.backend.Catalog() }

// topics is a set of the lists that a server can have.
type topics uint8

const (
	tools topics = 1 << iota
	prompts
	resources
)

var topicNames = [...]struct {
	topic topics
	name  string
}{{tools, "tools"}, {prompts, "prompts"}, {resources, "resources"}}

// view is a Catalog with what we work out from it once.
type view struct {
	*backend.Catalog
	info      []byte // the server's name and version
	infoMeta  []byte // the same as the start of a "_meta" member
	has       topics
	everHad   topics // a list that a reload emptied can still be asked for
	completes bool
	lists     bool // resources/list runs a script
	hasViews  bool
	hasTasks  bool // stays set, since tasks outlive a reload
	directory func() *backend.Directory
}

func (s *Server) view() *view {
	catalog, last := s.backend.Catalog(), s.current.Load()
	if last != nil && last.Catalog == catalog {
		return last
	}
	v := &view{Catalog: catalog, directory: sync.OnceValue(func() *backend.Directory { return backend.NewDirectory(catalog) })}
	v.info = object{}.text("name", cmp.Or(v.Name, "mcpscript")).text("version", cmp.Or(v.Version, "0.0.0")).end()
	v.infoMeta = append([]byte(`,"_meta":`), object{}.raw(metaServerInfo, v.info)...)
	if v.Mounts {
		v.has, v.completes = tools|prompts|resources, true
	}
	if len(v.Tools) > 0 {
		v.has |= tools
	}
	for _, p := range v.Prompts {
		v.has |= prompts
		v.completes = v.completes || p.Completes
	}
	for _, r := range v.Resources {
		v.has |= resources
		v.completes, v.lists, v.hasViews = v.completes || r.Completes, v.lists || r.Lists, v.hasViews || r.Unlisted
	}
	v.hasTasks = s.options.TaskStore != "" || slices.ContainsFunc(v.Tools, func(t backend.Tool) bool { return t.Task != backend.NoTask })
	if v.everHad = v.has; last != nil {
		v.hasTasks = v.hasTasks || last.hasTasks
		v.everHad |= last.everHad
	}
	if s.current.CompareAndSwap(last, v) && last != nil {
		s.warnOfNewKinds(last, v)
	}
	return v
}

func (v *view) capabilities(rev *revision) []byte {
	o := object{}.raw("logging", []byte(`{}`))
	if v.has&tools != 0 {
		o = o.raw("tools", []byte(`{"listChanged":true}`))
	}
	if v.has&prompts != 0 {
		o = o.raw("prompts", []byte(`{"listChanged":true}`))
	}
	if v.has&resources != 0 {
		o = o.raw("resources", []byte(`{"subscribe":true,"listChanged":true}`))
	}
	if v.completes && rev.has(completionsCapability) {
		o = o.raw("completions", []byte(`{}`))
	}
	var extensions object
	if v.hasTasks {
		extensions = extensions.raw(tasksExtension, emptyResult)
	}
	if v.hasViews {
		extensions = extensions.raw("io.modelcontextprotocol/ui", emptyResult)
	}
	if len(extensions) > 0 && rev.has(stateless) {
		o = o.raw("extensions", extensions.end())
	}
	return o.end()
}
